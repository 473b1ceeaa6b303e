package dev.grantline.audit.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.Decision;
import dev.grantline.audit.query.Decisions;
import dev.grantline.audit.query.End;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.NearMisses;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Reason;
import dev.grantline.rules.Referrers;
import dev.grantline.rules.Resolution;
import dev.grantline.rules.Rule;
import dev.grantline.rules.Selectors;
import dev.grantline.rules.Tally;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Selector;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains one object by following the references around it. From a namespace that the caller may
 * not see, it shows only references into a visible one, and what a grant has opened.
 */
final class ObjectExplainer {
  private final State state;
  private final State latest;
  private final Decisions decisions;
  private final Predicate<String> visible;
  private final List<Explanation.Hop> hops = new ArrayList<>();
  private final Set<String> nearMisses = new LinkedHashSet<>();
  private final Set<Permission> missing = new LinkedHashSet<>();
  private final Map<Tally, Long> tallies = new HashMap<>();

  /** It explains {@code state}. A fix is applied to the cluster as it is in {@code latest}. */
  ObjectExplainer(State state, State latest, Decisions decisions, Predicate<String> visible) {
    this.latest = latest;
    this.state = state;
    this.decisions = decisions;
    this.visible = visible;
  }

  Explanation explain(String cluster, ObjectId id) {
    ObjectState object = state.object(id);
    List<ObjectState> referrers = state.referrers(id);
    // An object of a kind that is never read counts as there while something names it.
    if (object == null && (referrers.isEmpty() || ApiFamily.ofGroup(id.getGroup()).isPresent())) {
      return new Explanation(
          cluster, End.of(id), false, List.of(), List.of(), List.of(), null, decision(id));
    }
    if (object != null && ApiFamily.isGrant(id)) {
      explainGrant(object);
    } else if (object != null && Rule.of(id).isPresent()) {
      explainByRule(object);
    } else {
      referrers.forEach(referrer -> followTo(id, referrer));
    }
    Stream.ofNullable(object)
        .flatMap(own -> NamedReference.withoutRule(own).stream())
        .forEach(this::followByName);
    GrantSuggestions remedies = new GrantSuggestions(state, missing, visible);
    nearMisses.addAll(remedies.nearMisses());
    return new Explanation(
        cluster,
        End.of(id),
        true,
        object == null ? List.of() : conditions(object),
        hops,
        List.copyOf(nearMisses),
        remedies.fix(latest),
        decision(id),
        advice());
  }

  private void explainByRule(ObjectState object) {
    Rule rule = Rule.of(object.getId()).orElseThrow();
    switch (rule) {
      case TARGET_TO_REGISTRY -> explainTarget(object);
      case PROFILE_TO_TARGET -> explainProfile(object);
      case RELEASE_BINDING_TO_TARGET -> explainBinding(object);
      default -> follow(object, rule.to(), 0);
    }
  }

  private void followTo(ObjectId referent, ObjectState referrer) {
    Rule.of(referrer.getId())
        .filter(rule -> rule.to().is(referent))
        .ifPresentOrElse(
            rule -> follow(referrer, rule.to(), 0),
            () -> followByName(Link.between(referrer.getId(), referent)));
  }

  private void followByName(Link link) {
    addHop(link, 0, "Whether it exists is not checked.", "");
  }

  private List<String> advice() {
    if (!missing.isEmpty() && missing.stream().allMatch(latest::covers)) {
      return List.of("All of this is permitted by now, so the fix is no longer needed.");
    }
    return missing.stream()
        .flatMap(permission -> decisions.whereToReopen(permission).stream())
        .distinct()
        .toList();
  }

  private Decision decision(ObjectId id) {
    if (ApiFamily.isGrant(id)) {
      return decisions.of(id);
    }
    boolean permitted = hops.stream().allMatch(Explanation.Hop::permitted);
    return Decision.latest(
        hops.stream().filter(hop -> hop.permitted() == permitted).map(Explanation.Hop::decision));
  }

  private List<Explanation.Status> conditions(ObjectState object) {
    Verdict verdict = Referrers.judge(object, state, tally -> tallies.getOrDefault(tally, 0L));
    return Stream.ofNullable(verdict)
        .flatMap(judged -> judged.desired().stream())
        .flatMap(desired -> ((DesiredStatus) desired).getConditions().stream())
        .map(ObjectExplainer::status)
        .toList();
  }

  /** The renderer replaces Pending with its own result, which the log does not hold. */
  private static Explanation.Status status(Condition condition) {
    return Reason.PENDING.is(condition.getReason())
        ? new Explanation.Status(
            condition.getType(),
            "Unknown",
            condition.getReason(),
            "Nothing that Grantline checks is missing. The rest is up to SolAr's renderer.")
        : new Explanation.Status(
            condition.getType(),
            condition.getStatus() ? "True" : "False",
            condition.getReason(),
            condition.getMessage());
  }

  private void explainTarget(ObjectState target) {
    follow(target, Kind.REGISTRY, 0);
    List<ObjectState> bindings =
        state.referrers(target.getId()).stream()
            .filter(referrer -> Kind.RELEASE_BINDING.is(referrer.getId()))
            .toList();
    for (ObjectState binding : bindings) {
      explainBinding(binding);
      count(Referrers.judge(binding, state, tally -> 0));
    }
    for (ObjectState stray : state.referrersToNamesakes(target.getId())) {
      ObjectId named = Link.of(stray, Kind.TARGET).to();
      if (visible.test(named.getNamespace())
          && named.getNamespace().equals(stray.getId().getNamespace())
          && state.object(named) == null) {
        nearMisses.add(
            "%s names no namespace, so it looks for %s, which does not exist. A server drops a spelling of the namespace that it does not know."
                .formatted(Names.describe(stray.getId()), Names.describe(named)));
      }
    }
    if (bindings.isEmpty()) {
      state.all(Kind.PROFILE).forEach(profile -> explainMatch(profile, target));
    }
  }

