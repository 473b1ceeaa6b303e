package dev.grantline.audit.query;

import dev.grantline.audit.Json;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The clusters and namespaces that a caller may see. Queries filter by it before they count, page
 * or warn, so a hidden record changes no answer.
 *
 * @param fleet whether the caller sees every cluster whole
 * @param clusters those that are seen whole
 * @param namespaces for each other cluster, the namespaces that are seen
 */
public record Sight(boolean fleet, Set<String> clusters, Map<String, Set<String>> namespaces) {
  public static final Sight EVERYTHING = new Sight(true, Set.of(), Map.of());

  /** Comes with every answer to a caller who does not see everything. */
  public static final String NOTE = "This answer has only the records that you may see.";

  public boolean seesAll(String cluster) {
    return fleet || clusters.contains(cluster);
  }

  public boolean seesAny(String cluster) {
    return seesAll(cluster) || namespaces.containsKey(cluster);
  }

  public boolean sees(String cluster, String namespace) {
    return seesAll(cluster) || namespaces.getOrDefault(cluster, Set.of()).contains(namespace);
  }

  boolean seesEither(String cluster, End from, End to) {
    return sees(cluster, from.namespace()) || sees(cluster, to.namespace());
  }

  /** A cause without its template, for a caller who may not see templates. */
  Cause shown(String cluster, Cause cause) {
    return seesAll(cluster)
        ? cause
        : new Cause(
            cause.getObject(), cause.getAction(), cause.getInSnapshot(), cause.getRetired(), null);
  }

  /** {@link #limit} for rows about objects. A tenant sees no namespace, template or RoleBinding. */
  WhereClause limitObjects(WhereClause where, String... columns) {
    if (fleet) {
      return where;
    }
    return limit(where, columns)
        .and(
            "(+kind IN (SELECT value FROM json_each(?)) OR +cluster IN (SELECT value FROM json_each(?)))",
            Json.MAPPER.writeValueAsString(
                ApiFamily.ALL.stream()
                    .flatMap(family -> family.kinds().stream())
                    .map(Keys::kindPart)
                    .toList()),
            Json.MAPPER.writeValueAsString(clusters));
  }

  /** Keeps the rows with a visible namespace in any of some columns. */
  WhereClause limit(WhereClause where, String... columns) {
    if (fleet) {
      return where;
    }
    String pairs =
        Json.MAPPER.writeValueAsString(
            namespaces.entrySet().stream()
                .flatMap(in -> in.getValue().stream().map(name -> List.of(in.getKey(), name)))
                .toList());
    StringBuilder condition = new StringBuilder("+cluster IN (SELECT value FROM json_each(?))");
    List<Object> values = new ArrayList<>(List.of(Json.MAPPER.writeValueAsString(clusters)));
    for (String column : columns) {
      condition.append(
          " OR (+cluster, +%s) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))"
              .formatted(column));
      values.add(pairs);
    }
    return where.and("(" + condition + ")", values.toArray());
  }
}
