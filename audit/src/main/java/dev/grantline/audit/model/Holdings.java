package dev.grantline.audit.model;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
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
    return of(sql, cluster, staleAfter, ApiFamily.DEFAULT);
  }

  /** The same, where some families must be up to date. */
  public static Holdings of(
      Sql sql, ClusterLog cluster, Duration staleAfter, Set<ApiFamily> families) {
    State state = new State(sql, cluster.name(), LATEST);
    return new Holdings(
        cluster.name(),
        Stream.of(Kind.values())
            .filter(Holdings::isNeededByRules)
            .flatMap(kind -> state.all(kind).stream())
            .toList(),
        doubt(cluster, staleAfter, families));
  }

  private static boolean isNeededByRules(Kind kind) {
    return ApiFamily.ALL.stream().anyMatch(family -> family.essential().contains(kind))
        || kind == Kind.RENDER_ARTIFACT
        || Kind.TENANCY.contains(kind);
  }

  private static @Nullable String doubt(
      ClusterLog cluster, Duration staleAfter, Set<ApiFamily> families) {
    Head head = cluster.head();
    if (cluster.cursor().getBroken()
        || (head != null && head.getSequence() > cluster.cursor().getSequence())) {
      return "its log has a hole. Run `grantline audit verify`.";
    }
    if (head == null || Checkpoints.lastHeard(head) == null) {
      return "it has never been in sync. Check its bridge.";
    }
    for (ApiFamily family : families) {
      Instant heard = Checkpoints.inSyncAt(head, family.grant());
      if (heard == null) {
        return "the log has nothing of %s there. Check its bridge's --api."
            .formatted(family.title());
      }
      if (heard.plus(staleAfter).isBefore(Instant.now())) {
        return "it was last heard from at %s. Check its bridge, or use a newer dump or export."
            .formatted(heard.truncatedTo(ChronoUnit.SECONDS));
      }
    }
    return null;
  }
}
