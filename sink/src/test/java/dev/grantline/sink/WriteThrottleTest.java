package dev.grantline.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteThrottleTest {
  private static final Duration QUICK = Duration.ofMillis(5);

  private final AtomicLong now = new AtomicLong();
  private final WriteThrottle throttle = new WriteThrottle(64, now::get);

  @Test
  void risesToItsCapWhileLatencyStaysFlat() {
    saturate(inFlight -> Duration.ofMillis(120));

    assertThat(admitted()).isEqualTo(64);
  }

  @Test
  void settlesWhereItsWritesBeginToQueue() {
    saturate(inFlight -> QUICK.multipliedBy(inFlight));

    // The first round takes 40 ms, and 18 writes take 50 ms more.
    assertThat(admitted()).isBetween(17, 20);
  }

  @Test
  void recoversWhenTheServerHasBecomeSlowerForEveryone() {
    saturate(inFlight -> QUICK);
    saturate(inFlight -> Duration.ofMillis(300));

    assertThat(admitted()).isEqualTo(64);
  }

  @Test
  void singleWritesSayNothingAboutCapacity() {
    for (int n = 0; n < 1000; n++) {
      assertThat(throttle.admits(0)).isTrue();
      throttle.answered(QUICK);
    }

    assertThat(admitted()).isEqualTo(8);
  }

  @Test
  void aRoundOf429sPausesItAndHalvesItOnce() {
    saturate(inFlight -> QUICK);

    IntStream.range(0, 64).forEach(write -> throttle.pushedBack(Duration.ofSeconds(1)));

    assertThat(admitted()).isZero();
    now.addAndGet(Duration.ofSeconds(1).toNanos());
    assertThat(admitted()).isEqualTo(32);
  }

  @Test
  void aShortRetryAfterDoesNotEndALongerOne() {
    throttle.pushedBack(Duration.ofHours(1));
    throttle.pushedBack(Duration.ZERO);

    assertThat(admitted()).isZero();
  }

  @Test
  void aCapOfOneHolds() {
    WriteThrottle single = new WriteThrottle(1, now::get);
    assertThat(single.admits(1)).isFalse();
    IntStream.range(0, 10).forEach(write -> single.answered(QUICK));

    assertThat(single.admits(0)).isTrue();
    assertThat(single.admits(1)).isFalse();
  }

  private void saturate(IntFunction<Duration> latency) {
    for (int n = 0; n < 2000; n++) {
      throttle.answered(latency.apply(admitted()));
    }
  }

  private int admitted() {
    int inFlight = 0;
    while (throttle.admits(inFlight)) {
      inFlight++;
    }
    return inFlight;
  }
}
