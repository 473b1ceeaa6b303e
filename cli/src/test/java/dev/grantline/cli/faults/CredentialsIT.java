package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.ProxyFault.refusal;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each role in a process of its own, with the documented rights and credentials that expire. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class CredentialsIT {
  private static final String[] BRIDGE = {"grantline-read", "grantline-lead"};
  private static final String[] SINK = {
    "grantline-read", "grantline-write-status", "grantline-lead"
  };

  @Test
  void aTokenFileAndAPluginAreRotatedWithoutAGap(TestCluster hub, Installation grantline)
      throws IOException {
    ThreeTenants rollout = ThreeTenants.in(hub);
    ObjectId profile = hub.create(profile(rollout.provider(), "all", rollout.release()));
    List<String> old = List.of(hub.tokenWith(BRIDGE), hub.tokenWith(SINK));
    Path tokenFile = grantline.file("token", old.get(0) + "\n");
    Path issued = grantline.file("issued", credential(old.get(1), Duration.ofSeconds(1)));
    Path plugin = grantline.file("plugin", "echo 'A newer version is out.' >&2; cat \"$ISSUED\"");
    String exec =
        "{exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: ['%s'], env: [{name: ISSUED, value: '%s'}]}}"
            .formatted(plugin, issued);

    try (FaultProxy proxy = new FaultProxy(hub)) {
      Path kubeconfig =
          new KubeconfigDraft()
              .add("file", proxy.cluster(), "{tokenFile: '%s'}".formatted(tokenFile.getFileName()))
              .add("plugin", proxy.cluster(), exec)
              .writeFor(grantline);
      grantline.set("KUBECONFIG", kubeconfig.toString());
      grantline.start("topology").awaitReady();
      GrantlineProcess bridge = grantline.start("bridge", "--cluster=hub=file");
      GrantlineProcess sink = grantline.start("sink", "--cluster=hub=plugin").awaitReady();
      bridge.awaitReady();
      ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
      aftermath.settles();
      double snapshots = bridge.metric("grantline_bridge_snapshots_total");

      List<String> fresh = List.of(hub.tokenWith(BRIDGE), hub.tokenWith(SINK));
      replace(tokenFile, fresh.get(0));
      replace(issued, credential(fresh.get(1), Duration.ofHours(1)));
      for (String token : fresh) {
        eventually(() -> assertThat(proxy.hasSeen(token)).as("the new token is in use").isTrue());
      }
      try (ProxyFault unused =
          proxy.inject(call -> old.contains(call.token()) && !call.isWatch(), refusal(401))) {
        hub.delete(rollout.targetGrant());
        aftermath.revoked(rollout.targetGrant(), profile, rollout.binding()).holds();
      }

      eventually(() -> assertThat(hub.events(rollout.user())).isNotEmpty());
      assertThat(hub.list(Kind.RELEASE_BINDING, rollout.provider())).hasSize(1);
      assertThat(bridge.metric("grantline_bridge_snapshots_total")).isEqualTo(snapshots);
      assertThat(sink.metric("grantline_sink_failures_total")).isZero();
      assertThat(bridge.log() + sink.log()).doesNotContain("Cannot hold the Lease", "answered 40");
    }
  }

  @Test
  void aPodNeedsNothingButItsServiceAccountAndAName(TestCluster hub, Installation grantline) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    Config admin = hub.cluster().client().getConfiguration();
    URI server = URI.create(admin.getMasterUrl());
    // As the kubelet sets them, except that the files cannot be in /var/run/secrets.
    grantline
        .set("KUBERNETES_SERVICE_HOST", server.getHost())
        .set("KUBERNETES_SERVICE_PORT", String.valueOf(server.getPort()))
        .set("KUBERNETES_CERTS_CA_FILE", admin.getCaCertFile());
    asAccount(grantline, hub.tokenWith(BRIDGE));
    assertThat(grantline.command("bridge").error()).contains("--cluster NAME");

    grantline.set("GRANTLINE_CLUSTER", TestCluster.NAME).start("topology").awaitReady();
    GrantlineProcess bridge = grantline.start("bridge");
    GrantlineProcess sink = asAccount(grantline, hub.tokenWith(SINK)).start("sink").awaitReady();
    hub.delete(rollout.versionGrant());

    new ExpectedOutcome(grantline, hub).revoked(rollout.versionGrant(), rollout.release()).holds();
    assertThat(bridge.log() + sink.log()).doesNotContain("Cannot hold the Lease", "answered 40");
  }

  private static Installation asAccount(Installation grantline, String token) {
    return grantline.set(
        "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", grantline.file("token", token).toString());
  }

  private static String credential(String token, Duration life) {
    return """
        {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
         "status": {"token": "%s", "expirationTimestamp": "%s"}}
        """
        .formatted(token, Instant.now().plus(life));
  }

  private static void replace(Path file, String text) throws IOException {
    Path next = Files.writeString(file.resolveSibling("next"), text);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
