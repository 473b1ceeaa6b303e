package dev.grantline.audit.query;

import com.google.common.collect.ImmutableMap;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks up which grants covered a permission, and when. */
final class CoveringGrants {
  /** A permission in one cluster. */
  record PermissionKey(String cluster, End from, End to) {
    static PermissionKey read(Sql.Row row) {
      return new PermissionKey(
          row.text("cluster"), End.read(row, "from", false), End.read(row, "to", false));
    }

    /** An SQL aggregate, such as {@code count(*)}, of some rows for each permission. */
    static Map<PermissionKey, Long> aggregate(
        Sql sql, String function, String table, WhereClause where) {
      return ImmutableMap.copyOf(
          where.list(
              sql,
              "SELECT cluster, from_kind, from_ns, to_kind, to_ns, %s AS n FROM %s"
                  .formatted(function, table),
              "GROUP BY 1, 2, 3, 4, 5",
              row -> Map.entry(read(row), row.number("n"))));
    }

    static PermissionKey of(Access access) {
      return of(access.cluster(), access.from(), access.to());
    }

    static PermissionKey of(String cluster, End from, End to) {
      return new PermissionKey(cluster, from.anyName(), to.anyName());
    }
  }

  /** The time for which one grant covered one permission. */
  record GrantSpan(String grant, @Nullable String template, Span span) {
    static GrantSpan read(Sql.Row row) {
      String template = row.has("template") ? row.text("template") : null;
      return new GrantSpan(row.text("grant_name"), template, Span.read(row));
    }
  }

  private final Sql sql;
  private final SnapshotRanges ranges;
  private final Map<PermissionKey, List<GrantSpan>> loaded = new HashMap<>();

  CoveringGrants(Sql sql, SnapshotRanges ranges) {
    this.sql = sql;
    this.ranges = ranges;
  }

  /** The times when any grant covered a permission. One goes on if another grant takes over. */
  List<Span> spans(PermissionKey permission) {
    return Span.union(of(permission).stream().map(GrantSpan::span));
  }

  /**
   * The grants that may have covered a permission for some part of a span that lies in a window.
   */
  List<String> during(PermissionKey permission, Span span, Window window) {
    return names(permission, overlaps(permission.cluster(), span, window), GrantSpan::grant);
  }

  /** The templates behind the same grants. */
  List<String> templatesDuring(PermissionKey permission, Span span, Window window) {
    return names(permission, overlaps(permission.cluster(), span, window), GrantSpan::template);
  }

  private Predicate<Span> overlaps(String cluster, Span span, Window window) {
    return held ->
        held.intersect(span).filter(both -> ranges.mayTouch(cluster, both, window)).isPresent();
  }

  List<String> at(PermissionKey permission, Position position) {
    return names(permission, held -> held.contains(position), GrantSpan::grant);
  }

  private List<String> names(
      PermissionKey permission, Predicate<Span> test, Function<GrantSpan, @Nullable String> name) {
    return of(permission).stream()
        .filter(held -> test.test(held.span()))
        .map(name)
        .filter(Objects::nonNull)
        .distinct()
        .sorted()
        .toList();
  }

  List<GrantSpan> of(PermissionKey permission) {
    return loaded.computeIfAbsent(
        permission,
        key ->
            sql.list(
                GrantSpan::read,
                "SELECT * FROM cover WHERE cluster = ? AND to_ns = ? AND to_kind = ? AND from_ns = ? AND from_kind = ?",
                key.cluster(),
                key.to().namespace(),
                key.to().kind(),
                key.from().namespace(),
                key.from().kind()));
  }
}
