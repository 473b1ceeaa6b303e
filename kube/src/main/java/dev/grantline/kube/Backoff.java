package dev.grantline.kube;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The delay before a retry, which doubles with each failure up to a limit. */
public record Backoff(Duration first, Duration longest) {
  /** No delay at all before the first failure. */
  public Duration after(int failures) {
    return failures <= 0
        ? Duration.ZERO
        : Collections.min(List.of(first.multipliedBy(1L << Math.min(failures - 1, 20)), longest));
  }

  /** The same, or as long as a server asked for if that is longer. */
  public Duration after(int failures, Throwable failure) {
    Duration asked =
        failure instanceof ApiFailure rejection ? rejection.retryAfter() : Duration.ZERO;
    return Collections.max(List.of(after(failures), asked));
  }
}
