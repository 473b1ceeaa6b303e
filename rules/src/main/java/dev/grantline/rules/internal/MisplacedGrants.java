package dev.grantline.rules.internal;

import static java.util.stream.Collectors.toSet;

import dev.grantline.rules.Link;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Tells a grant that was put in the wrong namespace from one that has a job where it is. */
public final class MisplacedGrants {
  private final BiFunction<Kind, String, List<ObjectState>> objects;
  private final boolean complete;
  private final Map<GrantFrom, Set<Permission>> used = new HashMap<>();

  /**
   * @param objects lists the objects of a kind in a namespace
   * @param complete whether those are all the cluster's objects, which files need not be
   */
  public MisplacedGrants(BiFunction<Kind, String, List<ObjectState>> objects, boolean complete) {
    this.objects = objects;
    this.complete = complete;
  }

  /**
   * Takes a grant that has the entries for a missing permission, but is in another namespace. It is
   * misplaced if it stands beside the referrer, or if its namespace has nothing to open and no
   * reference uses it there.
   */
  public boolean isMisplaced(ObjectId grant, Permission needed) {
    String home = grant.getNamespace();
    if (home.equals(needed.getFrom().getNamespace())) {
      return true;
    }
    // Of any other kind, such as Service, nothing shows whether that namespace has some.
    Kind to = Kind.find(needed.getTo().getGroup(), needed.getTo().getKind()).orElse(null);
    if (to == null) {
      return false;
    }
    // Files that lack the referenced namespace's objects may well lack those of the grant's too.
    return objects.apply(to, home).isEmpty()
        && (complete || !objects.apply(to, needed.getNamespace()).isEmpty())
        && !used.computeIfAbsent(needed.getFrom(), this::permissionsUsedBy)
            .contains(new Permission(needed.getFrom(), needed.getTo(), home));
  }

  private Set<Permission> permissionsUsedBy(GrantFrom referrers) {
    return objects.apply(Kind.require(referrers.getKind()), referrers.getNamespace()).stream()
        .flatMap(referrer -> NamedReference.all(referrer).stream())
        .map(Link::permission)
        .collect(toSet());
  }
}
