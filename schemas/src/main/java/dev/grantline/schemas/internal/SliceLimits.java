package dev.grantline.schemas.internal;

import java.time.Duration;

/**
 * How much work goes into one Kafka transaction. A slice ends when it reaches any of these, and
 * where it ends changes no result.
 */
public final class SliceLimits {
  /** Far below the transaction timeout, and short enough for other clusters to wait out. */
  public static final Duration TIME = Duration.ofMillis(250);

  /** A broker that takes 1 MB a second still commits this within the timeout. */
  public static final int BYTES = 4 << 20;

  /** Records for a writer of the log, and steps for the topology. Only fault tests lower it. */
  public static final int STEPS = Integer.getInteger("grantline.slice.steps", Integer.MAX_VALUE);

  private SliceLimits() {}
}
