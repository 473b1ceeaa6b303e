package dev.grantline.audit.query;

import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.actors.Attribution;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.schemas.avro.Cause;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@code audit changes}: a grant began or ceased to cover a permission, used or not.
 *
 * @param notBefore as in {@link HistoryItem}
 * @param change Opened or Closed
 * @param grant its name. It is in the namespace of {@code to}
 * @param template the GrantTemplate that the grant's labels name
 * @param actor null if unknown
 * @param hint what the grant says of who manages it
 * @param accesses how many began or ended with it. None do while another grant covers the
 *     permission
 */
public record PermissionChangeItem(
    Instant time,
    @Nullable Instant notBefore,
    String change,
    String cluster,
    String grant,
    End from,
    End to,
    String cause,
    @Nullable String template,
    long sequence,
    @Nullable Actor actor,
    @Nullable String hint,
    long accesses) {

  /** An object in the filter keeps the permissions that its references have ever needed. */
  public static Answer<PermissionChangeItem> during(
      Filter filter, Window window, Page page, Queries queries) {
    return during(filter, window, page, false, queries);
  }

  public static Answer<PermissionChangeItem> during(
      Filter filter, Window window, Page page, boolean newestFirst, Queries queries) {
    filter.requireKindOfAnEnd();
    String time = Queries.ordering("time", filter);
    WhereClause where = queries.ranges().changesIn(window, queries.where(filter, false), time);
    if (filter.name() != null) {
      where.in("cluster, to_ns, to_kind, from_ns, from_kind", "access", filter.where(true));
    }
    AffectedAccesses affected = new AffectedAccesses(queries, filter);
    return queries.answer(
        page.read(
            queries.sql(),
            "SELECT * FROM cover_change",
            where,
            new Page.Order(time, "place").reversedIf(newestFirst),
            row -> read(row, queries, affected),
            item -> filter.admitsGrants(item.to().namespace(), List.of(item.grant()))),
        filter,
        window,
        false);
  }

  private static PermissionChangeItem read(
      Sql.Row row, Queries queries, AffectedAccesses affected) {
    PermissionKey permission = PermissionKey.read(row);
    String cluster = permission.cluster();
    Position at = new Position(row.number("time"), row.number("seq"));
    boolean opened = row.number("opened") != 0;
    Cause cause = queries.sight().shown(cluster, HistoryItem.causeIn(row));
    Attribution by = queries.actors().behind(cluster, cause, at);
    return new PermissionChangeItem(
        row.time("time"),
        queries.ranges().notBefore(cluster, at),
        opened ? "Opened" : "Closed",
        cluster,
        row.text("grant_name"),
        permission.from(),
        permission.to(),
        queries.describe(cluster, cause, at),
        cause.getTemplate(),
        at.sequence(),
        by.actor(),
        by.hint(),
        affected.count(permission, at, opened));
  }

  /** Counts for all permissions of a log record at once, since a snapshot can change thousands. */
  private static final class AffectedAccesses {
    private record Step(String cluster, Position at, boolean opened) {}

    private final Queries queries;
    private final Filter filter;
    private final Map<Step, Map<PermissionKey, Long>> counted = new HashMap<>();

    AffectedAccesses(Queries queries, Filter filter) {
      this.queries = queries;
      this.filter = filter;
    }

    long count(PermissionKey permission, Position at, boolean opened) {
      if (!queries.covers().at(permission, opened ? at.justBefore() : at).isEmpty()) {
        return 0;
      }
      return counted
          .computeIfAbsent(new Step(permission.cluster(), at, opened), this::load)
          .getOrDefault(permission, 0L);
    }

    private Map<PermissionKey, Long> load(Step step) {
      return PermissionKey.withWholeKinds(
          PermissionKey.aggregate(
              queries.sql(),
              "count(*)",
              "change CROSS JOIN access ON access.id = change.access",
              filter
                  .where(false)
                  .and("time = ? AND seq = ?", step.at().millis(), step.at().sequence())
                  .and("cluster = ?", step.cluster())
                  .and(step.opened() ? "change = 'GRANTED'" : "change IN ('REVOKED', 'ENDED')")),
          Long::sum);
    }
  }
}
