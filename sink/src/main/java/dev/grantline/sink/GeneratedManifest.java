package dev.grantline.sink;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.RoleBindingSpec;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds the JSON of a template's object, which serves both to create it and to patch it. */
final class GeneratedManifest {
  private GeneratedManifest() {}

  static ObjectNode of(DesiredGenerated desired) {
    Kind kind = Kind.of(desired.getId()).orElseThrow();
    ObjectNode object =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", kind.apiVersion())
            .put("kind", kind.toString());
    ObjectNode labels =
        object.putObject("metadata").put("name", desired.getId().getName()).putObject("labels");
    desired.getLabels().forEach(labels::put);
    if (desired.getSpec() instanceof GrantSpec grant) {
      ObjectNode spec = object.putObject("spec");
      ArrayNode from = spec.putArray("from");
      for (GrantFrom entry : grant.getFrom()) {
        from.addObject()
            .put("group", entry.getGroup())
            .put("kind", entry.getKind())
            .put("namespace", entry.getNamespace());
      }
      ArrayNode to = spec.putArray("to");
      for (GrantTo entry : grant.getTo()) {
        to.addObject().put("group", entry.getGroup()).put("kind", entry.getKind());
      }
    } else if (desired.getSpec() instanceof RoleBindingSpec roleBinding) {
      String rbac = desired.getId().getGroup();
      object
          .putObject("roleRef")
          .put("apiGroup", rbac)
          .put("kind", "ClusterRole")
          .put("name", roleBinding.getClusterRole());
      ArrayNode subjects = object.putArray("subjects");
      for (String group : roleBinding.getGroups()) {
        subjects.addObject().put("apiGroup", rbac).put("kind", "Group").put("name", group);
      }
    }
    return object;
  }
}
