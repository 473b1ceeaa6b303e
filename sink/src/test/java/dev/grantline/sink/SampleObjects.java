package dev.grantline.sink;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.List;
import java.util.Map;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Objects as a server would give them, written with bare keys and single quotes. */
final class SampleObjects {
  private static final JsonMapper RELAXED =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .build();

  private SampleObjects() {}

  static ObjectNode json(String text) {
    return (ObjectNode) RELAXED.readTree(text);
  }

  /** Unless the fields say otherwise, its uid is its name. */
  static ObjectNode object(ObjectId id, String fields) {
    ObjectNode object = json("{" + fields + "}");
    ObjectNode metadata = object.withObjectProperty("metadata");
    json("{namespace: '%s', name: '%s', uid: '%2$s', generation: 1, resourceVersion: '7'}"
            .formatted(id.getNamespace(), id.getName()))
        .forEachEntry(metadata::putIfAbsent);
    return object;
  }

  static ObservedObject observed(ObjectId id, String fields) {
    return ObservedObject.of(Kind.of(id).orElseThrow(), object(id, fields));
  }

  static String grant(Kind from, String namespace, Kind to) {
    return "spec: {from: [{group: '%s', kind: '%s', namespace: '%s'}], to: [{group: '%1$s', kind: '%s'}]}"
        .formatted(Kind.GROUP, from, namespace, to);
  }

  /** Grantline's binding of a Release to hub/east, for the Profile "all" with some uid. */
  static String binding(String profileUid, String release) {
    return """
        metadata: {labels: {'%s': 'grantline'}, ownerReferences: [
          {apiVersion: '%s', kind: 'Profile', name: 'all', uid: '%s', controller: true}]},
        spec: {targetRef: {namespace: 'hub', name: 'east'}, releaseRef: {name: '%s'}}
        """
        .formatted(Names.MANAGED_BY, Kind.API_VERSION, profileUid, release);
  }

  static DesiredStatus status(ObjectState object, Condition condition, String uniqueName) {
    return new DesiredStatus(
        object.getId(),
        object.getUid(),
        object.getGeneration(),
        object.getReferences(),
        List.of(condition),
        uniqueName,
        null,
        Map.of());
  }
}
