package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Each mistake ends in exit status 2 and one line that names the cause and the remedy. */
@EndToEnd
class SetupMistakesIT {
  @Test
  void anUnreachableBroker(Installation grantline) {
    String closed = closedPort();

    assertThat(grantline.command("topology", "--kafka", closed).error())
        .contains("Kafka at " + closed + " does not answer", "--kafka");
  }

  @Test
  void anUnreachableCluster(Installation grantline) {
    String closed = closedPort();

    assertThat(grantline.command("run", "--kubeconfig", kubeconfig(grantline, closed)).error())
        .contains("Cluster lab", closed + " cannot be reached", "Check that it is up");
  }

  @Test
  void aBadKubeconfigWhichIsNotQuoted(Installation grantline) {
    Path broken = grantline.file("kubeconfig", "users: [{token: hunter2");

    assertThat(grantline.command("run", "--kubeconfig", broken).error())
        .contains(broken + " is not a valid kubeconfig", "kubectl config view")
        .doesNotContain("hunter2");
  }

  @Test
  void anUnknownContext(Installation grantline) {
    Path kubeconfig = kubeconfig(grantline, closedPort());

    assertThat(grantline.command("run", "--kubeconfig", kubeconfig, "--cluster", "lob").error())
        .contains("no context \"lob\"", "one of: lab");
  }

  @Test
  void aTakenPort(Installation grantline) throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getAllByName(Loopback.HOST)[0])) {
      String address = Loopback.HOST + ":" + taken.getLocalPort();

      assertThat(grantline.command("topology", "--http", address).error())
          .contains("Cannot listen on " + address, "--http");
      assertThat(grantline.command("broker", "--port", taken.getLocalPort()).error())
          .contains(address, "choose another");
    }
  }

  @Test
  @NeedsKubernetes
  void missingRights(TestCluster hub, Installation grantline) {
    Path readOnly = hub.kubeconfigWith("grantline-read");

    assertThat(grantline.command("run", "--kubeconfig", readOnly).error())
        .contains("RBAC forbids", "patch releases/status", "deploy/rbac.yaml");
  }

  private static String closedPort() {
    return Loopback.HOST + ":" + Loopback.freePort();
  }

  private static Path kubeconfig(Installation grantline, String address) {
    return grantline.file(
        "kubeconfig",
        """
        current-context: lab
        contexts: [{name: lab, context: {cluster: lab}}]
        clusters: [{name: lab, cluster: {server: "https://%s"}}]
        """
            .formatted(address));
  }
}
