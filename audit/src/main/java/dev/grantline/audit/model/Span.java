package dev.grantline.audit.model;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stretch of one cluster's log, from one position up to, and not including, another. */
public record Span(Position since, Position until) {
  public static Span read(Sql.Row row) {
    return new Span(
        new Position(row.number("since"), row.number("since_seq")),
        new Position(row.number("until"), row.number("until_seq")));
  }

  public Instant began() {
    return Instant.ofEpochMilli(since.millis());
  }

  public @Nullable Instant ended() {
    return until.time();
  }

  public boolean contains(Position position) {
    return since.compareTo(position) <= 0 && position.compareTo(until) < 0;
  }

  public Optional<Span> intersect(Span other) {
    Span shared =
        new Span(Comparators.max(since, other.since), Comparators.min(until, other.until));
    return shared.since.compareTo(shared.until) < 0 ? Optional.of(shared) : Optional.empty();
  }

  /** Joins the spans that overlap or meet. */
  public static List<Span> union(Stream<Span> spans) {
    Deque<Span> joined = new ArrayDeque<>();
    for (Span span : spans.sorted(comparing(Span::since)).toList()) {
      Span last = joined.peekLast();
      if (last == null || last.until.compareTo(span.since) < 0) {
        joined.add(span);
      } else if (last.until.compareTo(span.until) < 0) {
        joined.add(new Span(joined.removeLast().since, span.until));
      }
    }
    return List.copyOf(joined);
  }
}
