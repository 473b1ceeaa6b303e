package dev.grantline.audit.query;

import dev.grantline.audit.model.Span;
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
 */
public record Access(
    String cluster,
    End from,
    End to,
    Instant since,
    @Nullable Instant until,
    List<String> grants,
    List<String> templates) {
  static Access during(
      Span span, String cluster, End from, End to, List<String> grants, List<String> templates) {
    return new Access(cluster, from, to, span.began(), span.ended(), grants, templates);
  }
}
