package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Tally;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The re-keyed side of the join. Each subject is filed under the permissions and objects that its
 * last verdict consulted, so that those affected by a change are one prefix scan.
 */
final class ReferenceIndex {
  private static final String PERMISSION = Keys.of("p");
  private static final String OBJECT = Keys.of("o");
  private static final String BINDING_OF_MATCH = Keys.of("b");
  private static final String BINDING_OF_OWNER = Keys.of("u");
  private static final String DELETED_PROFILE = Keys.of("d");

  private static final String GENERATED = Keys.of("t");
  private static final String DISCARDED_TEMPLATE = Keys.of("x");
  private static final String EXAMPLE = Keys.of("w");

  /** One object, as opposed to a later one of its name. */
  record Incarnation(ObjectId id, String uid) {
    String key() {
      return Keys.of(id) + Keys.of(uid);
    }
  }

  private final Shelves shelves;

  ReferenceIndex(Shelves shelves) {
    this.shelves = shelves;
  }

  static String input(Permission permission) {
    return PERMISSION + Permissions.key(permission);
  }

  static String input(ObjectId object) {
    return OBJECT + Keys.of(object);
  }

  /** The keys of the subjects that are filed under a permission or an object. */
  PagedKeyIterator.Source readers(String input) {
    return (after, limit) -> shelves.on(input, after, limit);
  }

  Stream<Subject> readersOf(String input) {
    return Streams.stream(new PagedKeyIterator("", readers(input))).map(Subject::parse);
  }

  void refile(Subject subject, List<String> before, List<String> after) {
    if (before.equals(after)) {
      return;
    }
    Set<String> left = new LinkedHashSet<>(before);
    for (String input : after) {
      if (!left.remove(input)) {
        shelves.set(input, subject.key(), true);
      }
    }
    left.forEach(input -> shelves.set(input, subject.key(), false));
  }

  /**
   * The first bindings of a pair. Those with a forged owner are never deleted and could fill the
   * limit, so the present Profile's own bindings are then added, up to the same limit.
   */
  List<ObjectId> bindingsOf(Match match, Supplier<String> profileUid, int limit) {
    List<String> first = shelves.on(BINDING_OF_MATCH + match.key(), limit);
    List<String> owned =
        first.size() < limit ? List.of() : shelves.on(ownedBy(match, profileUid.get()), limit);
    return Stream.concat(first.stream(), owned.stream())
        .distinct()
        .map(key -> Kind.RELEASE_BINDING.id(match.profile().getNamespace(), Keys.parts(key).get(0)))
        .toList();
  }

  void setBinding(Match match, ObjectState binding, boolean present) {
    String name = Keys.of(binding.getId().getName());
    shelves.set(BINDING_OF_MATCH + match.key(), name, present);
    shelves.set(ownedBy(match, requireNonNull(binding.getController()).getUid()), name, present);
  }

  private static String ownedBy(Match match, String profileUid) {
    return BINDING_OF_OWNER + match.key() + Keys.of(profileUid);
  }

  /** Kept for good: a binding can reach the log any time after its owner's deletion did. */
  void markDeleted(String profileUid) {
    shelves.set(DELETED_PROFILE, Keys.of(profileUid), true);
  }

  boolean isDeleted(String profileUid) {
    // Manifests that no server has stored all share the empty uid.
    return !profileUid.isEmpty() && shelves.holds(DELETED_PROFILE, Keys.of(profileUid));
  }

  /**
   * The first objects that a template may have generated for a tenant, by their labels. The tenant
   * can put those labels on any number of grants in its own namespace, so these have a limit of
   * their own, and do not hide the objects that sort after them.
   */
  List<Incarnation> generatedFor(Tenancy tenancy, int tenantsLimit, int limit) {
    String shelf = GENERATED + tenancy.key();
    String tenantsGrants = Keys.of(Keys.kindPart(Kind.REFERENCE_GRANT), tenancy.tenant());
    List<String> first = shelves.on(shelf, limit);
    List<String> beyond =
        first.size() < limit ? List.of() : shelves.on(shelf, tenantsGrants + '\uFFFF', limit);
    return Streams.concat(
            first.stream().filter(key -> key.startsWith(tenantsGrants)).limit(tenantsLimit),
            first.stream().filter(key -> !key.startsWith(tenantsGrants)),
            beyond.stream())
        .distinct()
        .sorted()
        .map(key -> new Incarnation(object(key), Keys.parts(key).get(3)))
        .toList();
  }

  boolean isGenerated(Tenancy tenancy, Incarnation object) {
    return shelves.holds(GENERATED + tenancy.key(), object.key());
  }

  void setGenerated(Tenancy tenancy, Incarnation object, boolean present) {
    shelves.set(GENERATED + tenancy.key(), object.key(), present);
  }

  /** Whether the last template of some name was deleted, and had asked that its objects go too. */
  boolean isDiscarded(String template) {
    return shelves.holds(DISCARDED_TEMPLATE, Keys.of(template));
  }

  void setDiscarded(String template, boolean discarded) {
    shelves.set(DISCARDED_TEMPLATE, Keys.of(template), discarded);
  }

  /** The first of the objects that a counter counts. */
  ObjectId exampleOf(Tally counter) {
    return object(shelves.on(EXAMPLE + counter.key(), 1).get(0));
  }

  void setExample(Tally tally, Subject subject, boolean present) {
    if (tally.about() != null) {
      shelves.set(EXAMPLE + tally.counter().key(), Keys.of(tally.about()) + subject.key(), present);
    }
  }

  private static ObjectId object(String key) {
    return Keys.objectId(Keys.parts(key), 0);
  }
}
