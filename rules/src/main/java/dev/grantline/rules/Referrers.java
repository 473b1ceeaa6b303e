package dev.grantline.rules;

import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.ReleaseSpec;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Decides the status and the access of each kind of object that refers to another. */
public final class Referrers {
  private Referrers() {}

  /** Null for a kind that no rule starts from. */
  public static @Nullable Verdict judge(
      ObjectState object, View view, ToLongFunction<Tally> counts) {
    Rule rule = Rule.of(object.getId()).orElse(null);
    if (rule == null) {
      return null;
    }
    return switch (rule) {
      case RELEASE_TO_COMPONENT_VERSION -> release(object, view);
      case TARGET_TO_REGISTRY -> target(object, view, counts);
      case PROFILE_TO_TARGET -> profile(object, counts);
      case RELEASE_BINDING_TO_TARGET, REGISTRY_BINDING_TO_TARGET -> binding(object, view);
      case RENDER_ARTIFACT_TO_REGISTRY -> auditedOnly(object, view);
    };
  }

  /** The verdict's crossing alone. A Profile has none, since its references are {@link Matches}. */
  public static @Nullable Crossing crossing(ObjectState object, View view) {
    return NamedReference.of(object)
        .map(link -> Verdict.crossing(object, link, link.isPermitted(view)))
        .orElse(null);
  }

  private static Verdict release(ObjectState release, View view) {
    Resolution version = Resolution.of(release, Kind.COMPONENT_VERSION, view);
    ObjectState found = version.found();
    // The text of an object that could not be understood may have been cut short.
    String uniqueName =
        found == null
                || UnreadableMark.reason(release).or(() -> UnreadableMark.reason(found)).isPresent()
            ? null
            : uniqueName(release, found);
    return new Verdict(
        crossing(release, version),
        status(release, List.of(Conditions.componentVersion(version)), uniqueName, null),
        List.of());
  }

  private static String uniqueName(ObjectState release, ObjectState version) {
    return release.getSpec() instanceof ReleaseSpec spec && !spec.getUniqueName().isEmpty()
        ? spec.getUniqueName()
        : Link.of(version, Kind.COMPONENT).to().getName();
  }

  private static Verdict target(ObjectState target, View view, ToLongFunction<Tally> counts) {
    Resolution registry = Resolution.of(target, Kind.REGISTRY, view);
    Condition rendered =
        Conditions.releasesRendered(
            counts.applyAsLong(new Tally(Tally.Of.BINDINGS, target.getId())),
            counts.applyAsLong(new Tally(Tally.Of.BROKEN, target.getId())));
    return new Verdict(
        crossing(target, registry),
        status(target, List.of(Conditions.registry(registry), rendered), null, null),
        List.of());
  }

  private static Verdict profile(ObjectState profile, ToLongFunction<Tally> counts) {
    long matches = counts.applyAsLong(new Tally(Tally.Of.MATCHES, profile.getId()));
    List<Object> status =
        Selectors.flaw(Matches.selector(profile))
            .map(flaw -> status(profile, List.of(Conditions.invalidSelector(flaw)), null, null))
            .orElseGet(
                () -> status(profile, List.of(Conditions.targetsMatched(matches)), null, matches));
    return new Verdict(null, status, List.of());
  }

  private static Verdict binding(ObjectState binding, View view) {
    Resolution target = Resolution.of(binding, Kind.TARGET, view);
    List<Tally> tallies = new ArrayList<>();
    if (target.permitted() && Kind.RELEASE_BINDING.is(binding.getId())) {
      tallies.add(new Tally(Tally.Of.BINDINGS, target.link().to()));
      ObjectState release = Resolution.of(binding, Kind.RELEASE, view).found();
      if (release == null || Resolution.of(release, Kind.COMPONENT_VERSION, view).found() == null) {
        tallies.add(new Tally(Tally.Of.BROKEN, target.link().to()));
      }
    }
    return new Verdict(
        crossing(binding, target),
        status(binding, List.of(Conditions.target(target)), null, null),
        tallies);
  }

  private static Verdict auditedOnly(ObjectState referrer, View view) {
    return new Verdict(crossing(referrer, view), List.of(), List.of());
  }

  private static @Nullable Crossing crossing(ObjectState referrer, Resolution resolution) {
    return Verdict.crossing(referrer, resolution.link(), resolution.permitted());
  }

  private static List<Object> status(
      ObjectState object,
      List<Condition> conditions,
      @Nullable String uniqueName,
      @Nullable Long matchedTargets) {
    if (object.getTerminating()) {
      return List.of();
    }
    boolean binding = Kind.of(object.getId()).orElseThrow().isBinding();
    return List.of(
        new DesiredStatus(
            object.getId(),
            object.getUid(),
            binding ? 0 : object.getGeneration(),
            binding ? object.getReferences() : List.of(),
            conditions,
            uniqueName,
            matchedTargets,
            Map.of()));
  }
}
