package dev.grantline.kube;

import static dev.grantline.kube.LoopbackServer.answer;
import static dev.grantline.kube.LoopbackServer.write;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import dev.grantline.kube.WatchRequestTimer.Timing;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Lists, watches and writes against a server that plays a script. */
class WatchesTest implements Watches.Listener {
  private static final String DEEP = "[".repeat(10_000) + "]".repeat(10_000);
  private static final String EMPTY = "{'items': null, 'metadata': {'resourceVersion': '1'}}";

  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private LoopbackServer server;
  private Api api;

  @BeforeEach
  void start() throws IOException {
    server = new LoopbackServer();
    api = server.connect();
  }

  @AfterEach
  void stop() {
    api.close();
    server.close();
  }

  @Test
  void anEventOfAnyDepthSizeAndEncodingIsReadWithoutItsOtherFields() throws InterruptedException {
    String junk = "{'\\ud800\u00ff': %s, 'text': '%s'}".formatted(DEEP, "\\u003c".repeat(3 << 20));
    server.serve(
        call ->
            answer(
                call, 200, isWatch(call) ? event("ADDED", junk) + event("DELETED", "1") : EMPTY));

    try (Watches watches = open(Kind.NAMESPACE)) {
      watches.release();

      assertThat(next()).isEqualTo("{'metadata':{'name':'x','resourceVersion':'2'},'spec':{}}");
      assertThat(next()).startsWith("deleted");
      assertThat(next()).isEqualTo("The API server closed the watch of namespaces.");
    }
  }

  @Test
  void anErrorEventIsABreak() throws InterruptedException {
    String error = "{'type': 'ERROR', 'object': {'status': 'Failure', 'message': 'too old'}}\n";
    server.serve(call -> answer(call, 200, isWatch(call) ? event("BOOKMARK", "1") + error : EMPTY));

    try (Watches watches = open(Kind.NAMESPACE)) {
      watches.release();

      assertThat(next()).isEqualTo("The API server ended the watch of namespaces: too old.");
    }
  }

