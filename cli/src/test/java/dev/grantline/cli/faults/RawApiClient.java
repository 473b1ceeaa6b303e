package dev.grantline.cli.faults;

import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes and reads objects of any depth and size. It reads them whole, which no role does. */
final class RawApiClient implements AutoCloseable {
  private static final JsonMapper UNLIMITED =
      new JsonMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(Integer.MAX_VALUE)
                      .maxNameLength(Integer.MAX_VALUE)
                      .build())
              .build());

  private final TestCluster hub;
  private final Api api;

  RawApiClient(TestCluster hub) {
    this.hub = hub;
    this.api =
        new Cluster(TestCluster.NAME, new Kubeconfig(hub.kubeconfig()), TestCluster.NAME).connect();
  }

  ObjectId create(ObjectDraft draft) {
    ObjectId id = draft.id();
    send("POST", Api.path(Kind.of(id).orElseThrow(), id.getNamespace()), draft.json());
    return id;
  }

  /** A merge patch of the status that a draft has. */
  void patchStatus(ObjectDraft draft) {
    ObjectId id = draft.id();
    send(
        "PATCH",
        Api.path(id) + (Kind.of(id).orElseThrow().isBinding() ? "" : "/status"),
        UNLIMITED.createObjectNode().set("status", draft.json().path("status")));
  }

  void delete(ObjectId id) {
    send("DELETE", Api.path(id), UNLIMITED.createObjectNode());
  }

  StoredObject get(ObjectId id) {
    return new StoredObject(id, read(Api.path(id)));
  }

  List<StoredObject> list(Kind kind) {
    return read(Api.path(kind))
        .path("items")
        .valueStream()
        .map(json -> new StoredObject(Normaliser.idOf(kind, json), json))
        .toList();
  }

  private JsonNode read(String path) {
    return UNLIMITED.readTree(hub.cluster().client().raw(path));
  }

  private void send(String method, String path, JsonNode body) {
    try {
      api.send(method, path, body);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    api.close();
  }
}
