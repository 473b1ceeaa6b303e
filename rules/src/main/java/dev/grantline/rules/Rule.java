package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * The references that are judged together with the object that makes them, as its status needs. Any
 * other reference in an {@link dev.grantline.schemas.internal.ApiFamily} is judged by itself.
 */
public enum Rule {
  RELEASE_TO_COMPONENT_VERSION(Kind.RELEASE, Kind.COMPONENT_VERSION),
  TARGET_TO_REGISTRY(Kind.TARGET, Kind.REGISTRY),
  /** By selector, so a Profile has one such reference per Target that it matches. */
  PROFILE_TO_TARGET(Kind.PROFILE, Kind.TARGET),
  RELEASE_BINDING_TO_TARGET(Kind.RELEASE_BINDING, Kind.TARGET),
  REGISTRY_BINDING_TO_TARGET(Kind.REGISTRY_BINDING, Kind.TARGET),
  RENDER_ARTIFACT_TO_REGISTRY(Kind.RENDER_ARTIFACT, Kind.REGISTRY);

  /** Raise this when the same log would give other results. Bridges then send full snapshots. */
  public static final int VERSION = 1;

  private static final List<Rule> ALL = List.of(values());

  private final Kind from;
  private final Kind to;

  Rule(Kind from, Kind to) {
    this.from = from;
    this.to = to;
  }

  /** The rule for a referrer, if its kind has one. */
  public static Optional<Rule> of(ObjectId referrer) {
    for (Rule rule : ALL) {
      if (rule.from.is(referrer)) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }

  public Kind from() {
    return from;
  }

  public Kind to() {
    return to;
  }
}
