package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.Json;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.News;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Problem;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Streams changes to access as server-sent events, until the caller leaves or loses its rights. */
final class WatchStreamHandler {
  static final ApiRoute ROUTE =
      new ApiRoute(
          "watch",
          List.of("cluster", "namespace", "kind", "object", "grant", "since", "zone"),
          request -> new WatchStreamHandler(request).stream());

  private static final Duration POLL = Duration.ofMillis(250);

  /** Polls between two empty batches. Sending one reports new gaps and detects a lost caller. */
  private static final int IDLE_POLLS = 4;

  private final ApiRequest request;
  private final News news;

  private WatchStreamHandler(ApiRequest request) {
    Terms terms = request.terms();
    this.request = request;
    this.news = new News(terms.filter(), requireNonNullElse(terms.time("since"), terms.now()));
  }

  private void stream() throws IOException, InterruptedException {
    request.catchUp(Duration.ZERO);
    // The end is read first, so that the caller's rights are checked for every namespace up to it.
    long end = request.endOfHistory();
    Sight sight = request.sight();
    Answer<HistoryItem> batch = next(sight, end);

    request
        .http()
        .contentType("text/event-stream; charset=utf-8")
        .header("X-Accel-Buffering", "no");
    Writer out =
        new BufferedWriter(new OutputStreamWriter(request.http().res().getOutputStream(), UTF_8));
    send(out, "note", ApiRequest.notes(List.of(), sight));
    try {
      while (true) {
        send(out, "change", batch.items());
        send(out, "gap", batch.gaps());
        send(out, "note", batch.notes());
        out.append(":\n\n").flush();
        end = batch.next() == null ? awaitChange(end) : end;
        batch = next(request.sight(), end);
      }
    } catch (Problem e) {
      Problem told = e instanceof Sql.Failure ? BackendFailure.of(e) : e;
      send(out, "error", List.of(Map.of("error", String.valueOf(told.getMessage()))));
      out.flush();
    }
  }

  private Answer<HistoryItem> next(Sight sight, long end) {
    return request.read(sight, queries -> news.next(queries, end));
  }

  private long awaitChange(long told) throws InterruptedException {
    long end = told;
    for (int poll = 0; poll < IDLE_POLLS && end == told; poll++) {
      Thread.sleep(POLL.toMillis());
      request.catchUp(POLL);
      end = request.endOfHistory();
    }
    return end;
  }

  /** JSON has no raw line ends, so no name can start an event of its own. */
  private static void send(Writer out, String event, List<?> items) throws IOException {
    for (Object item : items) {
      out.write("event: " + event + "\ndata: " + Json.MAPPER.writeValueAsString(item) + "\n\n");
    }
  }
}
