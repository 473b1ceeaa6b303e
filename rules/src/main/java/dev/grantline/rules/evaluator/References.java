package dev.grantline.rules.evaluator;

import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Tally;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import java.util.List;

/**
 * The re-keyed side of the join. Each subject is filed under the permissions and objects that its
 * last verdict consulted, so that those affected by a change are one prefix scan.
 */
final class References {
  private static final String PERMISSION = Keys.of("p");
  private static final String OBJECT = Keys.of("o");
  private static final String BINDING_OF_MATCH = Keys.of("b");
  private static final String GRANTORS = Keys.of("g");
  private static final String GRANTEES = Keys.of("e");
  private static final String DELETED_PROFILE = Keys.of("d");

  private static final String GENERATED = Keys.of("t");
  private static final String DISCARDED_TEMPLATE = Keys.of("x");
  private static final String EXAMPLE = Keys.of("w");

  /** One object, as opposed to a later one of its name. */
  record Incarnation(ObjectId id, String uid) {}

  private final Shelves shelves;

  References(Shelves shelves) {
    this.shelves = shelves;
  }

  static String input(Permission permission) {
    return PERMISSION + Permissions.key(permission);
  }

  static String input(ObjectId object) {
    return OBJECT + Keys.of(object);
  }

  List<Subject> readersOf(String input) {
    return shelves.on(input).stream().map(Subject::parse).toList();
  }

  void refile(Subject subject, List<String> before, List<String> after) {
    for (String input : before) {
      if (!after.contains(input)) {
        shelves.set(input, subject.key(), false);
      }
    }
    for (String input : after) {
      if (!before.contains(input)) {
        shelves.set(input, subject.key(), true);
      }
    }
  }

  List<ObjectId> bindingsOf(Match match) {
    return namesOn(BINDING_OF_MATCH + match.key()).stream()
        .map(name -> Kind.RELEASE_BINDING.id(match.profile().getNamespace(), name))
        .toList();
  }

  void setBinding(Match match, ObjectId binding, boolean present) {
    shelves.set(BINDING_OF_MATCH + match.key(), Keys.of(binding.getName()), present);
  }

  /** The namespaces whose Targets the Profiles of a namespace may see, apart from their own. */
  List<String> grantorsOf(String profileNamespace) {
    return namesOn(GRANTORS + Keys.of(profileNamespace));
  }

  /** The namespaces whose Profiles may see the Targets of a namespace, apart from their own. */
  List<String> granteesOf(String targetNamespace) {
    return namesOn(GRANTEES + Keys.of(targetNamespace));
  }

  void setVisible(String profileNamespace, String targetNamespace, boolean visible) {
    shelves.set(GRANTORS + Keys.of(profileNamespace), Keys.of(targetNamespace), visible);
    shelves.set(GRANTEES + Keys.of(targetNamespace), Keys.of(profileNamespace), visible);
  }

  /** Kept for good: a binding can reach the log any time after its owner's deletion did. */
  void markDeleted(String profileUid) {
    shelves.set(DELETED_PROFILE, Keys.of(profileUid), true);
  }

  boolean isDeleted(String profileUid) {
    // Manifests that no server has stored all share the empty uid.
    return !profileUid.isEmpty() && shelves.holds(DELETED_PROFILE, Keys.of(profileUid));
  }

  /** Every object that was seen with a tenancy's labels, and has not been let go since. */
  List<Incarnation> generatedFor(Tenancy tenancy) {
    return shelves.on(GENERATED + tenancy.key()).stream()
        .map(key -> new Incarnation(object(key), Keys.parts(key).get(3)))
        .toList();
  }

  void setGenerated(Tenancy tenancy, Incarnation object, boolean present) {
    shelves.set(GENERATED + tenancy.key(), Keys.of(object.id()) + Keys.of(object.uid()), present);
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

  private List<String> namesOn(String shelf) {
    return shelves.on(shelf).stream().map(key -> Keys.parts(key).get(0)).toList();
  }
}
