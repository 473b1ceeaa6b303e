package dev.grantline.audit.query;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.grantline.audit.Refusal;
import dev.grantline.audit.actors.Actors;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Runs the audit queries on one consistent state of the cache, for one caller. */
public final class Queries {
  private static final Comparator<Access> OLDEST_FIRST =
      comparing(Access::since)
          .thenComparing(Access::cluster)
          .thenComparing(access -> access.to() + " " + access.from());

  /** Takes a grant's NAME or NAMESPACE/NAME, and is true of its rows in any family. */
  static final String IS_GRANT = "kind GLOB 'ReferenceGrant*' AND ? IN (name, ns || '/' || name)";

  private final Sql sql;
  private final Sight sight;
  private final SnapshotRanges ranges;
  private final CoveringGrants covers;
  private final Actors actors;
  private final GrantExpiries expiries;

  public Queries(Sql sql) {
    this(sql, Sight.EVERYTHING);
  }

  public Queries(Sql sql, Sight sight) {
    this.sight = sight;
    this.sql = sql;
    this.ranges = new SnapshotRanges(sql);
    this.covers = new CoveringGrants(sql, ranges);
    this.expiries = new GrantExpiries(sql);
    this.actors = new Actors(sql, sight::sees);
  }

  public Answer<Access> access(Filter filter, Window window) {
    return access(filter, window, Page.ALL);
  }

  /** Which object could use which. */
  public Answer<Access> access(Filter filter, Window window, Page page) {
    filter.requireKindOfAnEnd();
    return answer(
        page.read(
            sql,
            "SELECT * FROM access",
            SnapshotRanges.spansIn(window, where(filter, true)).and("NOT denied"),
            new Page.Order(ordering("since", filter), "place"),
            row ->
                item(
                    row.text("cluster"),
                    End.read(row, "from"),
                    End.read(row, "to"),
                    Span.read(row),
                    window),
            access -> filter.admitsGrants(access.to().namespace(), access.grants())),
        filter,
        window,
        true);
  }

  /** What grants allowed, used or not. */
  public Answer<Access> permissions(Filter filter, Window window) {
    return permissions(filter, window, where(filter, false));
  }

  /** The permissions that will end because all of their grants expire, the soonest first. */
  public Answer<Access> expiring(Filter filter, Window now) {
    Answer<Access> candidates =
        permissions(
            filter,
            now,
            where(filter, false)
                .and(
                    "(cluster, to_ns, grant_name) IN (SELECT cluster, ns, name FROM version INDEXED BY expiring_version WHERE expires NOT NULL AND until > ?)",
                    now.last()));
    return new Answer<>(
        candidates.items().stream()
            .filter(permission -> permission.expires() != null)
            .sorted(
                comparing((Access permission) -> requireNonNull(permission.expires()))
                    .thenComparing(Access::cluster))
            .toList(),
        candidates.gaps(),
        candidates.notes());
  }

  private Answer<Access> permissions(Filter filter, Window window, WhereClause among) {
    if (filter.name() != null) {
      throw new Problem("A permission names no objects. Filter by --kind, --grant or -n instead.");
    }
    WhereClause where =
        SnapshotRanges.mayHaveHappened(among, "since", "since_seq", window)
            .and("until >= ?", window.first());
    String select = "SELECT DISTINCT cluster, from_kind, from_ns, to_kind, to_ns, only FROM cover";
    List<Access> items =
        where.list(sql, select, "", PermissionKey::read).stream()
            .flatMap(
                key ->
                    covers.spans(key).stream()
                        .filter(span -> ranges.mayTouch(key.cluster(), span, window))
                        .map(
                            span ->
                                withExpiry(
                                    item(key.cluster(), key.from(), key.to(), span, window),
                                    key,
                                    span,
                                    window)))
            .filter(
                permission -> filter.admitsGrants(permission.to().namespace(), permission.grants()))
            .sorted(OLDEST_FIRST)
            .toList();
    return answer(items, filter, window, false);
  }

  /** The permissions that exist at the end of a window, and that nothing relied on during it. */
  public Answer<Unused> unused(Filter filter, Window window) {
    return unused(filter, window, Duration.ZERO);
  }

