package dev.grantline.kube;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells a watch request that has gone silent from one that is only late. One whose events are still
 * arriving, or whose listener is still busy with them, is not silent however long it takes.
 */
final class WatchRequestTimer {
  /** The server is asked to end a request after the timeout, and may be late by the grace. */
  record Timing(Duration timeout, Duration grace, LongSupplier nanoTime) {
    long now() {
      return nanoTime.getAsLong();
    }
  }

  private final Timing timing;
  private final long began;
  private final long due;
  private boolean busy;
  private long idleSince;

  WatchRequestTimer(Timing timing) {
    this.timing = timing;
    this.began = timing.now();
    this.due = began + timing.timeout().plus(timing.grace()).toNanos();
    this.idleSince = began;
  }

  synchronized void busy() {
    busy = true;
  }

  synchronized void idle() {
    busy = false;
    idleSince = timing.now();
  }

  /** How much longer to wait at least. Zero or less means that the request is silent. */
  synchronized long nanosLeft() {
    long now = timing.now();
    return Math.max(due - now, timing.grace().toNanos() - (busy ? 0 : now - idleSince));
  }

  Duration lasted() {
    return Duration.ofNanos(timing.now() - began);
  }

  /** The latest time at which the server can have sent what arrives now. */
  long sentBy() {
    long now = timing.now();
    return now - due < 0 ? now : due;
  }
}
