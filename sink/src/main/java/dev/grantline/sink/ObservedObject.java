package dev.grantline.sink;

import static dev.grantline.kube.Normaliser.text;

import com.google.common.base.Ascii;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Conditions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the sink needs of an object as its own watch last showed it. A merge patch replaces the
 * whole list of conditions, so that includes others' conditions, unless they are large or nested.
 *
 * @param partial whether only Grantline's conditions are here, so that a patch must read the others
 */
record ObservedObject(ObjectState state, JsonNode status, boolean partial) {
  /** This is more than the longest message that Grantline writes. */
  private static final int MAX_CHARS = 2500;

  private static final List<String> OWN_TYPES =
      List.of(
          Conditions.COMPONENT_VERSION_RESOLVED,
          Conditions.REGISTRY_RESOLVED,
          Conditions.RELEASES_RENDERED,
          Conditions.TARGET_RESOLVED,
          Conditions.TARGETS_MATCHED,
          Conditions.READY,
          Conditions.HELD);
  private static final List<String> COMPARED =
      List.of("type", "status", "reason", "message", "observedGeneration", "lastTransitionTime");

  static ObservedObject of(Kind kind, JsonNode object) {
    JsonNode status = object.path("status");
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    // A template's status is its counts, and no tenant writes it.
    copy(
        status,
        kind == Kind.GRANT_TEMPLATE
            ? status.propertyNames()
            : List.of("effectiveUniqueName", "matchedTargets"),
        kept);
    JsonNode conditions = status.path("conditions");
    boolean partial = conditions.isArray() && !isSmallAndFlat(conditions);
    if (conditions.isArray()) {
      kept.set("conditions", partial ? own(conditions) : conditions);
    }
    return new ObservedObject(
        ObjectTrimmer.forComparison(Normaliser.PLAIN.normalise(kind, object)), kept, partial);
  }

  private static boolean isSmallAndFlat(JsonNode conditions) {
    long size = 0;
    for (JsonNode condition : conditions) {
      if (!condition.isObject() || ++size > MAX_CHARS) {
        return false;
      }
      for (Map.Entry<String, JsonNode> field : condition.properties()) {
        JsonNode value = field.getValue();
        // A fraction may have been rounded as it was read.
        if (value.isContainer() || value.isFloatingPointNumber()) {
          return false;
        }
        size += field.getKey().length() + value.stringValue("").length() + 6;
      }
    }
    return size <= MAX_CHARS;
  }

  /** The first of each of Grantline's types. */
  private static ArrayNode own(JsonNode conditions) {
    ArrayNode own = JsonNodeFactory.instance.arrayNode();
    Set<String> missing = new HashSet<>(OWN_TYPES);
    for (JsonNode condition : conditions) {
      if (missing.remove(text(condition, "type"))) {
        copy(condition, COMPARED, own.addObject());
      }
    }
    return own;
  }

  private static void copy(JsonNode from, Iterable<String> fields, ObjectNode to) {
    for (String field : fields) {
      JsonNode value = from.path(field);
      if (value.isString()) {
        to.put(field, Ascii.truncate(value.stringValue(), MAX_CHARS, ""));
      } else if (value.isIntegralNumber()) {
        to.set(field, value);
      }
    }
  }
}
