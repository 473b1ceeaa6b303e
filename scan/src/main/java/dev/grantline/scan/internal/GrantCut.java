package dev.grantline.scan.internal;

import dev.grantline.kube.Api;
import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What cutting a namespace off does to one grant. An undo file holds these as they are.
 *
 * @param path of the grant's collection in its namespace
 * @param grant as it was read, without what the server adds
 * @param removed the from entries that name the namespace
 */
public record GrantCut(String path, JsonNode grant, List<JsonNode> removed) {
  /** Empty if the grant does not name the namespace. */
  static Optional<GrantCut> of(String collection, JsonNode grant, String namespace) {
    List<JsonNode> removed =
        grant.at("/spec/from").valueStream().filter(entry -> names(entry, namespace)).toList();
    if (removed.isEmpty()) {
      return Optional.empty();
    }
    ObjectNode manifest = (ObjectNode) grant.deepCopy();
    manifest
        .withObjectProperty("metadata")
        .retain("namespace", "name", "labels", "annotations", "ownerReferences", "finalizers");
    int last = collection.lastIndexOf('/');
    String path =
        collection.substring(0, last)
            + "/namespaces/"
            + Api.segment(grant.at("/metadata/namespace").asString(""))
            + collection.substring(last);
    return Optional.of(new GrantCut(path, manifest.without("status"), removed));
  }

  private static boolean names(JsonNode entry, String namespace) {
    return entry.path("namespace").asString("").equals(namespace);
  }

  /**
   * The entries of others. A grant without any is deleted, since a server may reject an empty one.
   */
  List<JsonNode> kept() {
    return grant.at("/spec/from").valueStream().filter(entry -> !removed.contains(entry)).toList();
  }

  String objectPath() {
    return path + "/" + Api.segment(grant.at("/metadata/name").asString(""));
  }

  Kind kind() {
    return ApiFamily.ALL.stream()
        .filter(family -> path.startsWith("/apis/" + family.group() + "/"))
        .findAny()
        .orElseThrow()
        .grant();
  }

  ObjectId id() {
    return Normaliser.idOf(kind(), grant);
  }

  static ObjectNode patch(JsonNode read, List<JsonNode> from) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.putObject("metadata").set("resourceVersion", read.at("/metadata/resourceVersion"));
    patch.putObject("spec").putArray("from").addAll(from);
    return patch;
  }
}
