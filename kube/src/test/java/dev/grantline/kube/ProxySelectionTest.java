package dev.grantline.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProxySelectionTest {
  private static final Map<String, String> OFFICE =
      Map.of("https_proxy", "http://proxy.invalid:3128", "NO_PROXY", "a.invalid, b.invalid");

  @Test
  void theEnvironmentAppliesWithItsExceptions() {
    Config config = choose("hub.invalid", null, OFFICE);

    assertThat(config.getHttpsProxy()).isEqualTo("http://proxy.invalid:3128");
    assertThat(config.getNoProxy()).containsExactly("a.invalid", "b.invalid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "localhost", "[::1]"})
  void theEnvironmentsProxyIsNotForLoopback(String host) {
    assertThat(choose(host, null, OFFICE).getHttpsProxy()).isNull();
  }

  @Test
  void theKubeconfigsProxyHasNoExceptions() {
    Config config = choose("localhost", "http://own.invalid:1", OFFICE);

    assertThat(config.getHttpsProxy()).isEqualTo("http://own.invalid:1");
    assertThat(config.getNoProxy()).isEmpty();
  }

  private static Config choose(String host, String proxyUrl, Map<String, String> environment) {
    Config config = Config.empty();
    config.setMasterUrl("https://" + host + ":6443/");
    ProxySelection.choose(config, proxyUrl, environment);
    return config;
  }
}
