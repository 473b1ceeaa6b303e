package dev.grantline.gate.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.source.Destination;
import dev.grantline.gate.source.Settings;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which cluster each source's objects go to, in the same way for both versions. */
final class ClusterAssignment {
  /**
   * What goes to one cluster.
   *
   * @param label the cluster's name, with the overlay's if overlays conflict
   */
  record ClusterSources(
      String cluster, String label, List<SourceObjects> base, List<SourceObjects> proposed) {}

  static final String IN_CLUSTER = Destination.IN_CLUSTER.name();

  private final List<SourceObjects> base;
  private final List<SourceObjects> proposed;
  private final Assessment.Fleet fleet;

  private final List<ClusterSources> groups = new ArrayList<>();

  ClusterAssignment(
      List<SourceObjects> base,
      List<SourceObjects> proposed,
      Assessment.Fleet fleet,
      List<NotCovered> notCovered) {
    this.base = base;
    this.proposed = proposed;
    this.fleet = fleet;
    Set<String> named =
        clustersNamedBy(base).isEmpty() ? clustersNamedBy(proposed) : clustersNamedBy(base);
    Set<String> defaultClusters = defaultClusters(named);
    Map<String, ClusterSources> byCluster = new TreeMap<>();
    for (boolean atBase : List.of(true, false)) {
      for (SourceObjects source : atBase ? base : proposed) {
        String given = source.key().cluster();
        for (String cluster : given.isEmpty() ? defaultClusters : Set.of(nameInLog(given, named))) {
          ClusterSources group =
              byCluster.computeIfAbsent(
                  cluster,
                  name -> new ClusterSources(name, name, new ArrayList<>(), new ArrayList<>()));
          (atBase ? group.base : group.proposed).add(source);
        }
      }
    }
    ClusterSources unassigned = byCluster.get("");
    if (unassigned != null && byCluster.size() > 1) {
      SourceObjects first =
          (unassigned.proposed.isEmpty() ? unassigned.base : unassigned.proposed).get(0);
      notCovered.add(
          new NotCovered(
              first.objects().get(0).place(),
              "no source names a cluster for this file, so it and others like it were checked apart from every cluster; set cluster in "
                  + Settings.FILE));
    }
    warnOfAliases(byCluster.keySet(), notCovered);
    if (!fleet.only().isEmpty() && !byCluster.isEmpty()) {
      for (String wanted : fleet.only()) {
        if (!byCluster.containsKey(wanted)) {
          throw new Problem(
              "No source deploys anything to check to the cluster \"%s\". There are: %s."
                  .formatted(wanted, byCluster.keySet().stream().limit(20).collect(joining(", "))));
        }
      }
      byCluster.keySet().retainAll(fleet.only());
    }
    byCluster.values().forEach(group -> groups.addAll(new ConflictingOverlays(group).groups()));
  }

  List<ClusterSources> groups() {
    return groups;
  }

  /** Only a cluster Secret, seldom in git, or the settings tie a cluster's name to its server. */
  private static void warnOfAliases(Set<String> clusters, List<NotCovered> notCovered) {
    List<String> servers = clusters.stream().filter(name -> name.contains("://")).toList();
    Set<String> names = Sets.difference(clusters, Set.of("", IN_CLUSTER));
    if (!servers.isEmpty() && servers.size() < names.size()) {
      notCovered.add(
          new NotCovered(
              null,
              "Clusters that Applications know by server, such as %s, were checked apart from those that they know by name. List each with its name and server in %s."
                  .formatted(servers.get(0), Settings.FILE)));
    }
  }

  private static Set<String> clustersNamedBy(List<SourceObjects> sources) {
    return sources.stream()
        .map(source -> source.key().cluster())
        .filter(name -> !name.isEmpty())
        .collect(toSet());
  }

  /**
   * The clusters for sources that name none. The names come from the base if it has any, so that a
   * change which names another cluster does not move these sources away from their grants.
   */
  private Set<String> defaultClusters(Set<String> named) {
    if (fleet.home() != null) {
      return Set.of(fleet.home());
    }
    if (named.size() == 1) {
      return Set.of(nameInLog(named.iterator().next(), named));
    }
    if (!fleet.only().isEmpty()) {
      return fleet.only();
    }
    Map<String, List<ObjectState>> live =
        fleet.inventory() == null ? Map.of() : fleet.inventory().clusters();
    Set<ObjectId> unassigned =
        Stream.concat(base.stream(), proposed.stream())
            .filter(source -> source.key().cluster().isEmpty())
            .flatMap(source -> source.objects().stream().map(ValidatedManifest::id))
            .collect(toSet());
    Predicate<ObjectState> isUnassigned = object -> unassigned.contains(object.getId());
    Set<String> holders =
        Maps.filterValues(live, held -> live.size() == 1 || held.stream().anyMatch(isUnassigned))
            .keySet();
    return holders.isEmpty() ? Set.of("") : Set.copyOf(holders);
  }

  /**
   * Every Argo CD calls its own cluster in-cluster. If the sources name no other, that name gives
   * way to the one from the settings, or to the only one in --cluster or in the inventory.
   */
  private String nameInLog(String cluster, Set<String> named) {
    if (!cluster.equals(IN_CLUSTER) || !named.equals(Set.of(cluster))) {
      return cluster;
    }
    if (fleet.home() != null) {
      return fleet.home();
    }
    Set<String> others =
        fleet.only().isEmpty() && fleet.inventory() != null
            ? fleet.inventory().clusters().keySet()
            : fleet.only();
    return others.size() == 1 ? others.iterator().next() : cluster;
  }
}
