package dev.grantline.kube;

import static java.util.Comparator.comparing;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.http.HttpClient;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocketFactory;

/**
 * Offers the JVM's usual cipher suites, with ChaCha20 first. Only the optimising compiler gives AES
 * the processor's instructions, and without them it costs four times as much.
 */
final class ChaChaFirst extends JdkHttpClientFactory {
  private final String[] protocols;

  ChaChaFirst(Config config) {
    this.protocols =
        Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new);
  }

  @Override
  protected void additionalConfig(HttpClient.Builder builder) {
    String[] suites =
        Stream.of(((SSLSocketFactory) SSLSocketFactory.getDefault()).getDefaultCipherSuites())
            .sorted(comparing(suite -> !suite.contains("CHACHA20")))
            .toArray(String[]::new);
    builder.sslParameters(new SSLParameters(suites, protocols));
  }
}
