package dev.grantline.audit.internal;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grantline.audit.query.End;
import dev.grantline.audit.query.RevocationReport.Workload;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.View;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Says what SolAr does to each Target when some references lose their access.
 *
 * @param bindingsIn the ReleaseBindings that a namespace had before
 * @param referrersOf the objects that name a Target afterwards
 */
public record WorkloadEffects(
    View before,
    Function<String, List<ObjectState>> bindingsIn,
    View after,
    Function<ObjectId, List<ObjectState>> referrersOf) {
  private static final String STALLS =
      "Running workloads stay as last rendered, and get no new rollouts: ";

  public List<Workload> of(List<Link> lost) {
    Set<ObjectId> referrers = lost.stream().map(Link::from).collect(toSet());
    Set<Match> matches =
        lost.stream()
            .filter(link -> Kind.PROFILE.is(link.from()))
            .map(link -> new Match(link.from(), link.to()))
            .collect(toSet());
    Map<ObjectId, String> effects = new HashMap<>();
    Map<ObjectId, List<ObjectId>> lostReleases = new HashMap<>();
    Set<ObjectId> lostBindings = new HashSet<>();
    referrers.stream()
        .filter(Kind.TARGET::is)
        .forEach(target -> effects.put(target, STALLS + "it lost its Registry."));
    referrers.stream()
        .map(ObjectId::getNamespace)
        .distinct()
        .sorted()
        .flatMap(namespace -> bindingsIn.apply(namespace).stream())
        .filter(binding -> Link.of(binding, Kind.TARGET).isPermitted(before))
        .forEach(
            binding -> {
              ObjectId target = Link.of(binding, Kind.TARGET).to();
              ObjectId release = Link.of(binding, Kind.RELEASE).to();
              if (referrers.contains(binding.getId())
                  || Match.of(binding).filter(matches::contains).isPresent()) {
                lostBindings.add(binding.getId());
                lostReleases.computeIfAbsent(target, none -> new ArrayList<>()).add(release);
              } else if (referrers.contains(release)) {
                effects.putIfAbsent(
                    target, STALLS + Names.describe(release) + " lost its ComponentVersion.");
              }
            });
    lostReleases.forEach(
        (target, releases) -> {
          Set<ObjectId> stillBound =
              referrersOf.apply(target).stream()
                  .filter(
                      binding ->
                          Kind.RELEASE_BINDING.is(binding.getId())
                              && !lostBindings.contains(binding.getId())
                              && Link.of(binding, Kind.TARGET).isPermitted(after))
                  .map(binding -> Link.of(binding, Kind.RELEASE).to())
                  .collect(toSet());
          effects.putIfAbsent(target, effectOfLosing(releases, stillBound));
        });
    return effects.entrySet().stream()
        .filter(effect -> before.object(effect.getKey()) != null)
        .sorted(comparing(effect -> Keys.of(effect.getKey())))
        .map(effect -> new Workload(End.of(effect.getKey()), effect.getValue()))
        .toList();
  }

  private static String effectOfLosing(List<ObjectId> releases, Set<ObjectId> stillBound) {
    if (stillBound.isEmpty()) {
      return STALLS + "it lost its last binding.";
    }
    String removed =
        releases.stream()
            .filter(release -> !stillBound.contains(release))
            .map(Names::describe)
            .distinct()
            .collect(joining(", "));
    return removed.isEmpty()
        ? "Nothing changes: other bindings still bind the same Releases."
        : "It is rendered again, which removes the workloads of " + removed + ".";
  }
}
