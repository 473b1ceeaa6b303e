package dev.grantline.audit.query;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.grantline.audit.model.State;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a permission that nothing has used during a window is safe to remove. */
final class RemovalVerdicts {
  record Verdict(String name, String reason) {}

  private static final String NEEDED_LATER = "NeededLater";

  /** A permission that the objects behind another one will need, though none may do so yet. */
  private record Companion(Kind from, Kind to, Kind beside, String reason) {}

  private static final List<Companion> COMPANIONS =
      List.of(
          new Companion(
              Kind.RENDER_ARTIFACT,
              Kind.REGISTRY,
              Kind.TARGET,
              "Targets may use these Registries, and without this entry SolAr could never delete their artifacts."),
          new Companion(
              Kind.RELEASE_BINDING,
              Kind.TARGET,
              Kind.PROFILE,
              "Profiles may select these Targets, and without this entry the Targets would not see their bindings."));

  private record Grant(String cluster, ObjectId id) {}

  private record Namespace(String cluster, String name) {}

  private record GapScope(String cluster, @Nullable Kind referrers) {}

  private final Queries queries;
  private final Window window;
  private final Duration ignoredGaps;
  private final Map<Grant, Optional<Tenancy>> tenancies = new HashMap<>();
  private final Map<Namespace, Set<String>> boundByProfiles = new HashMap<>();
  private final Map<GapScope, Long> gaps = new HashMap<>();

  RemovalVerdicts(Queries queries, Window window, Duration ignoredGaps) {
    this.queries = queries;
    this.window = window;
    this.ignoredGaps = ignoredGaps;
  }

  /** The reasons that waiting will not remove come first. */
  Verdict on(Access permission) {
    if (Permissions.isForUnreadKind(
        Permissions.between(permission.from().id(), permission.to().id()))) {
      return new Verdict(
          "NotWatched",
          "Grantline does not read objects of this kind, so it cannot tell whether they use it.");
    }
    return neededLater(permission)
        .or(() -> generated(permission))
        .orElseGet(() -> byEvidence(permission));
  }

  private Optional<Verdict> neededLater(Access permission) {
    if (relates(permission, Kind.PROFILE, Kind.TARGET) && holdsBindings(permission)) {
      return Optional.of(
          new Verdict(
              NEEDED_LATER,
              "A Profile that matches nothing here still has bindings, which would be deleted. Check its selector."));
    }
    return COMPANIONS.stream()
        .filter(companion -> relates(permission, companion.from(), companion.to()))
        .filter(companion -> isOpenTo(companion.beside(), permission))
        .map(companion -> new Verdict(NEEDED_LATER, companion.reason()))
        .findFirst();
  }

  private static boolean relates(Access permission, Kind from, Kind to) {
    return from.is(permission.from().id()) && to.is(permission.to().id());
  }

  private boolean isOpenTo(Kind referrers, Access permission) {
    End from = End.of(referrers.id(permission.from().namespace(), ""));
    PermissionKey other = PermissionKey.of(permission.cluster(), from, permission.to());
    return !queries.covers().at(other, window.end()).isEmpty();
  }

  /** A Profile with an invalid selector has no references, but keeps its bindings while granted. */
  private boolean holdsBindings(Access permission) {
    return boundByProfiles
        .computeIfAbsent(
            new Namespace(permission.cluster(), permission.from().namespace()),
            home ->
                state(home.cluster()).all(Kind.RELEASE_BINDING, home.name()).stream()
                    .flatMap(binding -> Match.of(binding).stream())
                    .map(match -> match.target().getNamespace())
                    .collect(toSet()))
        .contains(permission.to().namespace());
  }

  private Optional<Verdict> generated(Access permission) {
    boolean named = queries.sight().seesAll(permission.cluster());
    return permission.grants().stream()
        .map(name -> PermissionKey.of(permission).grant(name))
        .flatMap(id -> tenancyOf(new Grant(permission.cluster(), id)).stream())
        .findFirst()
        .map(tenancy -> named ? "GrantTemplate " + tenancy.template() : "A GrantTemplate")
        .map(owner -> new Verdict("Generated", owner + " would put it back. Change the template."));
  }

  private Optional<Tenancy> tenancyOf(Grant grant) {
    return tenancies.computeIfAbsent(
        grant,
        same ->
            Optional.ofNullable(state(grant.cluster()).object(grant.id())).flatMap(Tenancy::of));
  }

  private Verdict byEvidence(Access permission) {
    Kind referrers = Kind.of(permission.from().id()).orElse(null);
    long unwatched =
        gaps.computeIfAbsent(new GapScope(permission.cluster(), referrers), this::countGaps);
    // A permission that a snapshot found may be much older than that snapshot.
    Instant opened =
        unwatched == 0
            ? permission.since()
            : requireNonNullElse(permission.sinceNotBefore(), permission.since());
    if (!window.isInstant() && opened.toEpochMilli() > window.first()) {
      return new Verdict(
          "TooYoung", "It was opened within the period, so it has had less time to be used.");
    }
    return unwatched > 0
        ? new Verdict(
            "NotWatched", "The log has a gap in that time, in which it may have been used.")
        : new Verdict(Unused.SAFE, "Nothing relied on it in that time, and nothing else needs it.");
  }

  private long countGaps(GapScope scope) {
    return queries
        .gaps(
            new Filter(List.of(scope.cluster()), null, scope.referrers(), null, null),
            window,
            scope.referrers() == Kind.RENDER_ARTIFACT)
        .stream()
        .map(gap -> Duration.between(gap.from(), requireNonNullElse(gap.to(), window.horizon())))
        .filter(length -> length.compareTo(ignoredGaps) > 0)
        .count();
  }

  private State state(String cluster) {
    return new State(queries.sql(), cluster, window.end());
  }
}
