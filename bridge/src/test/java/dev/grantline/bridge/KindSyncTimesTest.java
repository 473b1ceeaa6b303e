package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class KindSyncTimesTest {
  private static final List<Kind> GRANTS = List.of(Kind.REFERENCE_GRANT);
  private static final List<Kind> TASKS = List.of(Kind.RENDER_TASK);
  private static final Instant EARLY = Instant.ofEpochSecond(10);
  private static final Instant LATE = Instant.ofEpochSecond(20);

  private final KindSyncTimes sync = new KindSyncTimes(List.of());

  @Test
  void aKindsFirstSnapshotIsFullAndFollowsNoGap() {
    sync.inSync(GRANTS, EARLY);

    assertThat(sync.needsFullSnapshot(TASKS)).isTrue();
    assertThat(sync.gapSince(TASKS)).isNull();
    assertThat(sync.needsFullSnapshot(GRANTS)).isFalse();
  }

  @Test
  void aSilentWatchTakesBackTheHeartbeatsOfItsKindsAlone() {
    sync.inSync(Kind.SOLAR, LATE);

    sync.startGap(GRANTS, EARLY);

    assertThat(sync.gapSince(Kind.ESSENTIAL)).isEqualTo(EARLY);
    assertThat(sync.gapSince(TASKS)).isEqualTo(LATE);
  }

  @Test
  void distrustOutlivesARestartAndEndsWithASnapshot() {
    sync.inSync(Kind.SOLAR, EARLY);
    sync.markFullSnapshotDue();

    KindSyncTimes restarted = new KindSyncTimes(sync.toList());
    restarted.inSync(GRANTS, LATE);

    assertThat(restarted.needsFullSnapshot(GRANTS)).isFalse();
    assertThat(restarted.needsFullSnapshot(TASKS)).isTrue();
  }
}
