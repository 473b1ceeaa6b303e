package dev.grantline.bridge;

import dev.grantline.kube.internal.WatchTimeouts;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a head back to the last time that is proven, which is where the next gap starts. A bridge
 * takes its watches for healthy until it finds one silent, and it may have stopped before that.
 */
final class ProvenTime {
  private ProvenTime() {}

  /** For a head that a bridge wrote. Its last heartbeat, if that is known, has the exact time. */
  static Head ofCheckpoint(Head head, @Nullable Heartbeat last) {
    return Checkpoints.isHeartbeat(head) ? movedBack(head, last) : head;
  }

  /** For a head that was derived from the log. A dump has no watches. */
  static Head ofRebuilt(Head head) {
    Source source = head.getSource();
    return source != null && source.getClusterUid() != null ? movedBack(head, null) : head;
  }

  private static Head movedBack(Head head, @Nullable Heartbeat last) {
    KindSyncTimes sync = new KindSyncTimes(head.getCoverage());
    Instant proven = sync.latest().minus(WatchTimeouts.LONGEST_SILENCE);
    // A watch that lags is not silent, and so can be behind by more than the longest silence.
    if (last != null
        && (last.provenUntil().isAfter(proven)
            || last.silence().compareTo(WatchTimeouts.LONGEST_SILENCE) > 0)) {
      proven = last.provenUntil();
    }
    sync.startGap(List.of(Kind.values()), proven);
    return Heartbeat.withCoverage(head, sync.toList());
  }
}
