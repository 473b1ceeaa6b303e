package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the gap starts for a bridge that takes over a head from second 1000. */
class ProvenTimeTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "when the quietest watch was last heard, 1000, 40, 960",
    "even if that watch lagged for very long, 1000, 300, 700",
    "no earlier than a silent watch would have been noticed, 500, 10, 816"
  })
  void theGapStarts(String when, long beatAt, long silence, long expected) {
    Heartbeat last = new Heartbeat(1, Instant.ofEpochSecond(beatAt), Duration.ofSeconds(silence));

    Head proven = ProvenTime.ofCheckpoint(head(false), last);

    assertThat(Checkpoints.lastHeard(proven)).isEqualTo(Instant.ofEpochSecond(expected));
  }

  @Test
  void withoutAHeartbeatTheLongestSilenceIsAssumed() {
    assertThat(Checkpoints.lastHeard(ProvenTime.ofCheckpoint(head(false), null)))
        .isEqualTo(Instant.ofEpochSecond(816));
  }

  @Test
  void aSnapshotThatWasCutShortDoesNotMoveItAgain() {
    assertThat(ProvenTime.ofCheckpoint(head(true), null)).isEqualTo(head(true));
  }

  @Test
  void aHeadFromTheLogIsMovedBackUnlessItIsFedFromFiles() {
    Head fileFed = Head.newBuilder(head(true)).setSource(new Source(null)).build();

    assertThat(Checkpoints.lastHeard(ProvenTime.ofRebuilt(head(true))))
        .isEqualTo(Instant.ofEpochSecond(816));
    assertThat(ProvenTime.ofRebuilt(fileFed)).isSameAs(fileFed);
  }

  private static Head head(boolean fullSnapshotDue) {
    Instant time = Instant.ofEpochSecond(1000);
    var grants = new KindCoverage(Kind.REFERENCE_GRANT.qualifiedName(), time, fullSnapshotDue);
    return new Head("hub", 1L, Hashes.NONE, time, 0L, new Source("uid"), false, 1, List.of(grants));
  }
}