  @Test
  void aWatchBeginsAfterTheFirstPageAndItsEventsWaitForTheRelease() throws InterruptedException {
    List<String> calls = new ArrayList<>();
    server.serve(
        call -> {
          boolean first = calls.isEmpty();
          calls.add(isWatch(call) ? "watch" : "page");
          String page = first ? EMPTY.replace("}}", ", 'continue': 'c'}}") : EMPTY;
          answer(call, 200, isWatch(call) ? event("ADDED", "1") : page);
        });

    try (Watches watches = open(Kind.NAMESPACE, Kind.ROLE_BINDING)) {
      assertThat(calls).containsExactly("page", "watch", "page", "page", "watch");
      assertThat(heard).isEmpty();

      watches.release();
      assertThat(next()).contains("'name':'x'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"caught up", "broke"})
  void heldEventsComeBackWholeAndInOrderAndOnlyUnbrokenWatchesCatchUp(String end)
      throws InterruptedException {
    WatchEventBuffer held =
        new WatchEventBuffer(
            new Watches.Listener() {
              @Override
              public void changed(Kind kind, JsonNode object, boolean deleted) {
                heard.add(kind + " " + deleted + object.path("text").asString().replace("x", ""));
              }

              @Override
              public void caughtUp() {
                heard.add("caught up");
              }

              @Override
              public void broke(Problem why, Duration gap) {
                heard.add(why.getMessage());
              }
            });
    for (int i = 0; i < 9; i++) {
      String text = "x".repeat(300_000) + "\u20ac" + i;
      held.changed(Kind.RELEASE, Api.JSON.createObjectNode().put("text", text), i == 4);
    }
    if (end.equals("broke")) {
      held.broke(new Problem("broke"), Duration.ZERO);
    }

    held.release();

    for (int i = 0; i < 9; i++) {
      assertThat(next()).isEqualTo(Kind.RELEASE + " " + (i == 4) + "\u20ac" + i);
    }
    assertThat(next()).isEqualTo(end);
  }

  @Test
  void aRequestIsSilentOnlyWhenItIsOverdueAndNothingArrives() {
    AtomicLong seconds = new AtomicLong();
    WatchRequestTimer timer =
        new WatchRequestTimer(
            new Timing(
                Duration.ofSeconds(8),
                Duration.ofSeconds(4),
                () -> SECONDS.toNanos(seconds.get())));
    seconds.set(11);
    assertThat(timer.nanosLeft()).isPositive();

    timer.busy();
    seconds.set(60);
    assertThat(timer.nanosLeft()).isPositive();
    assertThat(timer.sentBy()).isEqualTo(SECONDS.toNanos(12));

    timer.idle();
    seconds.set(63);
    assertThat(timer.nanosLeft()).isPositive();
    seconds.set(64);
    assertThat(timer.nanosLeft()).isZero();
  }

  @Test
  void anItemIsPassedOnBeforeItsPageHasEnded() throws InterruptedException {
    CountDownLatch passedOn = new CountDownLatch(1);
    server.serve(
        call -> {
          call.sendResponseHeaders(200, 0);
          write(call, "{'items': [{'a': 1, 'b': %s},".formatted(DEEP));
          Uninterruptibles.awaitUninterruptibly(passedOn);
          write(call, "{'a': 2}], 'metadata': {'resourceVersion': '7'}}");
          call.close();
        });
    List<JsonNode> items = new ArrayList<>();

    String version =
        api.list(
            "/things",
            JsonProjection.fields("a"),
            item -> {
              items.add(item);
              passedOn.countDown();
            });

    assertThat(version).isEqualTo("7");
    assertThat(items).containsExactly(Json.of("{a: 1}"), Json.of("{a: 2}"));
  }

  @Test
  void aPageThatIsCutShortIsNoList() {
    server.serve(call -> answer(call, 200, "{'metadata': {'resourceVersion': '7'}, 'items': [{}"));

    assertThatThrownBy(() -> api.list("/things", item -> {})).isInstanceOf(Problem.class);
  }

  @Test
  void aPageThatTakesTheServerTooLongIsAskedForInSmallerOnes() throws InterruptedException {
    server.serve(
        call ->
            answer(call, call.getRequestURI().getQuery().equals("limit=20") ? 200 : 504, EMPTY));

    assertThat(api.list("/things", item -> {})).isEqualTo("1");
  }

  @Test
  void theNextListAsksForSmallPagesOnlyWhereOneWasCutShort() throws InterruptedException {
    List<String> queries = new ArrayList<>();
    String more = EMPTY.replace("}}", ", 'continue': 'c'}}");
    server.serve(
        call -> {
          queries.add(call.getRequestURI().getQuery());
          int calls = queries.size();
          answer(call, 200, calls == 1 ? "{'items': [{}" : calls <= 26 ? more : EMPTY);
        });
    assertThatThrownBy(() -> api.list("/heavy", item -> {})).isInstanceOf(Problem.class);
    api.close();
    api = server.connect();

    assertThat(api.list("/heavy", item -> {})).isEqualTo("1");

    assertThat(queries.subList(1, 26)).allMatch(query -> query.startsWith("limit=20"));
    assertThat(queries).hasSize(27).endsWith("limit=500&continue=c");
  }

  @Test
  void theAnswerToAWriteMayBeOfAnyDepth() throws InterruptedException {
    String rejection = "{'details': %s, 'message': 'bad %s'}".formatted(DEEP, "x".repeat(1 << 20));
    server.serve(
        call -> answer(call, call.getRequestMethod().equals("PUT") ? 200 : 422, rejection));

    assertThat(api.sendAndMeasure("PUT", "/x", Json.of("{}"))).isEqualTo(rejection.length());
    assertThatThrownBy(() -> api.send("POST", "/x", Json.of("{}")))
        .hasMessageContaining("answered 422 to POST /x: bad xx")
        .satisfies(failure -> assertThat(failure.getMessage()).hasSizeLessThan(2000));
  }

  @Override
  public void changed(Kind kind, JsonNode object, boolean deleted) {
    heard.add((deleted ? "deleted " : "") + object.toString().replace('"', '\''));
  }

  @Override
  public void broke(Problem why, Duration gap) {
    heard.add(why.getMessage());
  }

  private Watches open(Kind... kinds) throws InterruptedException {
    return Watches.open(api, List.of(kinds), (kind, listed) -> {}, this);
  }

  private String next() throws InterruptedException {
    return heard.poll(60, SECONDS);
  }

  private static boolean isWatch(HttpExchange call) {
    return call.getRequestURI().getQuery().contains("watch=true");
  }

  private static String event(String type, String values) {
    return "{'type': '%s', 'object': {'metadata': {'name': 'x', 'resourceVersion': '2'}, 'spec': {'values': %s}}}\n"
        .formatted(type, values);
  }
}
