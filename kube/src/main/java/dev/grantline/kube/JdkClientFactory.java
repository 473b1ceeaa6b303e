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
 * Makes HTTP clients that share their worker threads and prefer the ChaCha20 cipher. The launcher
 * turns off the optimising compiler, so AES runs in software. ChaCha20 saves about a quarter of a
 * status patch's CPU time.
 */
final class JdkClientFactory extends JdkHttpClientFactory {
  private final String[] protocols;

  JdkClientFactory(Config config) {
    this.protocols =
        Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new);
  }

  @Override
  protected HttpClient.Builder createNewHttpClientBuilder() {
    return HttpClient.newBuilder().executor(Threads.SHARED);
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
