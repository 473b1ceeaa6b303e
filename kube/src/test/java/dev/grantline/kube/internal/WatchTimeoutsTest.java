package dev.grantline.kube.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WatchTimeoutsTest {
  private final WatchTimeouts timeouts = new WatchTimeouts("https://hub.invalid");

  @Test
  void aProxyThatCutsQuietConnectionsHalvesTheTimeoutAtItsSecondCut() {
    breakAt(100, 60);
    assertThat(timeouts.timeout(Kind.RELEASE)).hasMinutes(3);

    breakAt(161, 61);

    assertThat(timeouts.timeout(Kind.RELEASE)).hasSeconds(30);
    assertThat(timeouts.timeout(Kind.REFERENCE_GRANT)).hasSeconds(15);
  }

  @Test
  void aProxyThatDropsQuietConnectionsUnannouncedHalvesItUntilTheyLast() {
    breakAt(200, 184);
    breakAt(385, 184);
    assertThat(timeouts.timeout(Kind.RELEASE)).hasSeconds(92);

    breakAt(482, 96);
    breakAt(579, 96);
    assertThat(timeouts.timeout(Kind.RELEASE)).hasSeconds(48);
  }

  @Test
  void aLimitOfTwentySecondsShortensTheWatchOfGrantsToo() {
    breakAt(100, 20);
    breakAt(121, 20);

    assertThat(timeouts.timeout(Kind.REFERENCE_GRANT)).hasSeconds(10);
  }

  @Test
  void oneOutageThatBreaksManyWatchesChangesNothing() {
    breakAt(100, 60);
    breakAt(100, 60);
    breakAt(101, 61);

    assertThat(timeouts.timeout(Kind.RELEASE)).hasMinutes(3);
  }

  @Test
  void outagesAfterDifferentOrShortSilencesChangeNothing() {
    breakAt(100, 60);
    breakAt(300, 140);
    breakAt(400, 14);
    breakAt(500, 14);

    assertThat(timeouts.timeout(Kind.RELEASE)).hasMinutes(3);
  }

  private void breakAt(long second, long silentSeconds) {
    timeouts.noteBreak(
        Kind.RELEASE, Duration.ofSeconds(second).toNanos(), Duration.ofSeconds(silentSeconds));
  }
}
