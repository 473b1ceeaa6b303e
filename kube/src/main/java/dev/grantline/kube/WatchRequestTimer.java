package dev.grantline.kube;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells a watch request that has gone silent from one that is only late. One whose events are still
 * arriving, or whose listener is still busy with them, is not silent however long it takes.
 */
final class WatchRequestTimer {
  private final Duration grace;
  private final LongSupplier nanoTime;
  private final long began;
  private final long due;
  private boolean busy;
  private long idleSince;

  WatchRequestTimer(Duration round, Duration grace, LongSupplier nanoTime) {
    this.grace = grace;
    this.nanoTime = nanoTime;
    this.began = nanoTime.getAsLong();
    this.due = began + round.plus(grace).toNanos();
    this.idleSince = began;
  }

  synchronized void busy() {
    busy = true;
  }

  synchronized void idle() {
    busy = false;
    idleSince = nanoTime.getAsLong();
  }

  /** How much longer to wait at least. Zero or less means that the request is silent. */
  synchronized long nanosLeft() {
    long now = nanoTime.getAsLong();
    return Math.max(due - now, grace.toNanos() - (busy ? 0 : now - idleSince));
  }

  Duration lasted() {
    return Duration.ofNanos(nanoTime.getAsLong() - began);
  }

  /** The latest time at which the server can have sent what arrives now. */
  long sentBy() {
    long now = nanoTime.getAsLong();
    return now - due < 0 ? now : due;
  }
}
