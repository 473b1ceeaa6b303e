package dev.grantline.audit.internal.review;

import static java.util.stream.Collectors.toMap;

import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts of one namespace over one period. They hold nothing from after the period, apart from
 * what closed a gap in it, so they stay the same while the log grows.
 *
 * @param until the first instant after the period
 * @param accessAtStart as it stood just before the period, so that the changes lead from it to
 *     {@code accessAtEnd}
 * @param unused the permissions at the end that nothing relied on during the period
 * @param refused the references that had no permission at the end
 */
public record AccessReview(
    String namespace,
    Instant since,
    Instant until,
    List<ChainHead> heads,
    List<BlindSpot> gaps,
    List<Access> accessAtStart,
    List<Access> accessAtEnd,
    List<PermissionChangeItem> permissionChanges,
    List<HistoryItem> accessChanges,
    List<UnusedPermission> unused,
    List<Refused> refused) {

  /**
   * The last record of a cluster that the review rests on. Its hash covers all that came before.
   */
  public record ChainHead(String cluster, long sequence, Instant time, String hash) {}

  /** Like {@link Unused}, without a verdict on removing it, which is only good for today. */
  public record UnusedPermission(
      String cluster,
      End from,
      End to,
      Instant since,
      @Nullable Instant sinceNotBefore,
      List<String> grants,
      @Nullable Instant lastUsed) {}

  /**
   * Asks as a tenant of that namespace would, and so gets nothing that does not touch it.
   *
   * @param clusters empty for every cluster that has known the namespace
   */
  public static AccessReview of(
      Sql sql, List<String> clusters, String namespace, Instant since, Instant until, Instant now) {
    if (!since.isBefore(until)) {
      throw new Problem(
          "The period from %s until %s is empty. Give an earlier --since.".formatted(since, until));
    }
    List<String> homes = homesOf(namespace, clusters, sql);
    Sight sight =
        new Sight(
            false,
            Set.of(),
            homes.stream().collect(toMap(home -> home, home -> Set.of(namespace))));
    Queries queries = new Queries(sql, sight);
    Filter filter = new Filter(List.of(), namespace, null, null, null);
    Instant last = until.minusMillis(1);
    Window period = Window.between(since, until, now);
    Window start = Window.at(since.minusMillis(1), now);
    Window end = Window.at(last, now);
    return new AccessReview(
        namespace,
        since,
        until,
        homes.stream().flatMap(home -> headOf(home, last, sql).stream()).toList(),
        queries.gaps(filter, period, true).stream()
            .filter(gap -> gap.from().isBefore(last))
            .toList(),
        queries.access(filter, start).items().stream().map(one -> asOf(last, one)).toList(),
        queries.access(filter, end).items().stream().map(one -> asOf(last, one)).toList(),
        PermissionChangeItem.during(filter, period, Page.ALL, queries).items(),
        queries.history(filter, period, Page.ALL).items().stream()
            .map(one -> asOf(last, one))
            .toList(),
        queries.unused(filter, period).items().stream().map(AccessReview::withoutVerdict).toList(),
        Refused.at(filter, end, Page.ALL, queries).items());
  }

  /** The first instant of which no cluster's log knows anything. */
  public static Instant endOfLog(Sql sql) {
    return ClusterLog.all(sql).stream()
        .flatMap(
            cluster ->
                Stream.concat(
                    Stream.of(cluster.cursor().getTime()),
                    Stream.ofNullable(cluster.head()).map(Checkpoints::lastHeard)))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH)
        .plusMillis(1);
  }

  private static List<String> homesOf(String namespace, List<String> clusters, Sql sql) {
    List<String> homes =
        new Queries(sql)
            .clusters(Filter.ofClusters(clusters)).stream()
                .map(ClusterLog::name)
                .filter(cluster -> ClusterLog.namespaces(sql, cluster).contains(namespace))
                .toList();
    if (homes.isEmpty()) {
      throw new Problem(
          "The log has never seen the namespace \"%s\", so there is nothing to review. Check -n and --cluster."
              .formatted(namespace));
    }
    return homes;
  }

  /**
   * The period's last record, or the end of the snapshot that found what happened in a gap then.
   * The first snapshot of a kind that bears on no access, such as GrantTemplate, closes no gap.
   */
  private static Optional<ChainHead> headOf(String cluster, Instant last, Sql sql) {
    return sql.first(
            row -> Logged.decode(row.bytes("value")),
            """
            SELECT value FROM event WHERE cluster = ?1 AND applied AND time <= (
              SELECT coalesce(max(time), ?2) FROM marker WHERE cluster = ?1 AND time > ?2 AND blind_since < ?2
              AND (blind_since > 0 OR time IN (
                SELECT time FROM began WHERE cluster = ?1 AND (kind GLOB 'ReferenceGrant*' OR kind = 'RenderArtifact'))))
            ORDER BY time DESC, id DESC LIMIT 1""",
            cluster,
            last.toEpochMilli())
        .map(
            head ->
                new ChainHead(
                    cluster,
                    head.event().getSequence(),
                    head.event().getTime(),
                    Hashes.hex(head.hash())));
  }

  private static Access asOf(Instant last, Access access) {
    return endedAfter(last, access.until(), access.untilNotBefore())
        ? new Access(
            access.cluster(),
            access.from(),
            access.to(),
            access.since(),
            null,
            access.grants(),
            access.templates(),
            access.sinceNotBefore(),
            null)
        : access;
  }

  private static HistoryItem asOf(Instant last, HistoryItem item) {
    return endedAfter(last, item.until(), item.untilNotBefore())
        ? new HistoryItem(
            item.time(),
            item.change(),
            item.cluster(),
            item.from(),
            item.to(),
            item.since(),
            null,
            item.grants(),
            item.cause(),
            item.template(),
            item.sequence(),
            item.revocation(),
            item.actor(),
            item.hint(),
            item.notBefore(),
            item.sinceNotBefore(),
            null)
        : item;
  }

  private static boolean endedAfter(
      Instant last, @Nullable Instant until, @Nullable Instant notBefore) {
    return until != null && until.isAfter(last) && (notBefore == null || !notBefore.isBefore(last));
  }

  private static UnusedPermission withoutVerdict(Unused item) {
    return new UnusedPermission(
        item.cluster(),
        item.from(),
        item.to(),
        item.since(),
        item.sinceNotBefore(),
        item.grants(),
        item.lastUsed());
  }
}
