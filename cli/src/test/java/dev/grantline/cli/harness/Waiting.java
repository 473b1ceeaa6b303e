package dev.grantline.cli.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** How tests wait. The limit only ends a test that has failed; it measures nothing. */
public final class Waiting {
  public static final Duration LIMIT = Duration.ofSeconds(90);

  private Waiting() {}

  /** Repeats some assertions until they hold. */
  public static void eventually(ThrowingRunnable assertions) {
    waiting().untilAsserted(assertions);
  }

  /** Waits for a moment that soon passes, so it looks often. */
  public static void closely(String what, Callable<Boolean> condition) {
    waiting().alias(what).pollInterval(Duration.ofMillis(15)).until(condition);
  }

  static ConditionFactory waiting() {
    // The broker's threads share this JVM, and their exceptions are not the test's.
    return Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(LIMIT);
  }
}
