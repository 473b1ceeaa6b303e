package dev.grantline.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReconcileTaskTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final FakePipeline pipeline = new FakePipeline();
  private final FreshnessTracker freshness = pipeline.freshness;
  private final ReconcileTask task =
      new ReconcileTask(new TrackedObject(Kind.RELEASE, "a/app/"), Aspect.STATUS, 0);

  @Test
  void aNewDesireIsDueAtOnce() {
    task.unmet(freshness, 0);

    assertThat(task.isDue(freshness, 0)).isTrue();
    assertThat(task.isRepair()).isFalse();
  }

  @Test
  void aWriteIsNotRepeatedUntilTheWatchShowsItOrMustHaveBroken() {
    task.sent(0);
    task.conflicted(false);
    assertThat(task.isDue(freshness, SECOND)).isFalse();
    assertThat(task.isDue(freshness, 60 * SECOND)).isTrue();

    task.onObjectChanged(0);
    assertThat(task.isDue(freshness, SECOND)).isTrue();
  }

  @Test
  void aConflictThatNoEventOfTheKindFollowsProvesTheWatchSilent() {
    task.sent(0);
    task.conflicted(false);

    assertThat(task.provesWatchSilent(0, 14 * SECOND)).as("too soon").isFalse();
    assertThat(task.provesWatchSilent(SECOND, 15 * SECOND)).as("only behind").isFalse();
    assertThat(task.provesWatchSilent(0, 15 * SECOND)).isTrue();

    task.sent(15 * SECOND);
    task.conflicted(true);
    assertThat(task.provesWatchSilent(0, 60 * SECOND)).as("a creation").isFalse();
  }

  @Test
  void aRepairWaitsForKnowledgeNewerThanTheChange() {
    task.met();
    task.unmet(freshness, 0);
    assertThat(task.isDue(freshness, 3600 * SECOND)).isFalse();

    pipeline.catchUp(1);
    assertThat(task.isDue(freshness, 0)).isTrue();
  }

  @Test
  void repairsBackOffUntilTheDesireChanges() {
    for (int i = 0; i < 4; i++) {
      task.met();
      task.unmet(freshness, 0);
      pipeline.catchUp(1);
    }
    assertThat(task.isDue(freshness, 3 * SECOND)).isFalse();
    assertThat(task.isDue(freshness, 4 * SECOND)).isTrue();

    task.onDesiredChanged(0, false);
    assertThat(task.isDue(freshness, 0)).isTrue();
  }

  @Test
  void aDesireThatChangedDuringAWriteIsNoRepair() {
    task.sent(0);
    task.onDesiredChanged(0, false);
    task.written();

    task.unmet(freshness, 0);

    assertThat(task.isRepair()).isFalse();
  }

  @Test
  void aFailedWriteIsTriedAgainAfterAPause() {
    task.sent(0);
    task.failed(new Problem("no"), 0);

    assertThat(task.isDue(freshness, 0)).isFalse();
    assertThat(task.isDue(freshness, SECOND)).isTrue();
  }
}
