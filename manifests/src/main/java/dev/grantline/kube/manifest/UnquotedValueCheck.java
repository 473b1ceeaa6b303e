package dev.grantline.kube.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.grantline.kube.ReferenceField;
import dev.grantline.schemas.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Finds unquoted values such as {@code no} or {@code 123} in the fields that decide access. YAML
 * does not read those as text, so Kubernetes rejects the object.
 */
final class UnquotedValueCheck {
  private static final Map<Kind, List<JsonPointer>> FIELDS =
      Maps.toMap(Kind.SOLAR, UnquotedValueCheck::of);

  private UnquotedValueCheck() {}

  static Optional<Flaw> firstFlaw(Kind kind, JsonNode object) {
    for (JsonPointer field : requireNonNull(FIELDS.get(kind))) {
      JsonNode value = object.at(field);
      if (!isAllText(value)) {
        return Optional.of(flawIn(value, field.toString().substring(1).replace('/', '.'), field));
      }
    }
    return Optional.empty();
  }

  /** Nearly every object passes, and this builds no paths to say so. */
  private static boolean isAllText(JsonNode node) {
    for (JsonNode child : node) {
      if (!isAllText(child)) {
        return false;
      }
    }
    return !node.isBoolean() && !node.isNumber();
  }

  private static List<JsonPointer> of(Kind kind) {
    List<String> fields =
        new ArrayList<>(
            List.of(
                "/metadata/name",
                "/metadata/namespace",
                "/metadata/labels",
                "/spec/from",
                "/spec/to",
                "/spec/targetSelector",
                "/spec/uniqueName"));
    for (ReferenceField reference : ReferenceField.of(kind)) {
      fields.add("/spec/" + reference.field());
      if (reference.flatNamespace() != null) {
        fields.add("/spec/" + reference.flatNamespace());
      }
    }
    return fields.stream().map(JsonPointer::compile).toList();
  }

  private static Flaw flawIn(JsonNode node, String path, JsonPointer pointer) {
    for (String key : node.propertyNames()) {
      if (!isAllText(node.path(key))) {
        return flawIn(node.path(key), path + "." + key, pointer.appendProperty(key));
      }
    }
    for (int i = 0; i < node.size(); i++) {
      if (!isAllText(node.path(i))) {
        return flawIn(node.path(i), path + "[" + i + "]", pointer.appendIndex(i));
      }
    }
    return new Flaw(
        pointer.toString(),
        "%s reads as a %s, which Kubernetes refuses. Put it in quotes."
            .formatted(path, node.isBoolean() ? "boolean" : "number"));
  }
}
