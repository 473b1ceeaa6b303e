package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;

class ClusterHeartbeatsTest {
  private static final Heartbeat BEAT = new Heartbeat(1, Instant.EPOCH, Duration.ZERO);

  private long millis = 5_300;
  private int sent;
  private CompletableFuture<Void> outcome = CompletableFuture.completedFuture(null);
  private final ClusterHeartbeats heartbeats =
      new ClusterHeartbeats(
          beat -> {
            sent++;
            return outcome;
          },
          () -> Duration.ofMillis(millis).toNanos());

  @Test
  void aQuietClusterBeatsOnWholeSecondsAndCommitsAHeadEachMinute() {
    List<Long> headsAt = new ArrayList<>();
    while (millis < 130_000) {
      if (heartbeats.isHeadDue()) {
        heartbeats.noteHeadCommitted();
        headsAt.add(millis);
      }
      heartbeats.beat(BEAT);
      millis += Duration.ofNanos(heartbeats.nanosUntilDue()).toMillis();
    }

    assertThat(headsAt).containsExactly(5_300L, 66_000L, 126_000L);
    assertThat(sent).isEqualTo(125);
  }

  @Test
  void aBridgeThatWasPausedCommitsAHeadToLearnWhetherItWasFenced() {
    heartbeats.noteHeadCommitted();
    heartbeats.beat(BEAT);

    millis += 2_000;

    assertThat(heartbeats.isHeadDue()).isTrue();
  }

  @Test
  void headsTakeOverWhileAHeartbeatIsStuckAndAfterItFails() {
    outcome = new CompletableFuture<>();
    heartbeats.noteHeadCommitted();
    heartbeats.beat(BEAT);
    heartbeats.beat(BEAT);

    assertThat(sent).isOne();
    assertThat(heartbeats.isHeadDue()).isTrue();

    outcome.completeExceptionally(new KafkaException("away"));
    assertThat(heartbeats.isHeadDue()).isTrue();

    outcome = CompletableFuture.completedFuture(null);
    heartbeats.beat(BEAT);
    assertThat(heartbeats.isHeadDue()).isFalse();
  }
}
