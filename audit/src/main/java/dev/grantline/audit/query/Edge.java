package dev.grantline.audit.query;

import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * One arrow of the access map: all references from one kind and namespace to another.
 *
 * @param state Used, Unused, or Refused where references lack the permission
 * @param references how many rely on the permission, or lack it
 */
public record Edge(
    String cluster, End from, End to, String state, long references, List<String> grants) {
  /** The map at an instant, with the greatest {@link #weight} first. */
  public static Answer<Edge> at(Filter filter, Window instant, Queries queries) {
    filter.requireKindOfAnEnd();
    WhereClause held = instant.limit(queries.where(filter, false)).and("NOT denied");
    Map<PermissionKey, Long> uses =
        PermissionKey.withWholeKinds(
            PermissionKey.aggregate(queries.sql(), "count(*)", "access", held), Long::sum);
    List<Edge> edges = new ArrayList<>();
    Refused.counts(filter, instant, queries)
        .forEach((key, count) -> edges.add(of(key, "Refused", count, List.of())));
    for (Access permission : queries.permissions(filter, instant).items()) {
      // Within a gap, the map shows the state that was last known.
      if (permission.since().toEpochMilli() > instant.last()) {
        continue;
      }
      PermissionKey key = PermissionKey.of(permission);
      long count = uses.getOrDefault(key, 0L);
      edges.add(of(key, count == 0 ? "Unused" : "Used", count, permission.grants()));
    }
    edges.sort(
        Comparator.comparingLong((Edge edge) -> -edge.weight())
            .thenComparing(Edge::cluster)
            .thenComparing(edge -> edge.to() + " " + edge.from()));
    return queries.answer(edges, filter, instant, true);
  }

  /** Any refusal outweighs any use. */
  public long weight() {
    return references + (grants.isEmpty() ? Integer.MAX_VALUE : 0);
  }

  private static Edge of(PermissionKey key, String state, long references, List<String> grants) {
    return new Edge(key.cluster(), key.from(), key.to(), state, references, grants);
  }
}
