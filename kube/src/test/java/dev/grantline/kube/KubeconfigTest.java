package dev.grantline.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
  @TempDir Path directory;

  @Test
  void theEmptyFileThatKubectlWritesHasNoContext() throws IOException {
    Kubeconfig empty = read("clusters: null\ncontexts: null\nusers: null\ncurrent-context: ''");

    assertThat(empty.contexts()).isEmpty();
    assertThatThrownBy(empty::currentContext).hasMessageContaining("no current context");
  }

  @Test
  void aContextWithoutAServerIsRejected() throws IOException {
    Kubeconfig kubeconfig = read("contexts: [{name: lab, context: {cluster: missing}}]");

    assertThatThrownBy(() -> kubeconfig.load("lab")).hasMessageContaining("names no server");
  }

  @Test
  void anHttpProxyUrlAppliesToAnHttpsServer() throws IOException {
    var config =
        withCluster("{server: 'https://127.0.0.9:1', proxy-url: 'http://127.0.0.1:2'}").load("lab");

    assertThat(config.getHttpsProxy()).isEqualTo("http://127.0.0.1:2");
  }

  private Kubeconfig withCluster(String cluster) throws IOException {
    return read(
        "contexts: [{name: lab, context: {cluster: lab}}]\nclusters: [{name: lab, cluster: %s}]"
            .formatted(cluster));
  }

  private Kubeconfig read(String yaml) throws IOException {
    return new Kubeconfig(Files.writeString(directory.resolve("kubeconfig"), yaml));
  }
}
