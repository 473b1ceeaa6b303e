package dev.grantline.audit.api;

import static java.util.stream.Collectors.toSet;

import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one {@link Question} over HTTP. All pages of an answer are about the same time. */
final class QuestionHandler<T> {
  static final int MAX_LIMIT = 10_000;

  /** The parameters that shape a reply, and change no answer. */
  private static final List<String> SHAPE = List.of("limit", "cursor", "format");

  private final Question<T> question;
  private final ApiRequest request;
  private final Terms terms;
  private final Window window;
  private final int questionHash;
  private @Nullable PageCursor cursor;

  private QuestionHandler(Question<T> question, ApiRequest request) {
    this.question = question;
    this.request = request;
    this.questionHash =
        Objects.hash(
            question.name(),
            request.terms().entries().stream()
                .filter(term -> !SHAPE.contains(term.getKey()))
                .map(Object::toString)
                .collect(toSet()));
    String given = request.terms().text("cursor");
    this.cursor = given == null ? null : PageCursor.parse(given, questionHash);
    this.terms =
        cursor == null ? request.terms() : request.termsAt(Instant.ofEpochMilli(cursor.now()));
    this.window = question.window(terms);
  }

  static <T> ApiRoute route(Question<T> question) {
    return new ApiRoute(
        question.name(),
        Stream.of(question.terms(), List.of("zone"), SHAPE).flatMap(List::stream).toList(),
        request -> new QuestionHandler<>(question, request).answer());
  }

  private void answer() throws IOException {
    boolean csv = CsvDownload.isWanted(request);
    boolean whole = csv && terms.text("limit") == null;
    int limit = whole ? MAX_LIMIT : request.limit();

    request.catchUp(Duration.ZERO);
    request.awaitHeartbeats(window.horizon());
    Sight sight = request.sight();
    Answer<T> answer = nextPage(sight, limit);
    if (cursor != null && !whole) {
      request.http().header("Link", "<?%s>; rel=\"next\"".formatted(queryOfNext(cursor)));
    }
    if (!csv) {
      request.json(
          new AnswerPage<>(
              answer.items(),
              answer.gaps(),
              ApiRequest.notes(answer.notes(), sight),
              cursor == null ? null : cursor.text()));
      return;
    }
    request.http().header("Grantline-Gaps", String.valueOf(answer.gaps().size()));
    CsvDownload<T> download =
        new CsvDownload<>(request, question.name(), question.columns(), answer.gaps());
    download.add(answer.items());
    while (whole && cursor != null) {
      download.add(nextPage(sight, limit).items());
    }
  }

  /** Reads from the cursor on, and moves it. It is null after the last page. */
  private Answer<T> nextPage(Sight sight, int limit) {
    PageCursor from = cursor;
    Window asked = from == null ? window : window.endingAt(Instant.ofEpochMilli(from.end()));
    Page page = new Page(limit, from == null ? null : from.after());
    return request.read(
        sight,
        queries -> {
          Answer<T> answer = question.asking().ask(queries, terms, asked, page);
          if (answer.next() == null) {
            cursor = null;
          } else if (from != null) {
            cursor = from.at(answer.next());
          } else {
            long end = queries.endOfLog(terms.now()).toEpochMilli();
            cursor = new PageCursor(questionHash, terms.now().toEpochMilli(), end, answer.next());
          }
          return answer;
        });
  }

  private String queryOfNext(PageCursor next) {
    return ApiClient.query(
        Stream.concat(
            terms.entries().stream().filter(term -> !term.getKey().equals("cursor")),
            Stream.of(Map.entry("cursor", next.text()))));
  }
}
