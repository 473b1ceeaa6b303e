package dev.grantline.cli;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.grantline.bridge.actors.ActorWriter;
import dev.grantline.bridge.actors.AuditReader;
import dev.grantline.bridge.actors.ClusterTokens;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Topics;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes API servers' audit events. Each cluster has a token, so the API's sign-in has no part. */
final class AuditWebhook implements AutoCloseable {
  /** A cluster's name may hold slashes, and an API server sends them unescaped. */
  private static final String ROUTE = "/webhooks/audit/<cluster>";

  private static final int MOST_MIB = 32;
  private static final long MOST_BYTES = (long) MOST_MIB << 20;
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S.*)");
  private static final Logger log = LoggerFactory.getLogger(AuditWebhook.class);

  private record Reply(HttpStatus status, String text) {}

  private static final Reply TOO_LARGE =
      new Reply(
          HttpStatus.CONTENT_TOO_LARGE,
          "A batch may take %d MiB. Lower --audit-webhook-batch-max-size.".formatted(MOST_MIB));

  private final ClusterTokens tokens;
  private volatile @Nullable ActorWriter writer;

  AuditWebhook(ClusterTokens tokens) {
    this.tokens = tokens;
  }

  void addTo(RoutesConfig routes) {
    // Off the server's own threads, so that waiting for Kafka never holds up a probe.
    routes.post(
        ROUTE,
        request ->
            request.future(
                () ->
                    CompletableFuture.supplyAsync(() -> receive(request), Threads.SHARED)
                        .thenAccept(
                            reply -> request.status(reply.status()).result(reply.text() + "\n"))));
  }

  /** Until this is called, and again after {@link #close}, API servers are told to try again. */
  void writeTo(Topics topics) {
    writer = new ActorWriter(topics);
  }

  private Reply receive(Context request) {
    String cluster = request.pathParam("cluster");
    try {
      if (!tokens.vouchFor(cluster, token(request))) {
        request.header(Header.WWW_AUTHENTICATE, "Bearer");
        return new Reply(
            HttpStatus.UNAUTHORIZED,
            "This needs the cluster's token from --audit-tokens. An API server sends a kubeconfig's token only over https.");
      }
      Reply reply = record(cluster, request);
      if (reply.status() != HttpStatus.OK) {
        log.warn("Refused audit events of {}: {}", cluster, reply.text());
      }
      return reply;
    } catch (Problem | IOException | InterruptedException e) {
      log.warn("Could not record audit events: {}", e.getMessage());
      return new Reply(HttpStatus.SERVICE_UNAVAILABLE, "Try again. Grantline's log has the cause.");
    }
  }

  private Reply record(String cluster, Context request) throws IOException, InterruptedException {
    ActorWriter actors = writer;
    if (actors == null) {
      return new Reply(HttpStatus.SERVICE_UNAVAILABLE, "Grantline is starting. Try again.");
    }
    if (request.req().getContentLengthLong() > MOST_BYTES) {
      return TOO_LARGE;
    }
    CountingInputStream body =
        new CountingInputStream(ByteStreams.limit(request.req().getInputStream(), MOST_BYTES + 1));
    AuditReader reader = new AuditReader(cluster);
    try {
      reader.readBatch(body);
    } catch (Problem e) {
      if (body.getCount() <= MOST_BYTES) {
        return new Reply(HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
      }
    }
    if (body.getCount() > MOST_BYTES) {
      return TOO_LARGE;
    }
    reader.warnings().forEach(warning -> log.warn("Audit events of {}: {}", cluster, warning));
    actors.write(reader.records());
    return new Reply(HttpStatus.OK, "ok");
  }

  /** Over plain HTTP an API server sends no token, but does send a password that is in the URL. */
  private static String token(Context request) {
    Matcher bearer = BEARER.matcher(String.valueOf(request.header(Header.AUTHORIZATION)));
    if (bearer.matches()) {
      return bearer.group(1);
    }
    var basic = request.basicAuthCredentials();
    return basic == null ? "" : basic.getPassword();
  }

  @Override
  public void close() {
    ActorWriter actors = writer;
    writer = null;
    if (actors != null) {
      actors.close();
    }
  }
}
