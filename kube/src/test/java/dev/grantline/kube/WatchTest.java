package dev.grantline.kube;

import static dev.grantline.kube.LoopbackServer.answer;
import static dev.grantline.kube.LoopbackServer.write;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.grantline.kube.WatchRequestTimer.Timing;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The test holds each watch request open, moves the clock, and then writes to it or ends it. */
class WatchTest implements Watches.Listener {
  private record Rejection(int status, int retryAfterSeconds) {}

  private final AtomicLong seconds = new AtomicLong();
  private final Queue<Rejection> rejections = new ConcurrentLinkedQueue<>();
  private final BlockingQueue<HttpExchange> requests = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private LoopbackServer server;
  private Api api;
  private Watch watch;

  @BeforeEach
  void start() throws IOException {
    server = new LoopbackServer();
    server.serve(this::handle);
    api = server.connect();
    watch = newWatch(Duration.ofSeconds(8), Duration.ofSeconds(4));
  }

  @AfterEach
  void stop() {
    watch.close();
    api.close();
    server.close();
  }

  @Test
  void aRequestThatEndsOnTimeIsResumedFromItsLastEventOrBookmark() throws Exception {
    watch.open();
    HttpExchange first = next(requests);
    write(first, event("ADDED", 2) + event("DELETED", 3) + event("BOOKMARK", 4));
    endAt(8, first);
    HttpExchange second = next(requests);

    assertThat(first.getRequestURI())
        .hasParameter("resourceVersion", "1")
        .hasParameter("timeoutSeconds", "8");
    assertThat(second.getRequestURI()).hasParameter("resourceVersion", "4");
    assertThat(heard).containsExactly("changed 2", "deleted 3");
    assertThat(watch.silence()).isZero();
  }

  @Test
  void aRequestThatEndsEarlyIsABreakSinceTheEndOfThePreviousOne() throws Exception {
    watch.open();
    endAt(8, next(requests));
    endAt(14, next(requests));

    assertThat(next(heard)).isEqualTo("6 s: The API server closed the watch of namespaces.");
  }

  @Test
  void afterA410TheGapStartsWhereThePreviousRequestBegan() throws Exception {
    watch.open();
    endAt(8, next(requests));
    endAt(16, next(requests));
    HttpExchange third = next(requests);
    seconds.set(18);
    write(third, "{'type': 'ERROR', 'object': {'code': 410, 'message': 'too old'}}\n");

    assertThat(next(heard))
        .isEqualTo("10 s: The API server ended the watch of namespaces: too old.");
  }

  @Test
  void aRequestThatNeverEndsIsABreakSinceItWasLastHeard() throws Exception {
    // The clock is read again after the time that is left, so these limits are short.
    watch = newWatch(Duration.ofMillis(10), Duration.ofMillis(10));
    watch.open();
    seconds.set(5);

    assertThat(next(heard)).isEqualTo("5 s: The watch of namespaces went silent.");
  }

  @Test
  void aBusyServerIsAskedAgainWithoutABreak() throws Exception {
    watch.open();
    rejections.add(new Rejection(429, 0));
    endAt(8, next(requests));

    assertThat(next(requests).getRequestURI()).hasParameter("resourceVersion", "1");
    assertThat(rejections).isEmpty();
    assertThat(heard).isEmpty();
  }

  @Test
  void aServerThatAsksForALongerPauseThanTheGraceIsABreak() throws Exception {
    watch.open();
    rejections.add(new Rejection(429, 4));
    endAt(8, next(requests));

    assertThat(next(heard)).startsWith("0 s: The API server answered 429 to a watch of namespaces");
  }

  @Test
  void aWatchThatIsRejectedAtOnceFailsToOpenAndIsNoBreak() {
    rejections.add(new Rejection(403, 0));

    assertThatThrownBy(watch::open).hasMessageContaining("answered 403 to a watch of namespaces");
    assertThat(heard).isEmpty();
  }

  @Override
  public void changed(Kind kind, JsonNode object, boolean deleted) {
    heard.add(
        (deleted ? "deleted " : "changed ") + object.at("/metadata/resourceVersion").asString());
  }

  @Override
  public void broke(Problem why, Duration gap) {
    heard.add(gap.toSeconds() + " s: " + why.getMessage());
  }

  private Watch newWatch(Duration timeout, Duration grace) {
    Timing timing = new Timing(timeout, grace, () -> SECONDS.toNanos(seconds.get()));
    return new Watch(
        api,
        Kind.NAMESPACE,
        Api.path(Kind.NAMESPACE),
        FieldAllowList.widest(Kind.NAMESPACE),
        "1",
        this,
        timing);
  }

  private void handle(HttpExchange call) throws IOException {
    Rejection rejection = rejections.poll();
    if (rejection == null) {
      call.sendResponseHeaders(200, 0);
      call.getResponseBody().flush();
      requests.add(call);
    } else {
      call.getResponseHeaders().add("Retry-After", String.valueOf(rejection.retryAfterSeconds()));
      answer(call, rejection.status(), "{}");
    }
  }

  private void endAt(long second, HttpExchange request) {
    seconds.set(second);
    request.close();
  }

  private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    return requireNonNull(queue.poll(30, SECONDS), "nothing came");
  }

  private static String event(String type, int version) {
    return "{'type': '%s', 'object': {'metadata': {'resourceVersion': '%d'}}}\n"
        .formatted(type, version);
  }
}
