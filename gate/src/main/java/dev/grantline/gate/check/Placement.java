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
import java.util.stream.Stream;

/** Decides which cluster each batch goes to, the same way for both sides. */
final class Placement {
  /**
   * What goes to one cluster.
   *
   * @param label the cluster's name, with the overlay's if there are alternatives
   */
  record Site(String cluster, String label, List<Batch> base, List<Batch> head) {}

  static final String IN_CLUSTER = Destination.IN_CLUSTER.name();

  private final List<Batch> base;
  private final List<Batch> head;
  private final Assessment.Fleet fleet;
  private final List<NotCovered> notCovered = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();

  Placement(List<Batch> base, List<Batch> head, Assessment.Fleet fleet) {
    this.base = base;
    this.head = head;
    this.fleet = fleet;
    Set<String> named = named(base).isEmpty() ? named(head) : named(base);
    Set<String> homes = homes(named);
    Map<String, Site> byCluster = new TreeMap<>();
    for (boolean atBase : List.of(true, false)) {
      for (Batch batch : atBase ? base : head) {
        for (String cluster :
            batch.key().cluster().isEmpty() ? homes : Set.of(inLog(batch.key().cluster(), named))) {
          Site site =
              byCluster.computeIfAbsent(
                  cluster, name -> new Site(name, name, new ArrayList<>(), new ArrayList<>()));
          (atBase ? site.base : site.head).add(batch);
        }
      }
    }
    if (byCluster.containsKey("") && byCluster.size() > 1) {
      notCovered.add(
          new NotCovered(
              Stream.concat(byCluster.get("").head.stream(), byCluster.get("").base.stream())
                  .findFirst()
                  .orElseThrow()
                  .objects()
                  .get(0)
                  .place(),
              "no source names a cluster for this file, so it and others like it were checked apart from every cluster; set cluster in "
                  + Settings.FILE));
    }
    warnOfAliases(byCluster.keySet());
    if (!fleet.only().isEmpty() && !byCluster.isEmpty()) {
      for (String wanted : fleet.only()) {
        if (!byCluster.containsKey(wanted)) {
          throw new Problem(
              "No source deploys SolAr objects to the cluster \"%s\". There are: %s."
                  .formatted(wanted, byCluster.keySet().stream().limit(20).collect(joining(", "))));
        }
      }
      byCluster.keySet().retainAll(fleet.only());
    }
    byCluster.values().forEach(site -> sites.addAll(new Alternatives(site).sites()));
  }

  List<Site> sites() {
    return sites;
  }

  List<NotCovered> notCovered() {
    return notCovered;
  }

  /** Cluster Secrets are seldom in git, and nothing else says which name goes with a server. */
  private void warnOfAliases(Set<String> clusters) {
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

  private static Set<String> named(List<Batch> batches) {
    return batches.stream()
        .map(batch -> batch.key().cluster())
        .filter(name -> !name.isEmpty())
        .collect(toSet());
  }

  /** The clusters of what names none. Only the base counts, lest a change split objects up. */
  private Set<String> homes(Set<String> named) {
    if (fleet.home() != null) {
      return Set.of(fleet.home());
    }
    if (named.size() == 1) {
      return Set.of(inLog(named.iterator().next(), named));
    }
    if (!fleet.only().isEmpty()) {
      return fleet.only();
    }
    Map<String, List<ObjectState>> live =
        fleet.inventory() == null ? Map.of() : fleet.inventory().clusters();
    Set<ObjectId> homeless =
        Stream.concat(base.stream(), head.stream())
            .filter(batch -> batch.key().cluster().isEmpty())
            .flatMap(batch -> batch.objects().stream().map(Written::id))
            .collect(toSet());
    Set<String> holders =
        Maps.filterValues(
                live,
                objects ->
                    live.size() == 1
                        || objects.stream().map(ObjectState::getId).anyMatch(homeless::contains))
            .keySet();
    return holders.isEmpty() ? Set.of("") : Set.copyOf(holders);
  }

  /**
   * Argo CD's name for its own cluster says nothing, so it yields to the only other name in sight.
   */
  private String inLog(String cluster, Set<String> named) {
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
