package dev.grantline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.LocalCluster;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A real API server, and a plain client of it. */
final class RealApiServer implements AutoCloseable {
  private static final int IN_FLIGHT = 16;

  /** One request about one object. */
  interface Request {
    void send(SampleObject object) throws InterruptedException;
  }

  private final Testbed site;
  private final LocalCluster cluster;
  private final Api api;

  RealApiServer(Testbed site, String... namespaces) throws InterruptedException {
    this(Testbed.CLUSTER, site, namespaces);
  }

  RealApiServer(String context, Testbed site, String... namespaces) throws InterruptedException {
    this.site = site;
    this.cluster =
        LocalCluster.start(
            KubernetesBinaries.find().orElseThrow(() -> new Problem(KubernetesBinaries.HOW_TO_GET)),
            site.file(context),
            context);
    cluster.installTrialCrds();
    this.api = new Cluster(context, new Kubeconfig(cluster.kubeconfig()), context).connect();
    for (String name : namespaces) {
      ObjectNode namespace = JsonNodeFactory.instance.objectNode();
      namespace.putObject("metadata").put("name", name);
      api.send("POST", "/api/v1/namespaces", namespace);
    }
  }

  Path kubeconfig() {
    return cluster.kubeconfig();
  }

  Process runGrantline() throws Exception {
    return site.role("run", "--kubeconfig", cluster.kubeconfig().toString(), "--write", "all");
  }

  void installTemplates() throws Exception {
    apply(Files.readString(Path.of("deploy/crds/granttemplates.yaml")));
    Measurements.await("the CRD", () -> Discovery.servesTemplates(api));
  }

  void apply(String yaml) {
    cluster.apply(new ByteArrayInputStream(yaml.getBytes(UTF_8)));
  }

  /** By the API server's own count, rejected requests included. */
  long writesTo(Kind kind) {
    return requests(
        line ->
            line.contains("resource=\"" + kind.plural() + '"')
                && !line.matches(".*verb=\"(GET|LIST|WATCH)\".*"));
  }

  /** By the API server's own count, which has a watch once it has ended. */
  long requests() {
    return requests(line -> true);
  }

  private long requests(Predicate<String> series) {
    return cluster
        .client()
        .raw("/metrics")
        .lines()
        .filter(line -> line.startsWith("apiserver_request_total{"))
        .filter(series)
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  void create(SampleObject object) throws InterruptedException {
    api.send("POST", Api.path(object.kind(), object.id().getNamespace()), object.json());
  }

  void patch(SampleObject object) throws InterruptedException {
    api.send("PATCH", Api.path(object.id()), object.json());
  }

  void delete(SampleObject object) throws InterruptedException {
    api.send("DELETE", Api.path(object.id()), JsonNodeFactory.instance.objectNode());
  }

  static void forAll(List<SampleObject> objects, Request request) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(IN_FLIGHT);
    try {
      for (Future<SampleObject> sent :
          pool.invokeAll(
              Lists.<SampleObject, Callable<SampleObject>>transform(
                  objects,
                  object ->
                      () -> {
                        request.send(object);
                        return object;
                      }))) {
        sent.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  WatchCounter watch(Kind kind, Predicate<JsonNode> counts) throws InterruptedException {
    return new WatchCounter(api, kind, counts);
  }

  /** Whether one of an object's conditions has a reason. */
  static Predicate<JsonNode> showing(Reason reason) {
    return object ->
        object
            .at("/status/conditions")
            .valueStream()
            .anyMatch(condition -> reason.is(condition.path("reason").asString()));
  }

  @Override
  public void close() {
    api.close();
    cluster.close();
  }
}
