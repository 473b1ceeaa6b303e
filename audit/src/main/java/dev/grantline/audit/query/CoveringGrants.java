package dev.grantline.audit.query;

import com.google.common.collect.ImmutableMap;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks up which grants covered a permission, and when. */
final class CoveringGrants {
  /** A permission in one cluster. */
  record PermissionKey(String cluster, End from, End to) {
    /** From a row that has a permission's columns. */
    static PermissionKey read(Sql.Row row) {
      return of(
          row.text("cluster"),
          Permissions.between(
              Keys.objectId(row.text("from_kind"), row.text("from_ns"), ""),
              Keys.objectId(row.text("to_kind"), row.text("to_ns"), row.text("only"))));
    }

    /**
     * An SQL aggregate, such as {@code count(*)}, of some references, by the permission they need.
     */
    static Map<PermissionKey, Long> aggregate(
        Sql sql, String function, String table, WhereClause where) {
      // Only SolAr's kinds are written without a dot, and its grants name no objects.
      String only = "iif(instr(from_kind, '.'), to_name, '') AS only";
      return ImmutableMap.copyOf(
          where.list(
              sql,
              "SELECT cluster, from_kind, from_ns, to_kind, to_ns, %s, %s AS n FROM %s"
                  .formatted(only, function, table),
              "GROUP BY 1, 2, 3, 4, 5, 6",
              row -> Map.entry(read(row), row.number("n"))));
    }

    /** Enters what is known of each permission for one object under that for its kind too. */
    static Map<PermissionKey, Long> withWholeKinds(
        Map<PermissionKey, Long> byNeed, BinaryOperator<Long> merge) {
      Map<PermissionKey, Long> all = new HashMap<>();
      byNeed.forEach((key, value) -> key.sufficient().forEach(one -> all.merge(one, value, merge)));
      return all;
    }

    List<PermissionKey> sufficient() {
      return to.name() == null
          ? List.of(this)
          : List.of(this, new PermissionKey(cluster, from, to.anyName()));
    }

    /** The grant of some name that can give it. */
    ObjectId grant(String name) {
      return ApiFamily.covering(from.group()).grant().id(to.namespace(), name);
    }

    static PermissionKey of(String cluster, Permission permission) {
      return new PermissionKey(cluster, End.from(permission), End.to(permission));
    }

    static PermissionKey of(Access access) {
      return of(access.cluster(), access.from(), access.to());
    }

    static PermissionKey of(String cluster, End from, End to) {
      return of(cluster, Permissions.between(from.id(), to.id()));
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
   * The grants that may have covered an access, or given exactly a permission, for some part of a
   * span that lies in a window.
   */
  List<String> during(String cluster, End from, End to, Span span, Window window) {
    return names(behind(cluster, from, to), overlaps(cluster, span, window), GrantSpan::grant);
  }

  /** The templates behind the same grants. */
  List<String> templatesDuring(String cluster, End from, End to, Span span, Window window) {
    return names(behind(cluster, from, to), overlaps(cluster, span, window), GrantSpan::template);
  }

  private List<GrantSpan> behind(String cluster, End from, End to) {
    PermissionKey permission = PermissionKey.of(cluster, from, to);
    return from.name() == null ? of(permission) : covering(permission);
  }

  /** Of the grants that gave a permission, or a wider one. */
  List<GrantSpan> covering(PermissionKey permission) {
    return permission.sufficient().stream().flatMap(one -> of(one).stream()).toList();
  }

  private Predicate<Span> overlaps(String cluster, Span span, Window window) {
    return held ->
        held.intersect(span).filter(both -> ranges.mayTouch(cluster, both, window)).isPresent();
  }

  List<String> at(PermissionKey permission, Position position) {
    return names(covering(permission), held -> held.contains(position), GrantSpan::grant);
  }

  private List<String> names(
      List<GrantSpan> covers, Predicate<Span> test, Function<GrantSpan, @Nullable String> name) {
    return covers.stream()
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
                "SELECT * FROM cover WHERE cluster = ? AND to_ns = ? AND to_kind = ? AND from_ns = ? AND from_kind = ? AND only = ?",
                key.cluster(),
                key.to().namespace(),
                Keys.kindPart(key.to().id()),
                key.from().namespace(),
                Keys.kindPart(key.from().id()),
                key.to().id().getName()));
  }
}
