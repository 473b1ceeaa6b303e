package dev.grantline.audit.query;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.schemas.Problem;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The time that a query asks about: one instant, or a range that excludes its end.
 *
 * @param since null for the beginning of the log
 * @param until null for its end
 */
public record Window(
    @Nullable Instant since, @Nullable Instant until, boolean isInstant, Instant now) {
  /** The end of the log, even if the clock that wrote it is ahead of this one. */
  private static final long END = Long.MAX_VALUE - 1;

  /** Null means now. */
  public static Window at(@Nullable Instant time, Instant now) {
    return new Window(time, time, true, now);
  }

  public static Window between(@Nullable Instant since, @Nullable Instant until, Instant now) {
    if (since != null && until != null && until.isBefore(since)) {
      throw new Problem("--until (%s) is before --since (%s). Swap them.".formatted(until, since));
    }
    return new Window(since, until, since != null && since.equals(until), now);
  }

  /** The same, with an open end fixed at an instant, which it includes. */
  public Window endingAt(Instant end) {
    if (until != null) {
      return this;
    }
    return isInstant ? at(end, now) : new Window(since, end.plusMillis(1), false, now);
  }

  /** The time up to which the log must be checked for gaps. */
  public Instant horizon() {
    return requireNonNullElse(until, now);
  }

  /** After every record of the window's last millisecond. */
  public Position end() {
    return new Position(last(), Long.MAX_VALUE - 1);
  }

  long first() {
    return since != null ? since.toEpochMilli() : isInstant ? END : Long.MIN_VALUE;
  }

  long last() {
    return until == null ? END : until.toEpochMilli() - (isInstant ? 0 : 1);
  }

  /** {@link #touches} for a table of spans. */
  WhereClause limit(WhereClause where) {
    return notEndedBefore(where.and("+since <= ?", last()));
  }

  WhereClause notEndedBefore(WhereClause where) {
    return where.and("(+until > ? OR ? AND +since >= ?)", first(), !isInstant, first());
  }

  /** A span within one millisecond holds at no instant, but does count in a range around it. */
  boolean touches(Span span) {
    long began = span.since().millis();
    return began <= last() && (span.until().millis() > first() || (!isInstant && began >= first()));
  }
}