  /** Goes on past a refusal, so that one fix does not merely uncover the next. */
  private void explainBinding(ObjectState binding) {
    follow(binding, Kind.TARGET, 0);
    ObjectState release = follow(binding, Kind.RELEASE, 1).found();
    if (release != null) {
      follow(release, Kind.COMPONENT_VERSION, 2);
    }
  }

  private void explainProfile(ObjectState profile) {
    ObjectState release = follow(profile, Kind.RELEASE, 0).found();
    if (release != null) {
      follow(release, Kind.COMPONENT_VERSION, 1);
    }
    state.all(Kind.TARGET).forEach(target -> explainMatch(profile, target));
  }

  /** A match takes two permissions: the Profile's, and that of the binding that it makes. */
  private void explainMatch(ObjectState profile, ObjectState target) {
    Selector selector = Matches.selector(profile);
    if (Selectors.flaw(selector).isPresent() || !Selectors.matches(selector, target.getLabels())) {
      return;
    }
    Link link = Link.between(profile.getId(), target.getId());
    // Neither object names the other, so showing an ungranted match would reveal a hidden one.
    if (!link.isPermitted(state)
        && !(visible.test(link.from().getNamespace()) && visible.test(link.to().getNamespace()))) {
      return;
    }
    if (addHop(
        link,
        0,
        "The selector matches.",
        "The selector matches, but the Profile cannot see the Target.")) {
      tallies.merge(new Tally(Tally.Of.MATCHES, profile.getId()), 1L, Long::sum);
    }
    Link binding =
        Link.between(
            Kind.RELEASE_BINDING.id(
                profile.getId().getNamespace(),
                new Match(profile.getId(), target.getId()).bindingName(0)),
            target.getId());
    if (!binding.isPermitted(state)) {
      missing.add(binding.permission());
    }
  }

  private void explainGrant(ObjectState grant) {
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    String name = Names.describe(grant.getId());
    ApiFamily family = ApiFamily.covering(grant.getId().getGroup());
    for (Permission permission : Permissions.of(grant)) {
      End from = End.from(permission);
      End to = End.to(permission);
      hops.add(
          new Explanation.Hop(
              0,
              from,
              to,
              true,
              state.grantsCovering(permission),
              "Permitted." + origin(grant),
              decisions.on(permission)));
    }
    Stream.concat(
            spec.getFrom().stream()
                .map(from -> NearMisses.deadEntry(family, from.getGroup(), from.getKind())),
            spec.getTo().stream()
                .map(to -> NearMisses.deadEntry(family, to.getGroup(), ToEntries.kind(to))))
        .flatMap(Optional::stream)
        .forEach(flaw -> nearMisses.add(name + " " + flaw + "."));
    if (hops.isEmpty()) {
      nearMisses.add(name + " permits nothing.");
    }
  }

  @CanIgnoreReturnValue
  private Resolution follow(ObjectState referrer, Kind to, int depth) {
    Resolution resolution = Resolution.of(referrer, to, state);
    Link link = resolution.link();
    String refusal =
        Kind.RELEASE_BINDING.is(link.from()) ? "The Target cannot see this binding." : "";
    if (link.crosses() && link.from().getNamespace().equals(link.to().getNamespace())) {
      refusal +=
          " It spells out its own namespace, which SolAr treats as crossing into it. Leaving that out would do as well as a grant.";
    }
    addHop(link, depth, resolution.found() == null ? "It does not exist." : "It exists.", refusal);
    return resolution;
  }

  @CanIgnoreReturnValue
  private boolean addHop(Link link, int depth, String ifPermitted, String ifRefused) {
    List<String> grants = link.crosses() ? state.grantsCovering(link.permission()) : List.of();
    boolean permitted = link.isPermitted(state);
    if (!visible.test(link.from().getNamespace()) && !visible.test(link.to().getNamespace())) {
      return permitted;
    }
    String finding;
    if (!permitted) {
      missing.add(link.permission());
      finding =
          "No ReferenceGrant in %s permits this. %s"
              .formatted(link.to().getNamespace(), ifRefused)
              .strip();
    } else {
      String origins = origins(link, grants);
      String granted = "Granted by %s.%s ".formatted(String.join(", ", grants), origins);
      finding = (link.crosses() ? granted : "Same namespace. ") + ifPermitted;
    }
    hops.add(
        new Explanation.Hop(
            depth,
            End.of(link.from()),
            End.of(link.to()),
            permitted,
            grants,
            finding,
            link.crosses() ? decisions.on(link.permission()) : Decision.NONE));
    return permitted;
  }

  private void count(@Nullable Verdict verdict) {
    Stream.ofNullable(verdict)
        .flatMap(judged -> judged.tallies().stream())
        .forEach(tally -> tallies.merge(tally, 1L, Long::sum));
  }

  private String origins(Link link, List<String> grants) {
    Kind kind = ApiFamily.covering(link.from().getGroup()).grant();
    return grants.stream()
        .map(name -> origin(requireNonNull(state.object(kind.id(link.to().getNamespace(), name)))))
        .collect(joining());
  }

  private String origin(ObjectState grant) {
    return Tenancy.of(grant)
        .filter(tenancy -> visible.test(tenancy.templateId().getNamespace()))
        .map(
            tenancy ->
                " GrantTemplate %s generated %s."
                    .formatted(tenancy.template(), grant.getId().getName()))
        .orElse("");
  }
}
