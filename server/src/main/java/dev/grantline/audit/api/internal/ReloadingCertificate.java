package dev.grantline.audit.api.internal;

import dev.grantline.kube.Threads;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's TLS certificate and key, which are loaded again when their files change. */
public final class ReloadingCertificate implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(ReloadingCertificate.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Path certificate;
  private final Path key;
  private final SslContextFactory.Server context = new SslContextFactory.Server();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("tls"));
  private List<Long> modified;

  public ReloadingCertificate(Path certificate, Path key) {
    this.certificate = certificate;
    this.key = key;
    this.modified = modified();
    context.setKeyStore(PemKeyStore.read(certificate, key));
    context.setKeyStorePassword("");
  }

  ServerConnector connector(Server server, HttpConfiguration http, String host, int port) {
    // Probes connect by IP address, which no certificate names, so the SNI host check is off.
    http.addCustomizer(new SecureRequestCustomizer(false));
    ServerConnector connector =
        new ServerConnector(server, context, new HttpConnectionFactory(http));
    connector.setHost(host);
    connector.setPort(port);
    return connector;
  }

  /** Call once the server has started. */
  void followFiles() {
    var unused =
        timer.scheduleWithFixedDelay(this::renew, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void renew() {
    List<Long> before = modified;
    modified = modified();
    try {
      if (!modified.equals(before)) {
        KeyStore renewed = PemKeyStore.read(certificate, key);
        context.reload(factory -> factory.setKeyStore(renewed));
        logger.info("Serving the new certificate in {}", certificate);
      }
    } catch (Exception e) {
      logger.warn("Keeping the old certificate: {}", e.getMessage());
    }
  }

  private List<Long> modified() {
    return List.of(certificate.toFile().lastModified(), key.toFile().lastModified());
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
