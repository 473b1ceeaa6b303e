package dev.grantline.cli.internal.demo;

import static dev.grantline.cli.internal.demo.RevocationDemo.CLUSTER;

import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.demo.RevocationDemo.ConditionRow;
import dev.grantline.cli.internal.roles.RoleRunner;
import dev.grantline.cli.local.LocalCluster;
import dev.grantline.cli.local.PackagedManifests;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Sink;
import dev.grantline.sink.WriteMode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The demo on a real API server, with a bridge and a sink. */
final class ApiServerBackend implements RevocationDemo.Backend {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(10);

  private final LocalCluster local;
  private final RoleRunner runner;
  private final Topics topics;
  private final ResourceScope resources;
  private final Cluster cluster;
  private final Api api;

  ApiServerBackend(LocalCluster local, RoleRunner runner, Topics topics, ResourceScope resources) {
    this.local = local;
    this.runner = runner;
    this.topics = topics;
    this.resources = resources;
    this.cluster = new Cluster(CLUSTER, new Kubeconfig(local.kubeconfig()), CLUSTER);
    this.api = resources.own(cluster.connect());
  }

  @Override
  public List<ConditionRow> applyExamples() throws InterruptedException, IOException {
    local.installTrialCrds();
    for (String example : PackagedManifests.EXAMPLES) {
      try (InputStream manifest = PackagedManifests.open(example)) {
        local.apply(manifest);
      }
    }
    runner.startBridges(topics, List.of(cluster), ApiFamily.DEFAULT, Normaliser.PLAIN, null);
    var settings = new Sink.Settings(WriteMode.ALL, Sink.DEFAULT_MAX_IN_FLIGHT, Set.of());
    runner.startSinks(topics, List.of(cluster), ApiFamily.DEFAULT, settings);
    runner.markStarted();
    return await(Reason.RESOLVED, Reason.PENDING);
  }

  @Override
  public List<ConditionRow> revoke() throws InterruptedException {
    api.send("DELETE", Api.path(RevocationDemo.GRANT), JsonNodeFactory.instance.objectNode());
    return await(Reason.NOT_GRANTED, Reason.MISSING_DEPENDENCIES);
  }

  @Override
  public List<String> suggestions() {
    return List.of(
        "export KUBECONFIG=%s GRANTLINE_KAFKA=%s"
            .formatted(local.kubeconfig(), topics.kafka().servers()),
        "kubectl get releases,targets,releasebindings -A",
        "kubectl get events -A",
        "kubectl apply --server-side -f examples/catalog-maintainer.yaml   # grants again",
        "kubectl delete referencegrant rollouts -n user                    # takes the Targets back");
  }

  /** Waits until every Release and every Target shows a reason. */
  private List<ConditionRow> await(Reason ofReleases, Reason ofTargets)
      throws InterruptedException {
    for (long began = System.nanoTime();
        System.nanoTime() - began < TIMEOUT.toNanos();
        Thread.sleep(POLL.toMillis())) {
      resources.throwIfFailed();
      List<ConditionRow> rows = new ArrayList<>();
      if (read(Kind.RELEASE, ofReleases, rows) && read(Kind.TARGET, ofTargets, rows)) {
        return rows;
      }
    }
    throw new Problem(
        "The cluster did not settle in two minutes. " + String.join(" ", runner.troubles()));
  }

  /** Adds the conditions of a kind's objects, and says whether each has the expected reason. */
  private boolean read(Kind kind, Reason expected, List<ConditionRow> rows)
      throws InterruptedException {
    List<JsonNode> objects = new ArrayList<>();
    api.list(Api.path(kind), objects::add);
    for (JsonNode object : objects) {
      boolean found = false;
      for (JsonNode condition : object.path("status").path("conditions")) {
        String reason = condition.path("reason").asString();
        found |= expected.is(reason);
        rows.add(
            new ConditionRow(
                Normaliser.idOf(kind, object),
                condition.path("type").asString(),
                condition.path("status").asString() + "/" + reason,
                condition.path("message").asString()));
      }
      if (!found) {
        return false;
      }
    }
    return true;
  }
}
