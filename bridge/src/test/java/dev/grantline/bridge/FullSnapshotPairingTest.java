package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullSnapshotPairingTest {
  private final FullSnapshotPairing pairing = new FullSnapshotPairing(ApiFamily.ALL);
  private final KindSyncTimes sync = new KindSyncTimes(List.of());

  @Test
  void aFirstStartTakesOneSnapshotOfEach() {
    assertThat(snapshot(ApiFamily.SOLAR)).isEmpty();
    assertThat(snapshot(ApiFamily.GATEWAY)).isEmpty();
  }

  @Test
  void aFamilyThatIsSwitchedOnBringsOneFullSnapshotOfTheOtherAndNoMore() {
    sync.inSync(Kind.ESSENTIAL, Instant.EPOCH);

    assertThat(snapshot(ApiFamily.SOLAR)).isEmpty();
    assertThat(snapshot(ApiFamily.GATEWAY)).containsExactly(ApiFamily.SOLAR);

    pairing.start();
    assertThat(sync.needsFullSnapshot(Kind.ESSENTIAL)).isTrue();
    assertThat(snapshot(ApiFamily.GATEWAY)).isEmpty();
    assertThat(snapshot(ApiFamily.SOLAR)).isEmpty();
  }

  private List<ApiFamily> snapshot(ApiFamily family) {
    List<ApiFamily> due = pairing.before(family, sync);
    sync.inSync(family.essential(), Instant.EPOCH);
    return due;
  }
}
