package dev.grantline.sink;

import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether desired state is recent enough to act on, from offsets and sequence numbers.
 *
 * <p>To learn that it is newer than something just seen, take a ticket. A barrier then notes where
 * the checkpoints end, waits for a heartbeat beyond that, and waits for the topology to apply the
 * record that the heartbeat names.
 */
final class FreshnessTracker {
  /** A topology this far behind the bridge has a backlog, which must not be acted out. */
  private static final Duration TOLERATED_LAG = Duration.ofSeconds(2);

  private record Beat(long sequence, Instant time, long receivedAt) {}

  private final LongSupplier nanoTime;
  private long sequence;
  private Instant time = Instant.EPOCH;
  private boolean known;

  private long wanted;
  private long begun;
  private long passed;
  private long barrierOffset;
  private @Nullable Beat barrierBeat;

  private @Nullable Beat latest;
  private @Nullable Beat chased;
  private boolean replaying;
  private boolean lagging;

  FreshnessTracker(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  synchronized long ticket() {
    wanted = begun + 1;
    return wanted;
  }

  synchronized boolean hasPassed(long ticket) {
    return passed >= ticket;
  }

  /** If true, the caller must now ask where the checkpoints end, and call {@link #barrierAt}. */
  synchronized boolean beginBarrier() {
    if (begun > passed || wanted <= begun) {
      return false;
    }
    begun++;
    barrierOffset = Long.MAX_VALUE;
    barrierBeat = null;
    return true;
  }

  synchronized void barrierAt(long offset) {
    barrierOffset = offset;
  }

  synchronized void heard(Head head, long offset) {
    latest = new Beat(head.getSequence(), head.getTime(), nanoTime.getAsLong());
    if (barrierBeat == null && offset >= barrierOffset) {
      barrierBeat = latest;
    }
    advance();
  }

  synchronized void read(Desired desired) {
    TopologyProgress progress = TopologyProgress.in(desired).orElse(null);
    if (progress != null) {
      replaying |= progress.sequence() < sequence;
      sequence = progress.sequence();
      time = progress.time();
      known = progress.known();
      advance();
    } else if (desired.getSequence() < sequence) {
      // The topology was reset and has begun again.
      replaying = true;
    }
  }

  private void advance() {
    if (barrierBeat != null && hasApplied(barrierBeat)) {
      passed = begun;
    }
    if (latest != null && hasApplied(latest)) {
      chased = null;
      replaying = false;
      lagging = false;
    } else if (chased == null) {
      chased = latest;
    } else if (hasApplied(chased)) {
      replaying = false;
      lagging = isOld(chased);
      chased = latest;
    }
  }

  /** Both times are from the log. They tell apart sequence numbers that a restore used twice. */
  private boolean hasApplied(Beat beat) {
    return known && sequence >= beat.sequence() && !time.isBefore(beat.time());
  }

  private boolean isOld(Beat beat) {
    return nanoTime.getAsLong() - beat.receivedAt() > TOLERATED_LAG.toNanos();
  }

  /** Whether desired state may be acted on as it stands. */
  synchronized boolean isCurrent() {
    return isCurrentOrLagging() && !lagging && (chased == null || !isOld(chased));
  }

  /** False before the first barrier, for an unknown cluster, and while history is replayed. */
  synchronized boolean isCurrentOrLagging() {
    return passed > 0 && known && !replaying;
  }

  synchronized boolean wasHeardWithin(Duration limit) {
    return latest != null && nanoTime.getAsLong() - latest.receivedAt() < limit.toNanos();
  }
}