  /** The same, where gaps up to some length do not keep a permission from being safe to remove. */
  public Answer<Unused> unused(Filter filter, Window window, Duration ignoredGaps) {
    RemovalVerdicts verdicts = new RemovalVerdicts(this, window, ignoredGaps);
    WhereClause uses =
        SnapshotRanges.mayHaveHappened(where(filter, false), "+since", "+since_seq", window)
            .and("NOT denied");
    Map<PermissionKey, Long> usedUntil =
        PermissionKey.withWholeKinds(
            PermissionKey.aggregate(sql, "max(until)", "access", uses), Math::max);
    List<Unused> items = new ArrayList<>();
    Instant end = window.until() == null ? null : Instant.ofEpochMilli(window.last());
    for (Access permission : permissions(filter, Window.at(end, window.now())).items()) {
      Long until = usedUntil.get(PermissionKey.of(permission));
      if (until == null || until <= window.first()) {
        RemovalVerdicts.Verdict verdict = verdicts.on(permission);
        items.add(
            new Unused(
                permission.cluster(),
                permission.from(),
                permission.to(),
                permission.since(),
                null,
                permission.grants(),
                until == null ? null : Instant.ofEpochMilli(until),
                permission.sinceNotBefore(),
                verdict.name(),
                verdict.reason()));
      }
    }
    return answer(items, filter, window, true);
  }

  /** Every change to an access, with its cause. */
  public Answer<HistoryItem> history(Filter filter, Window window, Page page) {
    return history(filter, window, page, false);
  }

  public Answer<HistoryItem> history(Filter filter, Window window, Page page, boolean newestFirst) {
    filter.requireKindOfAnEnd();
    String time = ordering("time", filter);
    WhereClause where = ranges.changesIn(window, where(filter, true), time);
    return answer(changes(filter, where, time, page, newestFirst), filter, window, true);
  }

  /** The id of the newest change to an access, up to which {@link News} may read. */
  public long endOfHistory() {
    return sql.first(row -> row.number("id"), "SELECT coalesce(max(id), 0) AS id FROM change")
        .orElseThrow();
  }

  /** Now, or the time of a visible cluster's latest record if that is later. */
  public Instant endOfLog(Instant now) {
    return sql
        .list(
            row -> Map.entry(row.text("cluster"), row.time("time")),
            "SELECT cluster, max(time) AS time FROM event WHERE time > ? GROUP BY cluster",
            now.toEpochMilli())
        .stream()
        .filter(latest -> sight.seesAny(latest.getKey()))
        .map(Map.Entry::getValue)
        .max(Comparator.naturalOrder())
        .orElse(now);
  }

  /**
   * The log's own records. Markers are about no object, so any filter but that by cluster drops
   * them. A record holds a whole object, so a namespace that it merely refers to may not see it.
   */
  public Answer<LogItem> events(Filter filter, Window window, Page page) {
    WhereClause where =
        sight
            .limitObjects(new WhereClause(), "ns")
            .anyOf("cluster", filter.clusters())
            .and("time BETWEEN ? AND ?", window.first(), window.last());
    if (filter.namespace() != null) {
      where.and(
          "(ns = ? OR EXISTS (SELECT 1 FROM link WHERE link.event = event.id AND to_ns = ?))",
          filter.namespace(),
          filter.namespace());
    }
    if (filter.kind() != null) {
      // ReferenceGrant without a group means the grants of every family.
      where.and(
          "kind GLOB ?",
          Keys.kindPart(filter.kind()) + (filter.kind() == Kind.REFERENCE_GRANT ? "*" : ""));
    }
    if (filter.name() != null) {
      where.and("name = ?", filter.name());
    }
    if (filter.objectNamespace() != null) {
      where.and("ns = ?", filter.objectNamespace());
    }
    if (filter.grant() != null) {
      where.and(IS_GRANT, filter.grant());
    }
    return answer(
        page.read(
            sql,
            "SELECT cluster, value, applied FROM event",
            where,
            new Page.Order("time", "at"),
            LogItem::read,
            item -> true),
        filter,
        window,
        true);
  }

  /** Wraps items with the gaps of the clusters asked about, and with any warnings. */
  public <T> Answer<T> answer(List<T> items, Filter filter, Window window, boolean aboutArtifacts) {
    return answer(new Page.Items<>(items, null), filter, window, aboutArtifacts);
  }

