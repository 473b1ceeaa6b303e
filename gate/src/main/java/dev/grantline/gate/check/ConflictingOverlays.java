package dev.grantline.gate.check;

import static java.util.Comparator.comparing;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.grantline.gate.check.ClusterAssignment.ClusterSources;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Splits a cluster's check where overlays conflict. Overlays that define the same object cannot
 * share a cluster. If nothing says where they go, each is checked with all that does not clash with
 * it, so that staging's grant cannot hide the loss of production's.
 */
final class ConflictingOverlays {
  private final ClusterSources group;
  private final SetMultimap<String, String> clashes =
      MultimapBuilder.treeKeys().hashSetValues().build();

  ConflictingOverlays(ClusterSources group) {
    this.group = group;
    findClashes(group.base());
    findClashes(group.proposed());
  }

  List<ClusterSources> groups() {
    if (clashes.isEmpty()) {
      return List.of(group);
    }
    Set<Set<String>> seen = new HashSet<>();
    List<ClusterSources> groups = new ArrayList<>();
    for (String overlay : clashes.keySet()) {
      Set<String> chosen = compatibleWith(overlay);
      if (seen.add(chosen)) {
        String label = (group.label() + " (" + overlay + ")").strip();
        groups.add(
            new ClusterSources(
                group.cluster(),
                label,
                only(chosen, group.base()),
                only(chosen, group.proposed())));
      }
    }
    return groups;
  }

  /** Overlays of the same name are chosen first, so that one team's prod goes with another's. */
  private Set<String> compatibleWith(String overlay) {
    Set<String> chosen = new HashSet<>(Set.of(overlay));
    Set<String> barred = new HashSet<>(clashes.get(overlay));
    Comparator<String> namesakesFirst =
        comparing(other -> !TreePaths.name(other).equals(TreePaths.name(overlay)));
    for (String other : clashes.keySet().stream().sorted(namesakesFirst).toList()) {
      if (!barred.contains(other) && chosen.add(other)) {
        barred.addAll(clashes.get(other));
      }
    }
    return chosen;
  }

  private List<SourceObjects> only(Set<String> chosen, List<SourceObjects> sources) {
    Set<String> leftOut = Sets.difference(clashes.keySet(), chosen);
    return sources.stream()
        .filter(source -> !isUnassignedOverlay(source) || !leftOut.contains(source.key().path()))
        .toList();
  }

  private void findClashes(List<SourceObjects> sources) {
    SetMultimap<ObjectId, String> definers = HashMultimap.create();
    for (SourceObjects source :
        Iterables.filter(sources, ConflictingOverlays::isUnassignedOverlay)) {
      source.objects().forEach(object -> definers.put(object.id(), source.key().path()));
    }
    for (Set<String> rivals : new HashSet<>(Multimaps.asMap(definers).values())) {
      rivals.forEach(one -> clashes.putAll(one, Sets.difference(rivals, Set.of(one))));
    }
  }

  private static boolean isUnassignedOverlay(SourceObjects source) {
    return source.rendered() && source.key().cluster().isEmpty();
  }
}
