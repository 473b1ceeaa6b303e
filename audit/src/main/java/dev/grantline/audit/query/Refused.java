package dev.grantline.audit.query;

import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import java.util.List;
import java.util.Map;

/** A refusal: a cross-namespace reference by name that no grant covers. */
public record Refused(String cluster, End from, End to) {
  /** The refusals at an instant, in the order in which their referrers last changed. */
  public static Answer<Refused> at(Filter filter, Window instant, Page page, Queries queries) {
    filter.requireKindOfAnEnd();
    return queries.answer(
        page.read(
            queries.sql(),
            "SELECT * FROM reference",
            where(filter, instant, queries),
            new Page.Order(
                "+since", "((SELECT at FROM event WHERE id = reference.event) << 20 | nth)"),
            row -> new Refused(row.text("cluster"), End.read(row, "from"), End.read(row, "to")),
            refused -> true),
        filter,
        instant,
        true);
  }

  /** How many there are under each permission that is missing. */
  static Map<PermissionKey, Long> counts(Filter filter, Window instant, Queries queries) {
    return PermissionKey.aggregate(
        queries.sql(), "count(*)", "reference", where(filter, instant, queries));
  }

  /** How many there are in a cluster. */
  public static long count(String cluster, Window instant, Queries queries) {
    return counts(Filter.ofClusters(List.of(cluster)), instant, queries).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private static WhereClause where(Filter filter, Window instant, Queries queries) {
    return instant
        .limit(queries.where(filter, true))
        .and(
            """
            NOT EXISTS (SELECT 1 FROM cover c INDEXED BY cover_by_permission
              WHERE c.to_ns = reference.to_ns AND c.from_ns = reference.from_ns AND c.cluster = reference.cluster
              AND c.to_kind = reference.to_kind AND c.from_kind = reference.from_kind
              AND c.only IN ('', reference.to_name) AND c.since <= ? AND c.until > ?)""",
            instant.last(),
            instant.first());
  }
}