  <T> Answer<T> answer(Page.Items<T> items, Filter filter, Window window, boolean aboutArtifacts) {
    List<String> notes;
    if (clusters(filter).isEmpty()) {
      notes = List.of("Warning: the log is empty. No cluster has been heard from.");
    } else {
      notes = items.list().isEmpty() ? FilterTypoWarnings.in(filter, sight, sql) : List.of();
    }
    return new Answer<>(items.list(), gaps(filter, window, aboutArtifacts), notes, items.next());
  }

  public List<BlindSpot> gaps(Filter filter, Window window, boolean aboutArtifacts) {
    boolean withArtifacts =
        aboutArtifacts
            && (filter.kind() == null
                || filter.kind() == Kind.RENDER_ARTIFACT
                || filter.kind() == Kind.REGISTRY);
    return new GapFinder(sql, window).of(clusters(filter), filter.family(), withArtifacts);
  }

  /** Throws on an unknown name, since a typo must not read as "no access". */
  public List<ClusterLog> clusters(Filter filter) {
    List<ClusterLog> all =
        ClusterLog.all(sql).stream().filter(cluster -> sight.seesAny(cluster.name())).toList();
    Names.requireKnownClusters(filter.clusters(), all.stream().map(ClusterLog::name).toList());
    return all.stream()
        .filter(
            cluster -> filter.clusters().isEmpty() || filter.clusters().contains(cluster.name()))
        .toList();
  }

  /** The clusters in which to look for an object. A 403 does not reveal whether it exists. */
  public List<String> homesOf(ObjectId id, Filter filter) {
    List<String> homes =
        clusters(filter).stream()
            .map(ClusterLog::name)
            .filter(cluster -> sight.sees(cluster, id.getNamespace()))
            .toList();
    if (homes.isEmpty() && !sight.fleet()) {
      throw Refusal.forbidden(
          "You may not see the namespace \"%s\". That takes the right to list referencegrants there."
              .formatted(id.getNamespace()));
    }
    return homes;
  }

  public Sight sight() {
    return sight;
  }

  public Sql sql() {
    return sql;
  }

  Actors actors() {
    return actors;
  }

  SnapshotRanges ranges() {
    return ranges;
  }

  /** A cluster's objects at the end of its log, against which any advice must be safe. */
  public State latest(String cluster) {
    return new State(sql, cluster, Window.at(null, Instant.EPOCH).end());
  }

  CoveringGrants covers() {
    return covers;
  }

  /** The visible rows that a filter admits, of a table with from_ and to_ columns. */
  WhereClause where(Filter filter, boolean hasNames) {
    return sight.limit(filter.where(hasNames), "from_ns", "to_ns");
  }

  Page.Items<HistoryItem> changes(Filter filter, WhereClause where, String time, Page page) {
    return changes(filter, where, time, page, false);
  }

  private Page.Items<HistoryItem> changes(
      Filter filter, WhereClause where, String time, Page page, boolean newestFirst) {
    return page.read(
        sql,
        HistoryItem.SELECT,
        where,
        new Page.Order(time, "change.place").reversedIf(newestFirst),
        row -> HistoryItem.read(row, this),
        item -> filter.admitsGrants(item.to().namespace(), item.grants()));
  }

  /** A plus keeps SQLite off the index by time, where the indexes by namespace do better. */
  static String ordering(String time, Filter filter) {
    return filter.namespace() == null ? time : "+" + time;
  }

  /** A cause in words, as far as the caller may know it. */
  String describe(String cluster, Cause cause, Position at) {
    return HistoryItem.describe(sight.shown(cluster, cause))
        + expiries.behind(cluster, cause, at).map(time -> " (expired at " + time + ")").orElse("");
  }

  private Access withExpiry(Access permission, PermissionKey key, Span span, Window window) {
    return expiries.areIn(key.cluster()) && span.contains(window.end())
        ? permission.expiringAt(expiries.of(key, covers.at(key, window.end()), window.end()))
        : permission;
  }

  private Access item(String cluster, End from, End to, Span span, Window window) {
    return during(
        span,
        cluster,
        from,
        to,
        covers.during(cluster, from, to, span, window),
        sight.seesAll(cluster)
            ? covers.templatesDuring(cluster, from, to, span, window)
            : List.of());
  }

  Access during(
      Span span, String cluster, End from, End to, List<String> grants, List<String> templates) {
    return new Access(
        cluster,
        from,
        to,
        span.began(),
        span.ended(),
        grants,
        templates,
        ranges.notBefore(cluster, span.since()),
        ranges.notBefore(cluster, span.until()));
  }
}
