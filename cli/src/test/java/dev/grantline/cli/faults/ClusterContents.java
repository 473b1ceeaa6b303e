package dev.grantline.cli.faults;

import dev.grantline.cli.harness.StoredObject;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.fixtures.BruteForceAnswer;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Every object that an API server holds, and the brute-force answer for them. */
record ClusterContents(Map<ObjectId, StoredObject> objects, BruteForceAnswer answer) {
  static ClusterContents of(Function<Kind, List<StoredObject>> lister) {
    Map<ObjectId, StoredObject> objects = new HashMap<>();
    List<ObjectState> states = new ArrayList<>();
    for (Kind kind :
        Stream.concat(Kind.ESSENTIAL.stream(), Stream.of(Kind.RENDER_ARTIFACT)).toList()) {
      for (StoredObject object : lister.apply(kind)) {
        objects.put(object.id(), object);
        states.add(Normaliser.PLAIN.normalise(kind, object.json()));
      }
    }
    return new ClusterContents(objects, new BruteForceAnswer(states, Set.of()));
  }

  /** The first few objects whose status is not the right one, apart from some. */
  List<String> wrongStatuses(Set<ObjectId> exempt) {
    return answer.desired().stream()
        .filter(DesiredStatus.class::isInstance)
        .map(DesiredStatus.class::cast)
        .filter(right -> !exempt.contains(right.getId()))
        .filter(right -> !shows(objects.get(right.getId()), right))
        .limit(5)
        .map(
            right ->
                "%s has %s, not %s"
                    .formatted(
                        Names.describe(right.getId()),
                        objects.get(right.getId()).json().at("/status/conditions"),
                        right.getConditions()))
        .toList();
  }

  List<Object> wrongBindings() {
    return answer.desired().stream().filter(write -> !(write instanceof DesiredStatus)).toList();
  }

  OpenAccesses standing() {
    return answer.standing();
  }

  private static boolean shows(StoredObject object, DesiredStatus right) {
    String name = right.getEffectiveUniqueName();
    Long matched = right.getMatchedTargets();
    return right.getConditions().stream()
            .allMatch(condition -> shows(object.condition(condition.getType()), condition))
        && (name == null || name.equals(object.at("/status/effectiveUniqueName")))
        && (matched == null || matched == object.json().at("/status/matchedTargets").asLong(0));
  }

  private static boolean shows(JsonNode shown, Condition right) {
    return shown.path("status").asString("").equals(right.getStatus() ? "True" : "False")
        && shown.path("reason").asString("").equals(right.getReason())
        && shown.path("message").asString("").equals(right.getMessage());
  }
}
