package dev.grantline.gate.internal;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Makes changed copies of JSON. No method changes its arguments. */
public final class JsonTrees {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonTrees() {}

  /** A JSON merge patch, except that a null stays. */
  public static JsonNode merge(JsonNode target, JsonNode patch) {
    if (!(target instanceof ObjectNode mapping && patch.isObject())) {
      return patch;
    }
    ObjectNode merged = NODES.objectNode().setAll(mapping);
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      merged.set(field.getKey(), merge(target.path(field.getKey()), field.getValue()));
    }
    return merged;
  }

  /** Replaces every key and every text value. */
  public static JsonNode mapTexts(JsonNode node, UnaryOperator<String> change) {
    return mapTexts(node, change, text -> NODES.stringNode(change.apply(text)));
  }

  /** The same, where a value may also change its type. */
  public static JsonNode mapTexts(
      JsonNode node, UnaryOperator<String> keys, Function<String, JsonNode> values) {
    if (node.isObject()) {
      ObjectNode mapping = NODES.objectNode();
      node.forEachEntry(
          (key, value) -> mapping.set(keys.apply(key), mapTexts(value, keys, values)));
      return mapping;
    }
    if (node.isArray()) {
      return NODES
          .arrayNode()
          .addAll(node.valueStream().map(item -> mapTexts(item, keys, values)).toList());
    }
    return node.isString() ? values.apply(node.stringValue()) : node;
  }

  /** Whether a value differs from what Go would take for granted: false, empty or missing. */
  public static boolean isSet(JsonNode node) {
    return node.isObject()
        ? node.valueStream().anyMatch(JsonTrees::isSet)
        : !node.isEmpty() || !Set.of("", "false").contains(node.isArray() ? "" : node.asString(""));
  }
}
