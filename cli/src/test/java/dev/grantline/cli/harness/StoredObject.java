package dev.grantline.cli.harness;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One version of an object, as the API server gave it. */
public record StoredObject(ObjectId id, JsonNode json) {
  static StoredObject of(Kind kind, JsonNode json) {
    return new StoredObject(Normaliser.idOf(kind, json), json);
  }

  /** A field such as {@code /metadata/uid} as text, which is empty if the field is absent. */
  public String at(String pointer) {
    return json.at(pointer).asString("");
  }

  public JsonNode condition(String type) {
    return conditions()
        .filter(condition -> condition.path("type").asString().equals(type))
        .findAny()
        .orElse(JsonMapper.shared().missingNode());
  }

  public String reason(String type) {
    return condition(type).path("reason").asString("");
  }

  public List<String> reasons() {
    return conditions().map(condition -> condition.path("reason").asString()).toList();
  }

  private Stream<JsonNode> conditions() {
    return json.at("/status/conditions").valueStream();
  }
}
