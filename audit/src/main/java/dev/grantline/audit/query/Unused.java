package dev.grantline.audit.query;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A permission that nothing relies on.
 *
 * @param until always null, since only permissions that last are reported
 * @param lastUsed null if nothing ever has
 * @param sinceNotBefore as in {@link Access}
 * @param verdict {@link #SAFE} to remove, or else NeededLater, Generated, TooYoung or NotWatched
 * @param reason that verdict in a sentence
 */
public record Unused(
    String cluster,
    End from,
    End to,
    Instant since,
    @Nullable Instant until,
    List<String> grants,
    @Nullable Instant lastUsed,
    @Nullable Instant sinceNotBefore,
    @Nullable String verdict,
    @Nullable String reason) {
  public static final String SAFE = "Safe";

  /** One without a verdict. */
  public Unused(
      String cluster,
      End from,
      End to,
      Instant since,
      @Nullable Instant until,
      List<String> grants,
      @Nullable Instant lastUsed) {
    this(cluster, from, to, since, until, grants, lastUsed, null, null, null);
  }
}
