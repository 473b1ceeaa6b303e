package dev.grantline.kube.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.grantline.kube.ReferenceField;
import dev.grantline.schemas.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * YAML reads an unquoted {@code no} or {@code 123} as something other than text, and Kubernetes
 * then refuses the object. This finds such a value among the fields that decide access.
 */
final class TextFields {
  private static final Map<Kind, List<JsonPointer>> FIELDS = Maps.toMap(Kind.SOLAR, TextFields::of);

  private TextFields() {}

  static Optional<Flaw> firstFlaw(Kind kind, JsonNode object) {
    for (JsonPointer field : requireNonNull(FIELDS.get(kind))) {
      JsonNode value = object.at(field);
      if (!isAllText(value)) {
        String pointer = field.toString();
        return flaws(pointer.substring(1).replace('/', '.'), pointer, value).findFirst();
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

  private static Stream<Flaw> flaws(String path, String pointer, JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .flatMap(
              field ->
                  flaws(
                      path + "." + field.getKey(),
                      pointer + "/" + field.getKey().replace("~", "~0").replace("/", "~1"),
                      field.getValue()));
    }
    if (node.isArray()) {
      return IntStream.range(0, node.size())
          .boxed()
          .flatMap(i -> flaws(path + "[" + i + "]", pointer + "/" + i, node.get(i)));
    }
    return node.isBoolean() || node.isNumber()
        ? Stream.of(
            new Flaw(
                pointer,
                "%s reads as a %s, which Kubernetes refuses. Put it in quotes."
                    .formatted(path, node.isBoolean() ? "boolean" : "number")))
        : Stream.empty();
  }
}
