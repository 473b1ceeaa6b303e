package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/**
 * Follows one kind until the first sign that an event may have been missed. An informer would mend
 * that in silence, and merge a deletion with a re-creation.
 *
 * <p>A dead connection looks like a quiet one. So the server is asked to end each request after a
 * few seconds, and a round that ends early, or not at all, is a break.
 */
final class Watch implements AutoCloseable {
  private static final Duration ROUND = Duration.ofSeconds(8);
  private static final Duration GRACE = Duration.ofSeconds(4);

  private final Api api;
  private final Kind kind;
  private final Watches.Listener listener;
  private final CompletableFuture<Void> established = new CompletableFuture<>();
  private final JsonProjection eventShape;
  private volatile String version;
  private volatile long heardAt = System.nanoTime();

  /** The last event, or the start of the last round that ended in good order. */
  private volatile long caughtUpAt = heardAt;

  private volatile @Nullable AsyncBody body;
  private volatile boolean closed;

  Watch(
      Api api, Kind kind, JsonProjection.Fields object, String version, Watches.Listener listener) {
    this.api = api;
    this.kind = kind;
    this.version = version;
    this.listener = listener;
    // The object of an ERROR event is a Status.
    this.eventShape =
        JsonProjection.fields("type").with("object", object.with("message", JsonProjection.SCALAR));
  }

  /** Returns once the server has accepted the watch. */
  void open() throws InterruptedException {
    round();
    try {
      established.get();
    } catch (ExecutionException e) {
      throw (Problem) requireNonNull(e.getCause());
    }
  }

  /** Since the last event, or the last round that ended in good order. */
  Duration silence() {
    return Duration.ofNanos(System.nanoTime() - heardAt);
  }

  private void round() {
    WatchRequestTimer timer = new WatchRequestTimer(ROUND, GRACE, System::nanoTime);
    LineSplitter lines = new LineSplitter(line -> deliver(line, timer));
    String query =
        "?watch=true&allowWatchBookmarks=true&timeoutSeconds=%d&resourceVersion=%s"
            .formatted(ROUND.toSeconds(), URLEncoder.encode(version, UTF_8));
    CompletableFuture<Void> request =
        // Inside the chain, so that a request that cannot even be made is a break like any other.
        CompletableFuture.completedFuture(Api.path(kind) + query)
            .thenCompose(
                path ->
                    api.stream(
                        path,
                        (buffers, stream) -> {
                          timer.busy();
                          buffers.forEach(lines::add);
                          timer.idle();
                          stream.consume();
                        }))
            .thenCompose(this::read);
    failWhenSilent(request, timer);
    var unused =
        request.whenCompleteAsync((done, failure) -> ended(timer, failure), Threads.SHARED);
  }

  private static void failWhenSilent(CompletableFuture<Void> request, WatchRequestTimer timer) {
    long left = timer.nanosLeft();
    if (left <= 0) {
      request.completeExceptionally(new TimeoutException());
    } else {
      // The timeout of a copy is cancelled when the request ends, so an idle watch wakes no thread.
      var unused =
          request
              .copy()
              .orTimeout(left, TimeUnit.NANOSECONDS)
              .whenComplete(
                  (done, failure) -> {
                    if (!request.isDone()) {
                      failWhenSilent(request, timer);
                    }
                  });
    }
  }

  private CompletableFuture<Void> read(HttpResponse<AsyncBody> response) {
    AsyncBody stream = response.body();
    body = stream;
    if (closed || !response.isSuccessful()) {
      stream.cancel();
      throw ApiFailure.refused("a watch of " + kind.plural(), response, "");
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
      // If the version is gone, the last round ended on time with events still to come.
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
    if (cause == null && lasted.compareTo(ROUND.minusSeconds(1)) >= 0) {
      heardAt = timer.sentBy();
      caughtUpAt = heardAt - Math.min(lasted.toNanos(), heardAt - caughtUpAt);
      round();
    } else if (cause == null) {
      // A restart or a changed schema ends watches like this, and either may change any object.
      broke(new Problem("The API server closed the watch of %s.".formatted(kind.plural())));
    } else if (cause instanceof TimeoutException) {
      broke(new Problem("The watch of %s went silent.".formatted(kind.plural())));
    } else if (cause instanceof ApiFailure refusal
        && refusal.status() == ApiFailure.TOO_MANY_REQUESTS
        && silence().plus(refusal.retryAfter()).compareTo(GRACE) < 0) {
      // Listing everything again is the last thing that a busy server needs.
      CompletableFuture.delayedExecutor(
              refusal.retryAfter().toMillis(), TimeUnit.MILLISECONDS, Threads.SHARED)
          .execute(this::round);
    } else {
      broke(cause instanceof Problem problem ? problem : api.unanswered(cause));
    }
  }

  private void broke(Problem why) {
    close();
    if (!established.completeExceptionally(why)) {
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
