package dev.grantline.bridge;

import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Sends one cluster's heartbeats, and says when a head must be committed as well. */
final class ClusterHeartbeats {
  private static final long PERIOD = Duration.ofSeconds(1).toNanos();

  /**
   * Only a transaction shows a bridge that it was fenced. A head also bounds what a reader misses
   * when heartbeats have been compacted away.
   */
  private static final long HEAD_PERIOD = Duration.ofMinutes(1).toNanos();

  private final Function<Heartbeat, CompletableFuture<Void>> sender;
  private final LongSupplier nanoTime;
  private CompletableFuture<Void> lastSent = CompletableFuture.completedFuture(null);
  private @Nullable Long beatAt;
  private long headAt;

  ClusterHeartbeats(Function<Heartbeat, CompletableFuture<Void>> sender, LongSupplier nanoTime) {
    this.sender = sender;
    this.nanoTime = nanoTime;
  }

  /** Beats fall on whole seconds, so that those of all clusters can share a record. */
  long nanosUntilDue() {
    return beatAt == null
        ? 0
        : beatAt - Math.floorMod(beatAt, PERIOD) + PERIOD - nanoTime.getAsLong();
  }

  /** False before the first beat, and after a pause in which another bridge may have taken over. */
  boolean isSteady() {
    return beatAt != null && nanoTime.getAsLong() - beatAt < 2 * PERIOD;
  }

  /** After a heartbeat that failed or is stuck, a commit either works or says what is wrong. */
  boolean isHeadDue() {
    return !isSteady()
        || !lastSent.isDone()
        || lastSent.isCompletedExceptionally()
        || nanoTime.getAsLong() - headAt >= HEAD_PERIOD;
  }

  void noteHeadCommitted() {
    headAt = nanoTime.getAsLong();
  }

  /** The heartbeat is null while the bridge cannot vouch for the cluster. */
  void beat(@Nullable Heartbeat heartbeat) {
    beatAt = nanoTime.getAsLong();
    if (heartbeat != null && lastSent.isDone()) {
      lastSent = sender.apply(heartbeat);
    }
  }

  /** A heartbeat that reached Kafka after the head that starts a gap would renew that head. */
  void awaitSent() throws InterruptedException {
    try {
      lastSent.get();
    } catch (ExecutionException neverSent) {
      // Then it overtakes nothing.
    }
  }
}
