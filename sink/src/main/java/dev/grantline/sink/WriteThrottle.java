package dev.grantline.sink;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Finds how many writes an API server takes at a time. Past its capacity more of them only wait in
 * its queue, along with every other client's requests, and that wait shows as latency above the
 * quickest answer.
 */
final class WriteThrottle {
  private static final Duration TOLERATED_WAIT = Duration.ofMillis(50);
  private static final int INITIAL = 8;

  // Per answer. Over a round trip, the limit grows by a quarter or shrinks by half.
  private static final double STEP_UP = 0.25;
  private static final double STEP_DOWN = 0.5;

  private final int cap;
  private final LongSupplier nanoTime;
  private double limit;
  private boolean reached;
  private Duration quickest = Duration.ofDays(1);
  private long pausedUntil;

  WriteThrottle(int cap, LongSupplier nanoTime) {
    this.cap = cap;
    this.nanoTime = nanoTime;
    this.limit = Math.min(INITIAL, cap);
    this.pausedUntil = nanoTime.getAsLong();
  }

  /** Ask only when a write is due. */
  synchronized boolean admits(int inFlight) {
    reached = inFlight + 1 > limit;
    return !reached && nanoTime.getAsLong() - pausedUntil >= 0;
  }

  synchronized void answered(Duration latency) {
    // With one write in flight, a slow answer is the server's own speed and not a queue of ours.
    if (limit < 2 || latency.compareTo(quickest) < 0) {
      quickest = latency;
    }
    if (latency.minus(quickest).compareTo(TOLERATED_WAIT) > 0) {
      limit = Math.max(1, limit - STEP_DOWN);
    } else if (reached) {
      limit = Math.min(cap, limit + STEP_UP);
    }
  }

  /** The server answered 429. Those of one round of writes count once. */
  synchronized void pushedBack(Duration retryAfter) {
    long now = nanoTime.getAsLong();
    if (now - pausedUntil >= 0) {
      limit = Math.max(1, limit / 2);
    }
    if (now + retryAfter.toNanos() - pausedUntil > 0) {
      pausedUntil = now + retryAfter.toNanos();
    }
  }
}
