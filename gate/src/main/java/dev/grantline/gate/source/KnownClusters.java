package dev.grantline.gate.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The clusters that the settings declare, and those that Secrets register with Argo CD. */
final class KnownClusters {
  private final List<Destination> declared;
  private final Map<String, Destination> registered = new LinkedHashMap<>();

  KnownClusters(Settings settings) {
    this.declared = settings.clusters();
  }

  void register(Destination cluster) {
    registered.putIfAbsent(cluster.name(), cluster);
  }

  /** The clusters as an ApplicationSet sees them. The settings only add to what a Secret says. */
  List<Destination> all() {
    List<Destination> all = new ArrayList<>(declared);
    for (Destination secret : registered.values()) {
      Optional<Destination> entry = entryFor(secret);
      entry.ifPresent(all::remove);
      all.add(entry.map(secret::over).orElse(secret));
    }
    return all;
  }

  /**
   * The readings with one name for each cluster, whether Applications know it by a name or by its
   * server. This comes last, since the Secret that joins the two may be the last thing rendered.
   *
   * @param proposed what the proposed version knows, so that both versions come to the same names
   */
  List<Reading> named(List<Reading> readings, KnownClusters proposed) {
    Map<String, String> names = new HashMap<>(Map.of("", ""));
    UnaryOperator<String> name =
        cluster -> names.computeIfAbsent(cluster, given -> nameOf(given, proposed));
    return readings.stream()
        .map(reading -> reading.in(name.apply(reading.key().cluster())))
        .toList();
  }

  private String nameOf(String given, KnownClusters proposed) {
    Destination local = Destination.IN_CLUSTER;
    String server = given.equals(local.name()) ? local.server() : given;
    return Stream.of(declared, registered.values(), proposed.registered.values(), List.of(local))
        .flatMap(known -> known.stream())
        .filter(cluster -> cluster.name().equals(given) || cluster.server().equals(server))
        .findFirst()
        .map(cluster -> entryFor(cluster).orElse(cluster).name())
        .orElse(given);
  }

  private Optional<Destination> entryFor(Destination cluster) {
    return Stream.concat(
            declared.stream().filter(entry -> entry.name().equals(cluster.name())),
            declared.stream().filter(entry -> entry.server().equals(cluster.address())))
        .findFirst();
  }
}
