package dev.grantline.rules.internal;

import dev.grantline.rules.Link;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.avro.ObjectState;
import java.util.Optional;

/** Finds the one reference that an object makes by name and that may cross namespaces. */
public final class NamedReference {
  private NamedReference() {}

  /** Empty if no rule starts from the object's kind, and for a Profile, which selects by labels. */
  public static Optional<Link> of(ObjectState object) {
    return Rule.of(object.getId())
        .filter(rule -> rule != Rule.PROFILE_TO_TARGET)
        .map(rule -> Link.of(object, rule.to()));
  }
}
