package dev.grantline.audit.query;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time during which one object was permitted to refer to another. If the ends have no names, it
 * is a permission.
 *
 * @param until null if it lasts
 * @param grants those that covered it during the time asked about
 * @param templates the GrantTemplates behind those grants
 * @param sinceNotBefore null if its start was watched. Otherwise it began after this, and no later
 *     than {@code since}
 * @param untilNotBefore the same for its end
 * @param expires for a permission whose grants all expire, when the last of them does
 */
public record Access(
    String cluster,
    End from,
    End to,
    Instant since,
    @Nullable Instant until,
    List<String> grants,
    List<String> templates,
    @Nullable Instant sinceNotBefore,
    @Nullable Instant untilNotBefore,
    @Nullable Instant expires) {
  /** One that does not expire. */
  public Access(
      String cluster,
      End from,
      End to,
      Instant since,
      @Nullable Instant until,
      List<String> grants,
      List<String> templates,
      @Nullable Instant sinceNotBefore,
      @Nullable Instant untilNotBefore) {
    this(cluster, from, to, since, until, grants, templates, sinceNotBefore, untilNotBefore, null);
  }

  /** One whose start and end were both watched. */
  public Access(
      String cluster,
      End from,
      End to,
      Instant since,
      @Nullable Instant until,
      List<String> grants,
      List<String> templates) {
    this(cluster, from, to, since, until, grants, templates, null, null);
  }

  Access expiringAt(@Nullable Instant time) {
    return new Access(
        cluster, from, to, since, until, grants, templates, sinceNotBefore, untilNotBefore, time);
  }
}
