package dev.grantline.rules.internal;

import dev.grantline.rules.Link;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the references that an object makes by name and that may cross namespaces. */
public final class NamedReference {
  private NamedReference() {}

  /**
   * The one that a {@link Rule} judges. Empty if no rule starts from the object's kind, and for a
   * Profile, which selects by labels.
   */
  public static Optional<Link> of(ObjectState object) {
    return Rule.of(object.getId())
        .filter(rule -> rule != Rule.PROFILE_TO_TARGET)
        .map(rule -> Link.of(object, rule.to()));
  }

  /** Those that no rule judges, such as the backends of a route. */
  public static List<Link> withoutRule(ObjectState object) {
    ObjectId from = object.getId();
    Kind ruled = Rule.of(from).map(Rule::to).orElse(null);
    List<Link> links = new ArrayList<>();
    for (Reference reference : object.getReferences()) {
      ObjectId to = reference.getTo();
      if ((ruled == null || !ruled.is(to)) && ApiFamily.relates(from, to)) {
        links.add(Link.between(from, to));
      }
    }
    return links;
  }

  public static List<Link> all(ObjectState object) {
    return Stream.concat(of(object).stream(), withoutRule(object).stream()).toList();
  }
}
