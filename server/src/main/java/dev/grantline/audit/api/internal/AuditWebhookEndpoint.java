package dev.grantline.audit.api.internal;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ActorRecord;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Receives Kubernetes audit events from API servers. Each cluster has a token of its own for this,
 * so the API's sign-in plays no part.
 */
public final class AuditWebhookEndpoint {
  /** A cluster's name may hold slashes, and an API server sends them unescaped. */
  private static final String ROUTE = "/webhooks/audit/<cluster>";

  private static final int MAX_MIB = 32;
  private static final long MAX_BYTES = (long) MAX_MIB << 20;
  private static final Logger logger = LoggerFactory.getLogger(AuditWebhookEndpoint.class);

  /** The changes to grants that one request holds. */
  public record Batch(List<ActorRecord> records, List<String> warnings) {}

  /** Returns once the records are stored. */
  public interface RecordWriter {
    void write(List<ActorRecord> records) throws InterruptedException;
  }

  private record Reply(HttpStatus status, String text) {}

  private static final Reply TOO_LARGE =
      new Reply(
          HttpStatus.CONTENT_TOO_LARGE,
          "A batch may take %d MiB. Lower --audit-webhook-batch-max-size.".formatted(MAX_MIB));

  private final BiPredicate<String, String> isTokenOfCluster;
  private final BiFunction<String, InputStream, Batch> parser;
  private volatile @Nullable RecordWriter writer;

  /** Both functions take the cluster's name first. The parser throws a Problem for a bad body. */
  public AuditWebhookEndpoint(
      BiPredicate<String, String> isTokenOfCluster, BiFunction<String, InputStream, Batch> parser) {
    this.isTokenOfCluster = isTokenOfCluster;
    this.parser = parser;
  }

  void addTo(RoutesConfig routes) {
    routes.post(ROUTE, request -> request.future(() -> answer(request)));
  }

  /** Until this is called, and again after {@link #pause}, API servers are told to try again. */
  public void writeTo(RecordWriter to) {
    writer = to;
  }

  public void pause() {
    writer = null;
  }

  /** Runs off the server's own threads, so that waiting for Kafka never holds up a probe. */
  private CompletableFuture<Void> answer(Context request) {
    return CompletableFuture.supplyAsync(() -> receive(request), Threads.SHARED)
        .thenAccept(reply -> request.status(reply.status()).result(reply.text() + "\n"));
  }

  private Reply receive(Context request) {
    String cluster = request.pathParam("cluster");
    try {
      if (!isTokenOfCluster.test(cluster, token(request))) {
        request.header(Header.WWW_AUTHENTICATE, "Bearer");
        return new Reply(
            HttpStatus.UNAUTHORIZED,
            "This needs the cluster's token from --audit-tokens. An API server sends a kubeconfig's token only over https.");
      }
      Reply reply = record(cluster, request);
      if (reply.status() != HttpStatus.OK) {
        logger.warn("Refused audit events of {}: {}", cluster, reply.text());
      }
      return reply;
    } catch (Problem | IOException | InterruptedException e) {
      logger.warn("Could not record audit events: {}", e.getMessage());
      return new Reply(HttpStatus.SERVICE_UNAVAILABLE, "Try again. Grantline's log has the cause.");
    }
  }

  private Reply record(String cluster, Context request) throws IOException, InterruptedException {
    RecordWriter actors = writer;
    if (actors == null) {
      return new Reply(HttpStatus.SERVICE_UNAVAILABLE, "Grantline is starting. Try again.");
    }
    if (request.req().getContentLengthLong() > MAX_BYTES) {
      return TOO_LARGE;
    }
    CountingInputStream body =
        new CountingInputStream(ByteStreams.limit(request.req().getInputStream(), MAX_BYTES + 1));
    Batch batch;
    try {
      batch = parser.apply(cluster, body);
    } catch (Problem e) {
      Reply malformed = new Reply(HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
      return body.getCount() > MAX_BYTES ? TOO_LARGE : malformed;
    }
    if (body.getCount() > MAX_BYTES) {
      return TOO_LARGE;
    }
    batch.warnings().forEach(warning -> logger.warn("Audit events of {}: {}", cluster, warning));
    actors.write(batch.records());
    return new Reply(HttpStatus.OK, "ok");
  }

  /** Over plain HTTP an API server sends no token, but does send a password that is in the URL. */
  private static String token(Context request) {
    return BearerToken.of(request)
        .or(() -> Optional.ofNullable(request.basicAuthCredentials()).map(it -> it.getPassword()))
        .orElse("");
  }
}
