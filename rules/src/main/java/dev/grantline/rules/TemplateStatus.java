package dev.grantline.rules;

import dev.grantline.rules.internal.HeldSelection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Decides a GrantTemplate's status, from counts of the objects that it generates. */
public final class TemplateStatus {
  private static final Map<String, Tally.Of> COUNTS =
      Map.of(
          "tenants",
          Tally.Of.TENANTS,
          "grants",
          Tally.Of.GRANTS,
          "roleBindings",
          Tally.Of.ROLE_BINDINGS);

  private TemplateStatus() {}

  /** {@code examples} names one of the objects that a counter above zero counts. */
  public static Verdict judge(
      ObjectState template,
      View view,
      ToLongFunction<Tally> counts,
      Function<Tally, ObjectId> examples) {
    if (template.getTerminating()) {
      return new Verdict(null, List.of(), List.of());
    }
    Optional<String> flaw = TemplateFlaws.first(template);
    // An invalid template leaves its objects as they were, and so its counts.
    Map<String, Long> fields = new TreeMap<>();
    if (flaw.isEmpty()) {
      COUNTS.forEach(
          (field, of) -> fields.put(field, counts.applyAsLong(new Tally(of, template.getId()))));
    }
    Condition held = flaw.isPresent() ? Conditions.nothingHeld() : held(template, counts, examples);
    Condition ready =
        flaw.map(Conditions::invalidTemplate)
            .orElseGet(() -> saying(held, ready(template, view, counts, examples)));
    DesiredStatus status =
        new DesiredStatus(
            template.getId(),
            template.getUid(),
            template.getGeneration(),
            List.of(),
            List.of(ready, held),
            null,
            null,
            fields);
    return new Verdict(null, List.of(status), List.of());
  }

  private static Condition held(
      ObjectState template, ToLongFunction<Tally> counts, Function<Tally, ObjectId> examples) {
    if (HeldSelection.of(template).isPresent()) {
      return Conditions.tooManyDropped(
          template, counts.applyAsLong(new Tally(Tally.Of.DROPPED, template.getId())));
    }
    Tally holding = new Tally(Tally.Of.HOLDING, template.getId());
    long tenants = counts.applyAsLong(holding);
    return tenants == 0
        ? Conditions.nothingHeld()
        : Conditions.awaitingReplacement(examples.apply(holding), tenants);
  }

  /** Ready keeps the obstacle as its reason, and adds what is held because of it. */
  private static Condition saying(Condition held, Condition ready) {
    if (Reason.TOO_MANY_TENANTS_DROPPED.is(held.getReason())) {
      return Reason.TOO_MANY_TENANTS_DROPPED.in(Conditions.READY, held.getMessage());
    }
    return held.getStatus()
        ? new Condition(
            Conditions.READY,
            false,
            ready.getReason(),
            ready.getMessage() + ". " + held.getMessage())
        : ready;
  }

  private static Condition ready(
      ObjectState template,
      View view,
      ToLongFunction<Tally> counts,
      Function<Tally, ObjectId> examples) {
    // A shared namespace that does not consent is reported even while there is no tenant.
    for (String namespace : Templates.sharedNamespaces(Templates.spec(template))) {
      if (!Templates.consents(view.object(Kind.NAMESPACE.id("", namespace)))) {
        return Conditions.notConsenting(namespace);
      }
    }
    Tally withheld = new Tally(Tally.Of.WITHHELD, template.getId());
    if (counts.applyAsLong(withheld) > 0) {
      return Conditions.notConsenting(examples.apply(withheld).getNamespace());
    }
    Tally conflicts = new Tally(Tally.Of.CONFLICTS, template.getId());
    if (counts.applyAsLong(conflicts) > 0) {
      return Conditions.conflict(examples.apply(conflicts), counts.applyAsLong(conflicts));
    }
    return Conditions.generated(
        counts.applyAsLong(new Tally(Tally.Of.UNWRITTEN, template.getId())) == 0);
  }
}
