package dev.grantline.audit.query;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.audit.model.State;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Drafts the grants that permit exactly some pairs of entries. Within a grant every from entry
 * pairs with every to entry, so that can take several grants.
 */
final class GrantDrafts {
  /** Leaves room for a suffix within the 253 characters of a name. */
  private static final int LONGEST_STEM = 230;

  private final State latest;
  private final Set<ObjectId> drafted = new HashSet<>();

  GrantDrafts(State latest) {
    this.latest = latest;
  }

  static SetMultimap<GrantFrom, GrantTo> pairs(Collection<Permission> permissions) {
    SetMultimap<GrantFrom, GrantTo> pairs = LinkedHashMultimap.create();
    permissions.forEach(permission -> pairs.put(permission.getFrom(), permission.getTo()));
    return pairs;
  }

  /** One spec for all of some from entries that pair with the same to entries. */
  static List<GrantSpec> specs(
      Collection<GrantFrom> entries, SetMultimap<GrantFrom, GrantTo> pairs) {
    Map<Set<GrantTo>, List<GrantFrom>> groups = new LinkedHashMap<>();
    for (GrantFrom from : entries) {
      groups.computeIfAbsent(pairs.get(from), none -> new ArrayList<>()).add(from);
    }
    return groups.entrySet().stream()
        .map(group -> new GrantSpec(group.getValue(), List.copyOf(group.getKey()), "", Map.of()))
        .toList();
  }

  /** A new grant as YAML. Its name is not in use, since applying it would replace that grant. */
  String beside(ObjectId grant, String suffix, GrantSpec spec) {
    Kind kind = Kind.of(grant).orElseThrow();
    String stem =
        CharMatcher.anyOf(".-").trimTrailingFrom(Ascii.truncate(grant.getName(), LONGEST_STEM, ""))
            + suffix;
    ObjectId id = kind.id(grant.getNamespace(), stem);
    for (int attempt = 2; latest.object(id) != null || !drafted.add(id); attempt++) {
      id = kind.id(grant.getNamespace(), stem + "-" + attempt);
    }
    return GrantManifest.of(id, Map.of(), spec);
  }
}
