package dev.grantline.audit.api.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.grantline.audit.api.AuditApi;
import dev.grantline.schemas.Problem;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves probes and metrics to anyone, and the API and webhook, which check their own callers. */
public final class HttpServer implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(HttpServer.class);
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private final Javalin app;
  private final String url;

  /** Starts listening. The troubles say why the process is not ready, and are empty once it is. */
  public HttpServer(
      HostAndPort at,
      @Nullable ReloadingCertificate tls,
      Optional<AuditApi> api,
      Optional<AuditWebhookEndpoint> webhook,
      Supplier<String> metrics,
      Supplier<List<String>> troubles) {
    String host = at.getHost().isEmpty() ? "0.0.0.0" : at.getHost();
    app =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.startupWatcherEnabled = false;
              config.jetty.threadPool =
                  new QueuedThreadPool(16 + (api.isPresent() ? AuditApi.THREADS : 0), 2);
              if (tls != null) {
                config.jetty.addConnector(
                    (server, http) -> tls.connector(server, http, host, at.getPort()));
              }
              api.ifPresent(served -> served.addTo(config.routes));
              webhook.ifPresent(hook -> hook.addTo(config.routes));
              config.routes.get("/healthz", request -> request.result("ok\n"));
              config.routes.get("/readyz", request -> answerReadiness(request, troubles.get()));
              config.routes.get(
                  "/metrics", request -> request.contentType(PROMETHEUS).result(metrics.get()));
            });
    try {
      app.start(host, at.getPort());
    } catch (RuntimeException e) {
      String cause = requireNonNullElse(Throwables.getRootCause(e).getMessage(), "unknown host");
      throw new Problem(
          "Cannot listen on %s (%s). Choose another address with --http.".formatted(at, cause), e);
    }
    url = (tls == null ? "http://" : "https://") + HostAndPort.fromParts(host, app.port());
    Optional.ofNullable(tls).ifPresent(ReloadingCertificate::followFiles);
    String alsoServed = api.isEmpty() ? "" : "the page, /api/v1, ";
    logger.info("Serving {}/healthz, /readyz and /metrics on {}", alsoServed, url);
  }

  public String url() {
    return url;
  }

  private static void answerReadiness(Context request, List<String> troubles) {
    request.status(troubles.isEmpty() ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
    request.result(troubles.isEmpty() ? "ok\n" : String.join("\n", troubles) + "\n");
  }

  @Override
  public void close() {
    app.stop();
  }
}
