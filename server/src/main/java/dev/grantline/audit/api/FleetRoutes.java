package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.fleet.HeldTemplate;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Columns;
import dev.grantline.schemas.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The routes that say how the clusters stand now. */
final class FleetRoutes {
  /** The states, with those that most need attention first. */
  private static final List<String> STATES =
      List.of("Unknown", "Silent", "Unbound", "Lagging", "InSync", "FileFed", "Retired");

  /** From this many records and writes that wait, a cluster is more than briefly behind. */
  private static final int BACKLOG = 100;

  private static final Set<String> HEARD = Set.of("Lagging", "InSync");

  private static final Comparator<ClusterStatus> MOST_IN_NEED_FIRST =
      // A healthy cluster lags for a moment with each change, and should not jump about.
      comparingInt(
              (ClusterStatus it) -> Math.min(STATES.indexOf(it.state()), STATES.indexOf("Lagging")))
          .thenComparing(it -> it.lag() + requireNonNullElse(it.unwritten(), 0L) < BACKLOG)
          .thenComparingLong(it -> -it.unreadable().total())
          .thenComparingLong(it -> -it.refusedReferences())
          .thenComparing(it -> !HEARD.contains(it.state()))
          .thenComparing(ClusterStatus::cluster);

  /** What one reading of the heads and the desired state found. */
  record Reading(Instant began, List<ClusterStatus> clusters, List<HeldTemplate> heldTemplates) {}

  /**
   * What a client needs to keep its answers fresh.
   *
   * @param time up to which every cluster that is not reported as silent has been heard
   * @param version changes with the caller's rights, and with the log or the state of any cluster
   *     that it sees
   */
  record Pulse(Instant time, String version, Identity caller) {}

  /**
   * The totals of all clusters, and the first of those that match a filter.
   *
   * @param states how many clusters are in each
   * @param matching how many match, listed or not
   */
  record Overview(
      Map<String, Long> states,
      long refusedReferences,
      long lag,
      int matching,
      List<ClusterStatus> items,
      List<HeldTemplate> heldTemplates) {}

  private final Supplier<Reading> fleet;

  FleetRoutes(Supplier<Reading> fleet) {
    this.fleet = fleet;
  }

  List<ApiRoute> routes() {
    return List.of(
        new ApiRoute("status", List.of("cluster", "zone", "format"), this::status),
        new ApiRoute("fleet", List.of("cluster", "match", "health", "limit"), this::overview),
        new ApiRoute("pulse", List.of(), this::pulse));
  }

  private void status(ApiRequest request) throws IOException {
    boolean csv = CsvDownload.isWanted(request);
    Sight sight = request.sightOnly();
    List<ClusterStatus> items = asSeen(fleet.get(), sight, request);
    if (csv) {
      new CsvDownload<>(request, "status", Columns.STATUS, List.of()).add(items);
    } else {
      request.json(Map.of("items", items));
    }
  }

  private void overview(ApiRequest request) {
    String text = Ascii.toLowerCase(Strings.nullToEmpty(request.terms().text("match")));
    String state = request.terms().oneOf("health", STATES);
    int limit = request.limit();
    Sight sight = request.sightOnly();
    Reading reading = fleet.get();
    List<ClusterStatus> all = asSeen(reading, sight, request);
    List<ClusterStatus> matching =
        all.stream()
            .filter(it -> Ascii.toLowerCase(it.cluster()).contains(text))
            .filter(it -> state == null || state.equals(it.state()))
            .sorted(MOST_IN_NEED_FIRST)
            .toList();
    Set<String> whole =
        matching.stream().map(ClusterStatus::cluster).filter(sight::seesAll).collect(toSet());
    request.json(
        new Overview(
            all.stream().collect(groupingBy(ClusterStatus::state, TreeMap::new, counting())),
            all.stream().mapToLong(ClusterStatus::refusedReferences).sum(),
            all.stream().mapToLong(ClusterStatus::lag).sum(),
            matching.size(),
            matching.stream().limit(limit).toList(),
            reading.heldTemplates().stream()
                .filter(held -> whole.contains(held.cluster()))
                .toList()));
  }

  private void pulse(ApiRequest request) {
    Sight sight = request.sightOnly();
    Reading reading = fleet.get();
    Instant time = reading.began();
    Hasher version = Hashing.murmur3_128().newHasher().putString(sight.toString(), UTF_8);
    for (ClusterStatus it : visible(reading, sight)) {
      version.putString(it.cluster() + it.state(), UTF_8).putLong(it.sequence()).putLong(it.lag());
      if (sight.seesAll(it.cluster())) {
        version.putInt(Objects.hash(it.unwritten(), it.unreadable().total()));
      }
      if (HEARD.contains(it.state())) {
        time = Comparators.min(time, requireNonNull(it.lastHeard()));
      }
    }
    request.json(new Pulse(time, version.hash().toString(), Identity.of(request, sight)));
  }

  private static List<ClusterStatus> visible(Reading reading, Sight sight) {
    return reading.clusters().stream().filter(status -> sight.seesAny(status.cluster())).toList();
  }

  /** The clusters asked about, with only the counts that the caller may know. */
  private static List<ClusterStatus> asSeen(Reading reading, Sight sight, ApiRequest request) {
    List<String> asked = request.terms().clusters();
    List<ClusterStatus> visible = visible(reading, sight);
    Names.requireKnownClusters(asked, visible.stream().map(ClusterStatus::cluster).toList());
    Window now = Window.at(null, request.terms().now());
    return visible.stream()
        .filter(status -> asked.isEmpty() || asked.contains(status.cluster()))
        .map(
            status ->
                sight.seesAll(status.cluster())
                    ? status
                    : status.inPart(
                        request.read(
                            sight, queries -> Refused.count(status.cluster(), now, queries)),
                        namespace -> sight.sees(status.cluster(), namespace)))
        .toList();
  }
}
