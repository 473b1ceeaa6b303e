package dev.grantline.cli.harness;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.local.LocalCluster;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** A cluster that serves SolAr. Closing deletes the objects in the namespaces made through it. */
public final class TestCluster implements AutoCloseable {
  /** The shared cluster's context, and so its name in the log. */
  public static final String NAME = "hub";

  private static final int PAGE = 100;
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final LocalCluster cluster;
  private final Api api;
  private final List<String> namespaces = new ArrayList<>();

  /** A test that breaks its API server starts one of its own, and wraps it in this. */
  public TestCluster(LocalCluster cluster) {
    Kubeconfig kubeconfig = new Kubeconfig(cluster.kubeconfig());
    this.cluster = cluster;
    this.api = new Cluster(NAME, kubeconfig, kubeconfig.currentContext()).connect();
  }

  public LocalCluster cluster() {
    return cluster;
  }

  public Path kubeconfig() {
    return cluster.kubeconfig();
  }

  /** A kubeconfig with nothing but some of the roles in {@code deploy/rbac.yaml}. */
  public Path kubeconfigWith(String... roles) {
    return Unchecked.get(() -> ServiceAccounts.kubeconfig(cluster, tokenWith(roles)));
  }

  /** The token of a new account with nothing but some of those roles. */
  public String tokenWith(String... roles) {
    return Unchecked.get(
        () -> ServiceAccounts.token(cluster, api, namespace("account"), List.of(roles)));
  }

  /** The token of a new account that may list the grants of one namespace, and nothing else. */
  public String tenantOf(String namespace) {
    String home = namespace("account");
    String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + namespace;
    send(
        "POST",
        rbac + "/roles",
        ObjectDraft.parse(
            "{metadata: {name: '%s'}, rules: [{apiGroups: ['%s'], resources: ['referencegrants'], verbs: ['list']}]}"
                .formatted(home, Kind.GROUP)));
    send(
        "POST",
        rbac + "/rolebindings",
        ObjectDraft.parse(
            "{metadata: {name: '%1$s'}, roleRef: {kind: 'Role', name: '%1$s'}, subjects: [{kind: 'Group', name: 'system:serviceaccounts:%1$s'}]}"
                .formatted(home)));
    return Unchecked.get(() -> ServiceAccounts.token(cluster, api, home, List.of()));
  }

  /** Creates a namespace that no other test has, and returns its name. */
  public String namespace(String stem) {
    return namespaceNamed(stem + "-" + COUNT.incrementAndGet());
  }

  String namespaceNamed(String name) {
    send(
        "POST",
        "/api/v1/namespaces",
        ObjectDraft.parse("{metadata: {name: '%s'}}".formatted(name)));
    namespaces.add(name);
    return name;
  }

  public ObjectId create(ObjectDraft draft) {
    ObjectId id = draft.id();
    send(
        "POST",
        Api.path(Kind.of(id).orElseThrow(), id.getNamespace()) + "?fieldValidation=Strict",
        draft.json());
    return id;
  }

  /** A merge patch, in JSON with bare keys and single quotes. */
  public void patch(ObjectId id, String json) {
    send("PATCH", Api.path(id), ObjectDraft.parse(json));
  }

  public void patchStatus(ObjectId id, String status) {
    String path = Unchecked.get(() -> Discovery.of(api).statusPath(id));
    send("PATCH", path, ObjectDraft.parse("{status: " + status + "}"));
  }

  public void delete(ObjectId id) {
    send("DELETE", Api.path(id), ObjectDraft.parse("{}"));
  }

  public StoredObject get(ObjectId id) {
    return new StoredObject(id, Unchecked.get(() -> api.get(Api.path(id))));
  }

  public List<StoredObject> list(Kind kind, String namespace) {
    return items(Api.path(kind, namespace)).stream()
        .map(json -> StoredObject.of(kind, json))
        .toList();
  }

  /** A kind's objects in every namespace. */
  public List<StoredObject> list(Kind kind) {
    return items(Api.path(kind)).stream().map(json -> StoredObject.of(kind, json)).toList();
  }

  /** The Kubernetes Events in a namespace. */
  public List<JsonNode> events(String namespace) {
    return items("/api/v1/namespaces/" + namespace + "/events");
  }

  /** Waits until an object's condition of some type has some reason, and returns the condition. */
  public JsonNode await(ObjectId id, String type, String reason) {
    eventually(
        () ->
            assertThat(get(id).reason(type))
                .as("%s of %s", type, Names.describe(id))
                .isEqualTo(reason));
    return get(id).condition(type);
  }

  /** Starts recording every write to the kinds that conditions depend on. */
  public WriteHistory recordWrites() {
    return new WriteHistory(api);
  }

  private List<JsonNode> items(String path) {
    List<JsonNode> items = new ArrayList<>();
    Unchecked.get(() -> api.list(path, items::add));
    return items;
  }

  private void send(String method, String path, JsonNode body) {
    Unchecked.get(() -> api.call(method, path, body));
  }

  /** Page by page, since one request for thousands would time out. */
  private void deleteAll(String collection, long objects) {
    for (long left = objects; left > 0; left -= PAGE) {
      send("DELETE", collection + "?limit=" + PAGE, ObjectDraft.parse("{}"));
    }
  }

  @Override
  public void close() {
    try (api) {
      for (Kind kind : Kind.SOLAR) {
        items(Api.path(kind)).stream()
            .map(json -> Normaliser.idOf(kind, json).getNamespace())
            .filter(namespaces::contains)
            .collect(groupingBy(namespace -> Api.path(kind, namespace), counting()))
            .forEach(this::deleteAll);
      }
    }
  }
}
