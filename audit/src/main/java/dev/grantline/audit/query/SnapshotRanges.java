package dev.grantline.audit.query;

import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says how early the changes that snapshots found may have happened. Such a change has the time of
 * the snapshot's end marker, and happened after the start of the gap before it. Before a cluster's
 * first snapshot that start is not known, and counts as 1970.
 */
final class SnapshotRanges {
  /** The markers after some time whose gaps reach back to it. It takes that time twice. */
  private static final String REACHING_BACK =
      "FROM marker WHERE time > ? AND blind_since < ? AND NOT retired";

  private record Marker(String cluster, Position at) {}

  private final Sql sql;
  private final Map<Marker, Optional<Instant>> loaded = new HashMap<>();

  SnapshotRanges(Sql sql) {
    this.sql = sql;
  }

  /**
   * The start of the gap in which the changes at a position happened; null if they were watched.
   */
  @Nullable Instant notBefore(String cluster, Position at) {
    return loaded.computeIfAbsent(new Marker(cluster, at), this::load).orElse(null);
  }

  private Optional<Instant> load(Marker marker) {
    return sql.first(
        row -> row.time("start"),
        "SELECT min(blind_since, time) AS start FROM marker WHERE cluster = ? AND time = ? AND seq = ? AND NOT retired",
        marker.cluster(),
        marker.at().millis(),
        marker.at().sequence());
  }

  /** Whether a span held, or may have held, during some of a window. */
  boolean mayTouch(String cluster, Span span, Window window) {
    if (span.since().millis() <= window.last()) {
      return window.touches(span);
    }
    Instant notBefore = notBefore(cluster, span.since());
    return notBefore != null && notBefore.toEpochMilli() < window.last();
  }

  /** {@link #mayTouch} for a table of spans. */
  static WhereClause spansIn(Window window, WhereClause where) {
    return window.notEndedBefore(mayHaveHappened(where, "+since", "+since_seq", window));
  }

  /** Keeps the rows of a table of changes that happened, or may have happened, within a window. */
  WhereClause changesIn(Window window, WhereClause where, String time) {
    long latest =
        sql.first(
                row -> row.number("latest"),
                "SELECT coalesce(max(time), ?) AS latest " + REACHING_BACK,
                window.last(),
                window.last(),
                window.last())
            .orElseThrow();
    // The second condition implies the upper bound, which is there to end the scan of an index.
    where.and(time + " BETWEEN ? AND ?", window.first(), latest);
    return mayHaveHappened(where, "+time", "+seq", window);
  }

  /** Keeps the rows whose position, in two columns, may lie before the end of a window. */
  static WhereClause mayHaveHappened(
      WhereClause where, String time, String sequence, Window window) {
    return where.and(
        "(%1$s <= ? OR (+cluster, %1$s, %2$s) IN (SELECT cluster, time, seq %3$s))"
            .formatted(time, sequence, REACHING_BACK),
        window.last(),
        window.last(),
        window.last());
  }
}
