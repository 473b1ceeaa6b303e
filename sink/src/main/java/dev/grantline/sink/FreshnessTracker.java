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
 * <p>A caller that needs desired state newer than the present moment takes a ticket. A barrier then
 * notes where the checkpoints end, waits for a heartbeat beyond that offset, and waits for the
 * topology to apply the record that the heartbeat names. Then the ticket has passed.
 */
final class FreshnessTracker {
  /** A topology this far behind the bridge has a backlog, which must not be acted out. */
  private static final Duration TOLERATED_LAG = Duration.ofSeconds(2);

  private record Heartbeat(long sequence, Instant time, long receivedAt) {}

  private final LongSupplier nanoTime;
  private long sequence;
  private Instant time = Instant.EPOCH;
  private boolean known;

  private long barriersWanted;
  private long barriersBegun;
  private long barriersPassed;
  private long barrierOffset;
  private @Nullable Heartbeat barrierHeartbeat;

  private @Nullable Heartbeat latest;
  private @Nullable Heartbeat oldestUnapplied;
  private boolean replaying;
  private boolean lagging;

  FreshnessTracker(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  synchronized long ticket() {
    barriersWanted = barriersBegun + 1;
    return barriersWanted;
  }

  synchronized boolean hasPassed(long ticket) {
    return barriersPassed >= ticket;
  }

  /** If true, the caller must now ask where the checkpoints end, and call {@link #barrierAt}. */
  synchronized boolean beginBarrier() {
    if (barriersBegun > barriersPassed || barriersWanted <= barriersBegun) {
      return false;
    }
    barriersBegun++;
    barrierOffset = Long.MAX_VALUE;
    barrierHeartbeat = null;
    return true;
  }

  synchronized void barrierAt(long offset) {
    barrierOffset = offset;
  }

  synchronized void heard(Head head, long offset) {
    latest = new Heartbeat(head.getSequence(), head.getTime(), nanoTime.getAsLong());
    if (barrierHeartbeat == null && offset >= barrierOffset) {
      barrierHeartbeat = latest;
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
    if (barrierHeartbeat != null && hasApplied(barrierHeartbeat)) {
      barriersPassed = barriersBegun;
    }
    if (latest != null && hasApplied(latest)) {
      oldestUnapplied = null;
      replaying = false;
      lagging = false;
    } else if (oldestUnapplied == null) {
      oldestUnapplied = latest;
    } else if (hasApplied(oldestUnapplied)) {
      replaying = false;
      lagging = isOld(oldestUnapplied);
      oldestUnapplied = latest;
    }
  }

  /** After a restore, sequence numbers can repeat, so the log's times are compared too. */
  private boolean hasApplied(Heartbeat beat) {
    return known && sequence >= beat.sequence() && !time.isBefore(beat.time());
  }

  private boolean isOld(Heartbeat beat) {
    return nanoTime.getAsLong() - beat.receivedAt() > TOLERATED_LAG.toNanos();
  }

  /** Whether desired state may be acted on as it stands. */
  synchronized boolean isCurrent() {
    return isCurrentOrLagging() && !lagging && (oldestUnapplied == null || !isOld(oldestUnapplied));
  }

  /** False before the first barrier, for an unknown cluster, and while history is replayed. */
  synchronized boolean isCurrentOrLagging() {
    return barriersPassed > 0 && known && !replaying;
  }

  synchronized boolean wasHeardWithin(Duration limit) {
    return latest != null && nanoTime.getAsLong() - latest.receivedAt() < limit.toNanos();
  }
}
