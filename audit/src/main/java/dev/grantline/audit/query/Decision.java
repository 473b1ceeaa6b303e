package dev.grantline.audit.query;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.actors.Actor;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The change to a grant that made a reference permitted, or refused.
 *
 * @param changed with {@code cause}, null if no grant has ever had a part in it
 * @param actor null if unknown
 * @param notBefore as in {@link HistoryItem}
 */
public record Decision(
    @Nullable Instant changed,
    @Nullable String cause,
    @Nullable Actor actor,
    @Nullable String hint,
    @Nullable Instant notBefore) {
  /** One that was watched. */
  public Decision(
      @Nullable Instant changed,
      @Nullable String cause,
      @Nullable Actor actor,
      @Nullable String hint) {
    this(changed, cause, actor, hint, null);
  }

  public static final Decision NONE = new Decision(null, null, null, null);

  public static Decision latest(Stream<Decision> decisions) {
    return decisions
        .max(comparing(decision -> requireNonNullElse(decision.changed, Instant.MIN)))
        .orElse(NONE);
  }
}
