package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.local.ExternalPrograms;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Installs the chart for real, and stands in for the kubelet: each pod's command runs as a process,
 * with that pod's variables and its account's token.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class InstalledChartIT {
  private TestCluster hub;
  private KubernetesClient admin;
  private Installation grantline;
  private String namespace;
  private ThreeTenants rollout;

  @BeforeEach
  void prepare(TestCluster hub, Installation grantline) {
    this.hub = hub;
    this.grantline = grantline;
    admin = hub.cluster().client();
    namespace = hub.namespace("grantline");
    rollout = ThreeTenants.in(hub);
    URI server = URI.create(admin.getConfiguration().getMasterUrl());
    grantline
        .set("KUBERNETES_SERVICE_HOST", server.getHost())
        .set("KUBERNETES_SERVICE_PORT", String.valueOf(server.getPort()))
        .set("KUBERNETES_CERTS_CA_FILE", admin.getConfiguration().getCaCertFile())
        .set("KUBERNETES_NAMESPACE", namespace);
  }

  @Test
  void onePodPlansUnderWriteNoneAndEnforcesAfterAnUpgrade() {
    grantline.embeddedIn(grantline.path("volume"));
    helm("install", "grantline", ChartIT.CHART, "--set=cluster=hub,write=none");
    GrantlineProcess reading = pod("statefulset/grantline-run").awaitReady();

    assertThat(grantline.command("plan", "--cluster", "hub").succeeded())
        .contains(rollout.provider(), "Resolved");

    reading.stop();
    helm("upgrade", "grantline", ChartIT.CHART, "--reuse-values", "--set=write=status");
    GrantlineProcess writing = pod("statefulset/grantline-run").awaitReady();
    hub.delete(rollout.versionGrant());

    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    assertThat(writing.log()).doesNotContain("Cannot hold the Lease", "answered 40");
    helm("uninstall", "grantline");
  }

  @Test
  void aCentreAndAClusterEnforceWithTheRightsThatTheChartGives() {
    String kafka =
        "--set=kafka.servers=%s,kafka.topicPrefix=%s,cluster=hub"
            .formatted(grantline.kafka().servers(), grantline.kafka().prefix());
    helm(
        "install",
        "centre",
        ChartIT.CHART,
        kafka,
        "--set=roles={topology,serve},http.auth=kubernetes");
    helm("install", "grantline", ChartIT.CHART, kafka, "--set=roles={bridge,sink},write=all");
    grantline.set("GRANTLINE_KAFKA", "").set("GRANTLINE_TOPIC_PREFIX", "");

    GrantlineProcess serve = pod("statefulset/centre-grantline-serve");
    List<GrantlineProcess> pods =
        List.of(
            serve,
            pod("statefulset/centre-grantline-topology"),
            pod("deployment/grantline-bridge"),
            pod("deployment/grantline-sink"));
    pods.forEach(GrantlineProcess::awaitReady);
    hub.delete(rollout.versionGrant());

    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    eventually(() -> assertThat(serve.metric("grantline_revocations_total")).isOne());
    assertThat(serve.get("/api/v1/access").statusCode()).isEqualTo(401);
    assertThat(pods).allSatisfy(pod -> assertThat(pod.log()).doesNotContain("answered 40"));
    assertThat(
            admin
                .leases()
                .inNamespace(namespace)
                .withLabel("app.kubernetes.io/managed-by", "grantline")
                .list()
                .getItems())
        .hasSize(2);

    pods.forEach(GrantlineProcess::close);
    helm("upgrade", "grantline", ChartIT.CHART, "--reuse-values", "--set=write=none");
    helm("uninstall", "centre", "grantline");
    assertThat(kubectl("get", "clusterroles,clusterrolebindings", "-o=name"))
        .doesNotContain(namespace + ":");
  }

  private GrantlineProcess pod(String workload) {
    JsonNode pod =
        ChartIT.documents(kubectl("get", workload, "-o=yaml")).get(0).at("/spec/template/spec");
    String token =
        pod.path("automountServiceAccountToken").asBoolean()
            ? kubectl("create", "token", pod.path("serviceAccountName").asString()).strip()
            : "";
    grantline.set(
        "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", grantline.file("token", token).toString());
    for (JsonNode variable : pod.at("/containers/0/env")) {
      grantline.set(variable.path("name").asString(), variable.path("value").asString());
    }
    // The installation has its own address and directory for each process.
    return grantline.start(
        pod.at("/containers/0/args")
            .valueStream()
            .map(JsonNode::asString)
            .filter(argument -> !argument.matches("--(http|data-dir)=.*"))
            .toArray());
  }

  private void helm(String... arguments) {
    asAdmin("helm", arguments);
  }

  private String kubectl(String... arguments) {
    return asAdmin("kubectl", arguments);
  }

  private String asAdmin(String tool, String... arguments) {
    Stream<String> where =
        Stream.of("--kubeconfig=" + hub.kubeconfig(), "--namespace=" + namespace);
    return ExternalPrograms.succeed(tool, Stream.concat(Stream.of(arguments), where).toArray());
  }
}
