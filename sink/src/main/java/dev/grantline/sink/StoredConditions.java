package dev.grantline.sink;

import static dev.grantline.kube.Normaliser.text;

import dev.grantline.kube.Api;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * The conditions of one object, read afresh and left unparsed, so that a patch can carry them back
 * whatever they hold. If they are of another version, the patch's resourceVersion makes it fail.
 */
record StoredConditions(List<JsonNode> verbatim) {
  private static final JsonProjection OBJECT =
      JsonProjection.fields()
          .with(
              "status",
              JsonProjection.fields()
                  .with("conditions", JsonProjection.listOf(JsonProjection.VERBATIM)));
  private static final JsonProjection TYPE = JsonProjection.fields("type");

  static StoredConditions read(Api api, ObjectId id) throws InterruptedException {
    List<JsonNode> all = new ArrayList<>();
    api.list(
        Api.listOfOne(id), OBJECT, object -> object.at("/status/conditions").forEach(all::add));
    return new StoredConditions(all);
  }

  /** Each of some conditions replaces the first of its type, or is added. */
  ArrayNode with(JsonNode conditions) {
    Map<String, JsonNode> left = new LinkedHashMap<>();
    conditions.forEach(condition -> left.put(text(condition, "type"), condition));
    ArrayNode all = JsonNodeFactory.instance.arrayNode();
    for (JsonNode stored : verbatim) {
      JsonNode replacement = left.remove(typeOf(stored));
      all.add(replacement == null ? stored : replacement);
    }
    return all.addAll(left.values());
  }

  List<JsonNode> without(String type) {
    return verbatim.stream().filter(stored -> !typeOf(stored).equals(type)).toList();
  }

  private static String typeOf(JsonNode stored) {
    return text(TYPE.reread(stored), "type");
  }
}
