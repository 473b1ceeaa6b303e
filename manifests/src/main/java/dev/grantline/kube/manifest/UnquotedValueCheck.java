package dev.grantline.kube.manifest;

import com.google.common.collect.Iterables;
import dev.grantline.kube.internal.ReferenceReader;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ReferencePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Finds unquoted values such as {@code no} or {@code 123} in the fields that decide access. YAML
 * does not read those as text, so Kubernetes rejects the object.
 */
final class UnquotedValueCheck {
  private static final List<JsonPointer> FIELDS =
      Stream.of(
              "/metadata/name",
              "/metadata/namespace",
              "/metadata/labels",
              "/spec/from",
              "/spec/to",
              "/spec/targetSelector",
              "/spec/uniqueName")
          .map(JsonPointer::compile)
          .toList();

  private UnquotedValueCheck() {}

  static Optional<Flaw> firstFlaw(Kind kind, JsonNode object) {
    for (JsonPointer field : Iterables.concat(FIELDS, ofReferences(kind, object))) {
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

  /** Only the fields that fail, since a reference can also have numbers, such as a port. */
  private static List<JsonPointer> ofReferences(Kind kind, JsonNode object) {
    List<JsonPointer> fields = new ArrayList<>();
    JsonNode spec = object.path("spec");
    for (ReferenceReader.Written reference : new ReferenceReader(kind, spec).written()) {
      if (reference.row().fields() != ReferencePath.Fields.ANY_KIND
          && !isAllText(reference.node())) {
        fields.add(JsonPointer.compile(reference.pointer()));
      }
      for (String name : reference.row().fields().names()) {
        if (!isAllText(reference.node().path(name))) {
          fields.add(JsonPointer.compile(reference.pointer() + "/" + name));
        }
      }
      String flat = reference.row().flatNamespace();
      if (flat != null && !isAllText(spec.path(flat))) {
        fields.add(JsonPointer.compile("/spec/" + flat));
      }
    }
    return fields;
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
