package dev.grantline.audit.query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One bar of the timeline: an equal share of a range of time, and its number of accesses.
 *
 * @param accesses how many held, or may have held, during some of it
 */
public record Period(Instant since, Instant until, long accesses) {
  private static final int PARTS = 120;

  /** An access that a snapshot found may have begun just after the gap before it did. */
  private static final String EARLIEST_START =
      "coalesce((SELECT min(blind_since + 1, time) FROM marker WHERE cluster = access.cluster AND time = since AND seq = since_seq), since)";

  /** A range without a start begins with the log. */
  public static Answer<Period> over(Filter filter, Window window, Queries queries) {
    filter.requireKindOfAnEnd();
    long end = window.horizon().toEpochMilli();
    long wanted = window.since() == null ? beginning(filter, queries) : window.first();
    long start = Math.min(Math.max(0, wanted), end - 1);
    long width = (end - start - 1) / PARTS + 1;
    int parts = (int) ((end - start - 1) / width + 1);

    long[] steps = new long[parts + 1];
    String part = "(min(max(%s, " + start + "), " + (end - 1) + ") - " + start + ") / " + width;
    SnapshotRanges.spansIn(window, queries.where(filter, true))
        .and("NOT denied")
        .list(
            queries.sql(),
            "SELECT %s AS first, %s AS last, count(*) AS count FROM access"
                .formatted(part.formatted(EARLIEST_START), part.formatted("max(since, until - 1)")),
            "GROUP BY 1, 2",
            row -> new long[] {row.number("first"), row.number("last"), row.number("count")})
        .forEach(
            group -> {
              steps[(int) group[0]] += group[2];
              steps[(int) group[1] + 1] -= group[2];
            });

    List<Period> periods = new ArrayList<>();
    long held = 0;
    for (int i = 0; i < parts; i++) {
      held += steps[i];
      periods.add(
          new Period(
              Instant.ofEpochMilli(start + i * width),
              Instant.ofEpochMilli(i == parts - 1 ? end : start + (i + 1) * width),
              held));
    }
    return queries.answer(periods, filter, window, true);
  }

  private static long beginning(Filter filter, Queries queries) {
    String sql = "SELECT time FROM began WHERE cluster = ?";
    return queries.clusters(filter).stream()
        .flatMap(log -> queries.sql().list(row -> row.number("time"), sql, log.name()).stream())
        .min(Comparator.naturalOrder())
        .orElse(Long.MAX_VALUE);
  }
}
