package dev.grantline.audit.model;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's current objects, which the gate checks manifests against.
 *
 * @param doubt why they may be out of date; null if they are not
 */
public record Holdings(String cluster, List<ObjectState> objects, @Nullable String doubt) {
  private static final Position LATEST = new Position(Long.MAX_VALUE - 1, 0);

  /**
   * The clusters that are not retired.
   *
   * @param among empty for all
   */
  public static List<ClusterLog> holders(Sql sql, List<String> among) {
    return ClusterLog.all(sql).stream()
        .filter(cluster -> cluster.head() == null || !cluster.head().getRetired())
        .filter(cluster -> among.isEmpty() || among.contains(cluster.name()))
        .toList();
  }

  public static Holdings of(Sql sql, ClusterLog cluster, Duration staleAfter) {
    State state = new State(sql, cluster.name(), LATEST);
    return new Holdings(
        cluster.name(),
        Stream.of(Kind.values())
            .filter(Holdings::isNeededByRules)
            .flatMap(kind -> state.all(kind).stream())
            .toList(),
        doubt(cluster, staleAfter));
  }

  private static boolean isNeededByRules(Kind kind) {
    return kind.isEssential() || kind == Kind.RENDER_ARTIFACT || Kind.TENANCY.contains(kind);
  }

  private static @Nullable String doubt(ClusterLog cluster, Duration staleAfter) {
    Head head = cluster.head();
    if (cluster.cursor().getBroken()
        || (head != null && head.getSequence() > cluster.cursor().getSequence())) {
      return "its log has a hole. Run `grantline audit verify`.";
    }
    Instant heard = head == null ? null : Checkpoints.lastHeard(head);
    if (heard == null) {
      return "it has never been in sync. Check its bridge.";
    }
    return heard.plus(staleAfter).isBefore(Instant.now())
        ? "it was last heard from at %s. Check its bridge, or use a newer dump or export."
            .formatted(heard.truncatedTo(ChronoUnit.SECONDS))
        : null;
  }
}
