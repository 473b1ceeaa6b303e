package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unit of evaluation: one object, a Profile with a Target, a template with a namespace, or an
 * object with one of the many that it names.
 */
record Subject(String key, ObjectId object, @Nullable ObjectId target) {
  static Subject of(ObjectId object) {
    return new Subject(Keys.of(object), object, null);
  }

  static Subject of(Match match) {
    return new Subject(match.key(), match.profile(), match.target());
  }

  static Subject of(Tenancy tenancy) {
    return new Subject(tenancy.key(), tenancy.templateId(), tenancy.namespaceId());
  }

  static Subject of(Link link) {
    return new Subject(Keys.of(link.from()) + Keys.of(link.to()), link.from(), link.to());
  }

  static Subject parse(String key) {
    List<String> parts = Keys.parts(key);
    return new Subject(
        key, Keys.objectId(parts, 0), parts.size() > 3 ? Keys.objectId(parts, 3) : null);
  }

  boolean isMatch() {
    return target != null && Kind.PROFILE.is(object) && Kind.TARGET.is(target);
  }

  boolean isNamedReference() {
    return target != null && !isMatch() && !Kind.GRANT_TEMPLATE.is(object);
  }

  /** Whether its status depends on counters that other subjects add to. */
  boolean ownsTallies() {
    return target == null
        && (Kind.TARGET.is(object) || Kind.PROFILE.is(object) || Kind.GRANT_TEMPLATE.is(object));
  }
}
