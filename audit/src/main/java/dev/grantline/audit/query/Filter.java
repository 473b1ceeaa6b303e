package dev.grantline.audit.query;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clusters, namespace, object or grant that a query is limited to. Namespace, kind and name
 * match either end of a reference; kind and name must match the same end.
 *
 * @param clusters empty for all
 * @param grant NAME or NAMESPACE/NAME
 */
public record Filter(
    List<String> clusters,
    @Nullable String namespace,
    @Nullable Kind kind,
    @Nullable String name,
    @Nullable String grant) {
  public static final Filter NONE = ofClusters(List.of());

  public static Filter ofClusters(List<String> clusters) {
    return new Filter(clusters, null, null, null, null);
  }

  /**
   * A filter as people write it.
   *
   * @param object NAME or KIND/NAME
   */
  public static Filter of(
      List<String> clusters,
      @Nullable String namespace,
      @Nullable String kind,
      @Nullable String object,
      @Nullable String grant) {
    List<String> parts = object == null ? List.of() : Splitter.on('/').splitToList(object);
    Set<Kind> kinds =
        Stream.concat(Stream.ofNullable(kind), parts.stream().limit(Math.max(0, parts.size() - 1)))
            .map(Kind::require)
            .collect(toSet());
    if (kinds.size() > 1) {
      throw new Problem("--kind and --object name different kinds. Give the kind once.");
    }
    return new Filter(
        clusters,
        namespace,
        kinds.stream().findAny().orElse(null),
        parts.isEmpty() ? null : parts.get(parts.size() - 1),
        grant);
  }

  /** Rejects a kind that no reference has, since the empty answer would read as "no access". */
  void requireKindOfAnEnd() {
    if (kind != null
        && Stream.of(Rule.values()).noneMatch(rule -> rule.from() == kind || rule.to() == kind)) {
      throw new Problem(
          "No access has a %s at either end. Use --grant for what a grant covered, or `grantline audit events` for an object's own changes."
              .formatted(kind));
    }
  }

  boolean admitsGrants(String grantNamespace, List<String> grants) {
    return grant == null
        || grants.stream()
            .anyMatch(one -> grant.equals(one) || grant.equals(grantNamespace + "/" + one));
  }

  /** The conditions on a table with from_ and to_ columns. */
  WhereClause where(boolean hasNames) {
    WhereClause where = new WhereClause().anyOf("cluster", clusters);
    if (namespace != null) {
      where.and("(from_ns = ? OR to_ns = ?)", namespace, namespace);
    }
    if (grant != null) {
      // Only narrows the search. Whether the grant covered it at the time is for admitsGrants.
      where.and(
          "(+to_ns, +from_ns) IN (SELECT to_ns, from_ns FROM cover WHERE ? IN (grant_name, to_ns || '/' || grant_name))",
          grant);
    }
    if (hasNames && name != null && kind != null) {
      where.and(
          "(from_kind = ? AND from_name = ? OR to_kind = ? AND to_name = ?)",
          kind.toString(),
          name,
          kind.toString(),
          name);
    } else if (hasNames && name != null) {
      where.and("? IN (from_name, to_name)", name);
    } else if (kind != null) {
      where.and("? IN (from_kind, to_kind)", kind.toString());
    }
    return where;
  }
}
