package dev.grantline.cli.harness;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** An object that is yet to be created. */
public final class ObjectDraft {
  private static final JsonMapper RELAXED =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .build();

  private final ObjectId id;
  private final ObjectNode object = RELAXED.createObjectNode();

  public ObjectDraft(Kind kind, String namespace, String name) {
    id = kind.id(namespace, name);
    object.put("apiVersion", kind.apiVersion()).put("kind", kind.toString());
    object.putObject("metadata").put("namespace", namespace).put("name", name);
  }

  /** Sets a field, such as {@code /spec/values}, to JSON with bare keys and single quotes. */
  public ObjectDraft with(String pointer, String json) {
    int last = pointer.lastIndexOf('/');
    object.withObject(pointer.substring(0, last)).set(pointer.substring(last + 1), parse(json));
    return this;
  }

  /** Sets a field to strict JSON, which is sent as it is, however deep or long. */
  public ObjectDraft withRaw(String pointer, String json) {
    int last = pointer.lastIndexOf('/');
    object
        .withObject(pointer.substring(0, last))
        .putRawValue(pointer.substring(last + 1), new RawValue(json));
    return this;
  }

  public ObjectDraft label(String key, String value) {
    object.withObject("/metadata/labels").put(key, value);
    return this;
  }

  public ObjectDraft controlledBy(ObjectId owner, String uid) {
    return with(
        "/metadata/ownerReferences",
        "[{apiVersion: '%s', kind: '%s', name: '%s', uid: '%s', controller: true}]"
            .formatted(Kind.API_VERSION, owner.getKind(), owner.getName(), uid));
  }

  /** Names another object in a field of the spec, with its namespace only if that differs. */
  ObjectDraft refers(String field, ObjectId to) {
    ObjectNode reference = object.withObject("/spec/" + field).put("name", to.getName());
    if (!to.getNamespace().equals(id.getNamespace())) {
      reference.put("namespace", to.getNamespace());
    }
    return this;
  }

  public ObjectId id() {
    return id;
  }

  public JsonNode json() {
    return object;
  }

  public static JsonNode parse(String json) {
    return RELAXED.readTree(json);
  }
}
