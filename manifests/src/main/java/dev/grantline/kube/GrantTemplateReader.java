package dev.grantline.kube;

import static dev.grantline.kube.Normaliser.clipped;
import static dev.grantline.kube.Normaliser.items;

import dev.grantline.kube.internal.TextClipper;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateRoleBinding;
import dev.grantline.schemas.avro.TemplateSpec;
import dev.grantline.schemas.internal.DropLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads a GrantTemplate's spec. What has the wrong shape is marked malformed, never dropped: a
 * template that lost a field would revoke what that field gave.
 */
final class GrantTemplateReader {
  /** Every field, with an example of its type. A null stands for one that is checked apart. */
  private static final JsonNode SHAPE =
      JsonMapper.shared()
          .readTree(
              """
          {"tenants": {"names": [""], "selector": null},
           "grants": [{"name": "", "namespace": "",
                       "from": [{"group": "", "kind": "", "namespace": ""}],
                       "to": [{"group": "", "kind": ""}]}],
           "roleBindings": [{"name": "", "clusterRole": "", "group": ""}],
           "deletionPolicy": "", "maxTenantsDropped": null}
          """);

  private GrantTemplateReader() {}

  static TemplateSpec read(JsonNode spec) {
    JsonNode tenants = spec.path("tenants");
    String policy = spec.path("deletionPolicy").stringValue("Retain");
    Optional<String> malformed =
        List.of("Retain", "Delete").contains(policy)
            ? typeErrors("spec", spec, SHAPE).findFirst()
            : Optional.of("spec.deletionPolicy must be Retain or Delete");
    if (spec.hasNonNull(DropLimit.FIELD) && !DropLimit.isValid(limit(spec))) {
      malformed =
          Optional.of(
              "spec.%s must be a number, or a percentage such as 10%%".formatted(DropLimit.FIELD));
    }
    return new TemplateSpec(
        items(tenants.path("names")).map(name -> TextClipper.clip(name.stringValue(""))).toList(),
        tenants.hasNonNull("selector") ? SelectorField.read(tenants.path("selector")) : null,
        items(spec.path("grants")).map(GrantTemplateReader::grant).toList(),
        items(spec.path("roleBindings")).map(GrantTemplateReader::roleBinding).toList(),
        policy.equals("Delete"),
        malformed.map(TextClipper::clip).orElse(null));
  }

  /** The labels that stand for a template's {@link DropLimit}. */
  static Map<String, String> dropLimit(JsonNode template) {
    String limit = limit(template.path("spec"));
    String confirmed = clipped(template.at("/metadata/annotations"), DropLimit.ANNOTATION);
    return DropLimit.isValid(limit)
        ? Map.of(DropLimit.LIMIT_LABEL, limit, DropLimit.CONFIRMED_LABEL, confirmed)
        : Map.of();
  }

  private static String limit(JsonNode spec) {
    return spec.path(DropLimit.FIELD).asString("");
  }

  private static TemplateGrant grant(JsonNode grant) {
    String namespace = clipped(grant, "namespace");
    return new TemplateGrant(
        clipped(grant, "name"),
        namespace.isEmpty() ? Names.PLACEHOLDER : namespace,
        items(grant.path("from"))
            .map(
                from ->
                    new GrantFrom(group(from), clipped(from, "kind"), clipped(from, "namespace")))
            .toList(),
        items(grant.path("to")).map(to -> new GrantTo(group(to), clipped(to, "kind"))).toList());
  }

  private static TemplateRoleBinding roleBinding(JsonNode entry) {
    return new TemplateRoleBinding(
        clipped(entry, "name"), clipped(entry, "clusterRole"), clipped(entry, "group"));
  }

  private static String group(JsonNode entry) {
    return TextClipper.clip(entry.path("group").stringValue(Kind.GROUP));
  }

  private static Stream<String> typeErrors(String path, JsonNode value, JsonNode shape) {
    if (shape.isMissingNode()) {
      return Stream.of(path + " is not a field of a GrantTemplate");
    }
    if (shape.isNull() || value.isNull() || value.isMissingNode()) {
      return Stream.empty();
    }
    if (value.getNodeType() != shape.getNodeType()) {
      return Stream.of(
          path + " must be " + (shape.isArray() ? "a list" : shape.isObject() ? "a map" : "text"));
    }
    return shape.isArray()
        ? value.valueStream().flatMap(item -> typeErrors(path + "[]", item, shape.path(0)))
        : value.propertyNames().stream()
            .flatMap(key -> typeErrors(path + "." + key, value.path(key), shape.path(key)));
  }
}
