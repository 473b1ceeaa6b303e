package dev.grantline.sink;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Plays the bridge and the topology for a {@link FreshnessTracker}, on a clock that tests move. */
final class FakePipeline {
  private long now;
  private long offset;

  final FreshnessTracker freshness = new FreshnessTracker(() -> now);

  void pass(Duration time) {
    now += time.toNanos();
  }

  /** What the sink's loop does between two polls. */
  void raiseBarrier() {
    if (freshness.beginBarrier()) {
      freshness.barrierAt(offset);
    }
  }

  void beat(long sequence) {
    freshness.heard(head(sequence, Instant.ofEpochSecond(sequence)), offset++);
  }

  void applied(long sequence) {
    progress(sequence, true);
  }

  void progress(long sequence, boolean known) {
    freshness.read(
        new Desired(sequence, Instant.ofEpochSecond(sequence), new Progress(0L, known, false, 0L)));
  }

  /** A whole round trip, which passes every ticket taken before it. */
  void catchUp(long sequence) {
    raiseBarrier();
    beat(sequence);
    applied(sequence);
  }

  static Head head(long sequence, Instant time) {
    return new Head("hub", sequence, Hashes.NONE, time, 0L, null, false, 1, List.of());
  }
}
