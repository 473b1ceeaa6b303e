package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grantline.kube.WatchRequestTimer.Timing;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/**
 * Watches one kind until the first sign that an event may have been missed, which is a break.
 * fabric8's watches are not used because they reconnect unreported, so a gap would go unrecorded.
 * Its informers also relist, which merges a deletion with a re-creation.
 *
 * <p>A dead connection looks like a quiet one. So the server is asked to end each request after a
 * set time, and a request that ends early, or not at all, is a break.
 */
final class Watch implements AutoCloseable {
  private final Timing timing;
  private final Api api;
  private final Kind kind;
  private final String collection;
  private final Watches.Listener listener;
  private final CompletableFuture<Void> established = new CompletableFuture<>();
  private final JsonProjection eventShape;
  private volatile String version;
  private volatile long heardAt;

  /** When the last event came, or the last request began that ended on time. */
  private volatile long caughtUpAt;

  private volatile @Nullable AsyncBody body;
  private volatile boolean closed;

  Watch(
      Api api,
      Kind kind,
      String collection,
      JsonProjection.Fields object,
      String version,
      Watches.Listener listener,
      Timing timing) {
    this.timing = timing;
    this.heardAt = timing.now();
    this.caughtUpAt = heardAt;
    this.api = api;
    this.kind = kind;
    this.collection = collection;
    this.version = version;
    this.listener = listener;
    // The object of an ERROR event is a Status.
    this.eventShape =
        JsonProjection.fields("type").with("object", object.with("message", JsonProjection.SCALAR));
  }

  /** Returns once the server has accepted the watch. */
  void open() throws InterruptedException {
    sendRequest();
    try {
      established.get();
    } catch (ExecutionException e) {
      throw (Problem) requireNonNull(e.getCause());
    }
  }

  /** The time since the last event, or since the last request that ended on time. */
  Duration silence() {
    return Duration.ofNanos(timing.now() - heardAt);
  }

  private void sendRequest() {
    WatchRequestTimer timer = new WatchRequestTimer(timing);
    LineSplitter lines = new LineSplitter(line -> deliver(line, timer));
    String query =
        "?watch=true&allowWatchBookmarks=true&timeoutSeconds=%d&resourceVersion=%s"
            .formatted(timing.timeout().toSeconds(), URLEncoder.encode(version, UTF_8));
    AsyncBody.Consumer<List<ByteBuffer>> receiver =
        (buffers, stream) -> {
          timer.busy();
          buffers.forEach(lines::add);
          timer.idle();
          stream.consume();
        };
    // It is sent inside the chain, so that a request that cannot even be made is a break too.
    CompletableFuture<Void> request =
        CompletableFuture.completedFuture(collection + query)
            .thenCompose(path -> api.stream(path, receiver))
            .thenCompose(this::read);
    failWhenSilent(request, timer);
    var unused =
        request.whenCompleteAsync((done, failure) -> ended(timer, failure), Threads.SHARED);
  }

  private static void failWhenSilent(CompletableFuture<Void> request, WatchRequestTimer timer) {
    long left = timer.nanosLeft();
    if (left <= 0) {
      request.completeExceptionally(new TimeoutException());
    } else if (!request.isDone()) {
      // The timeout of a copy is cancelled when the request ends, so an idle watch wakes no thread.
      var unused =
          request
              .copy()
              .orTimeout(left, TimeUnit.NANOSECONDS)
              .whenComplete((done, failure) -> failWhenSilent(request, timer));
    }
  }

  private CompletableFuture<Void> read(HttpResponse<AsyncBody> response) {
    AsyncBody stream = response.body();
    body = stream;
    if (closed || !response.isSuccessful()) {
      stream.cancel();
      throw ApiFailure.rejected("a watch of " + kind.plural(), response, "");
    }
    established.complete(null);
    stream.consume();
    return stream.done();
  }

  private JsonNode parse(InputStream line) {
    try (JsonParser json = JsonProjection.parser(line)) {
      return json.nextToken() == null ? Api.JSON.missingNode() : eventShape.read(json);
    }
  }

  private void deliver(InputStream line, WatchRequestTimer timer) {
    JsonNode event = parse(line);
    JsonNode object = event.path("object");
    String type = Normaliser.text(event, "type");
    String next = Normaliser.text(object.path("metadata"), "resourceVersion");
    if (type.equals("ERROR") || next.isEmpty()) {
      // After a 410, the previous request may have missed events too, although it ended on time.
      // So the gap starts where that request began.
      heardAt = caughtUpAt;
      throw new Problem(
          "The API server ended the watch of %s: %s."
              .formatted(kind.plural(), Normaliser.clipped(object, "message")));
    }
    if (!closed && !type.equals("BOOKMARK")) {
      listener.changed(kind, object, type.equals("DELETED"));
    }
    version = next;
    heardAt = timer.sentBy();
    caughtUpAt = heardAt;
  }

  private void ended(WatchRequestTimer timer, @Nullable Throwable failure) {
    if (closed) {
      return;
    }
    Duration lasted = timer.lasted();
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause == null && lasted.compareTo(timing.timeout().minusSeconds(1)) >= 0) {
      heardAt = timer.sentBy();
      caughtUpAt = heardAt - Math.min(lasted.toNanos(), heardAt - caughtUpAt);
      sendRequest();
    } else if (cause == null) {
      // A restart or a changed schema ends watches like this, and either may change any object.
      broke(new Problem("The API server closed the watch of %s.".formatted(kind.plural())));
    } else if (cause instanceof TimeoutException) {
      broke(new Problem("The watch of %s went silent.".formatted(kind.plural())));
    } else if (cause instanceof ApiFailure rejection
        && rejection.status() == ApiFailure.TOO_MANY_REQUESTS
        && silence().plus(rejection.retryAfter()).compareTo(timing.grace()) < 0) {
      // Listing everything again is the last thing that a busy server needs.
      CompletableFuture.delayedExecutor(
              rejection.retryAfter().toMillis(), TimeUnit.MILLISECONDS, Threads.SHARED)
          .execute(this::sendRequest);
    } else {
      broke(cause instanceof Problem problem ? problem : api.unanswered(cause));
    }
  }

  private void broke(Problem why) {
    close();
    if (!established.completeExceptionally(why)) {
      api.watchTimeouts().noteBreak(kind, timing.now(), silence());
      listener.broke(why, silence());
    }
  }

  @Override
  public void close() {
    closed = true;
    AsyncBody stream = body;
    if (stream != null) {
      stream.cancel();
    }
  }
}
