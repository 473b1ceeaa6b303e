package dev.grantline.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class FreshnessTrackerTest {
  private final FakePipeline pipeline = new FakePipeline();
  private final FreshnessTracker freshness = pipeline.freshness;
  private final long ticket = freshness.ticket();

  @Test
  void aTicketPassesOnceTheTopologyHasAppliedALaterHeartbeat() {
    pipeline.raiseBarrier();
    pipeline.applied(4);
    pipeline.beat(5);
    assertThat(freshness.hasPassed(ticket)).isFalse();
    assertThat(freshness.isCurrent()).isFalse();

    pipeline.applied(5);
    assertThat(freshness.hasPassed(ticket)).isTrue();
    assertThat(freshness.isCurrent()).isTrue();
  }

  @Test
  void aHeartbeatWrittenBeforeTheBarrierProvesNothing() {
    freshness.beginBarrier();
    freshness.barrierAt(1);

    pipeline.applied(5);
    pipeline.beat(5);
    assertThat(freshness.hasPassed(ticket)).isFalse();

    pipeline.beat(5);
    assertThat(freshness.hasPassed(ticket)).isTrue();
  }

  @Test
  void aTicketTakenDuringABarrierWaitsForTheNext() {
    pipeline.raiseBarrier();
    long later = freshness.ticket();

    pipeline.catchUp(5);
    assertThat(freshness.hasPassed(later)).isFalse();

    pipeline.catchUp(5);
    assertThat(freshness.hasPassed(later)).isTrue();
  }

  @Test
  void aSequenceNumberFromBeforeARestoreProvesNothing() {
    pipeline.raiseBarrier();
    pipeline.applied(9);

    freshness.heard(FakePipeline.head(5, Instant.ofEpochSecond(100)), 0);

    assertThat(freshness.hasPassed(ticket)).isFalse();
  }

  @Test
  void nothingIsCurrentWhileTheClusterIsUnknown() {
    pipeline.catchUp(5);

    pipeline.progress(6, false);

    assertThat(freshness.isCurrent()).isFalse();
  }

  @Test
  void aBacklogIsNotActedOut() {
    pipeline.catchUp(5);
    pipeline.beat(10);
    assertThat(freshness.isCurrent()).isTrue();

    pipeline.pass(Duration.ofSeconds(3));
    pipeline.beat(20);
    assertThat(freshness.isCurrent()).isFalse();
    pipeline.applied(10);
    assertThat(freshness.isCurrent()).isFalse();
    assertThat(freshness.isCurrentOrLagging()).isTrue();

    pipeline.applied(20);
    assertThat(freshness.isCurrent()).isTrue();
  }

  @Test
  void aReplayFromTheBeginningIsNotActedOut() {
    pipeline.catchUp(5);

    pipeline.applied(2);
    assertThat(freshness.isCurrent()).isFalse();
    assertThat(freshness.isCurrentOrLagging()).isFalse();

    pipeline.applied(5);
    assertThat(freshness.isCurrent()).isTrue();
  }
}
