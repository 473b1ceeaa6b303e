package dev.grantline.audit.actors;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of who made a change.
 *
 * @param actor null unless the Kubernetes audit events point to exactly one user
 * @param hint the grant's field manager and listed annotations, which any writer can set
 */
public record Attribution(@Nullable Actor actor, @Nullable String hint) {
  static final Attribution NONE = new Attribution(null, null);

  /** A caller outside the grant's namespace may learn the user, but not the groups or the hint. */
  Attribution forOutsiders() {
    return new Attribution(
        actor == null
            ? null
            : new Actor(actor.user(), List.of(), actor.impersonatedBy(), actor.verb()),
        null);
  }
}
