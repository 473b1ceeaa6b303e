package dev.grantline.audit.query;

import dev.grantline.audit.model.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Warns of names in a filter that the log has never seen, so no typo reads as "no access". */
final class FilterTypoWarnings {
  private FilterTypoWarnings() {}

  /** One warning for each such name. */
  static List<String> in(Filter filter, Sight sight, Sql sql) {
    String asked = filter.namespace();
    // The same words for a namespace that is hidden and for one that does not exist.
    if (asked != null
        && !sight.fleet()
        && sight.clusters().isEmpty()
        && sight.namespaces().values().stream().noneMatch(seen -> seen.contains(asked))) {
      return List.of(
          "Warning: \"%s\" is not among the namespaces that you may see.".formatted(asked));
    }
    List<String> unseen = new ArrayList<>();
    for (String namespace :
        Stream.of(filter.namespace(), filter.objectNamespace())
            .filter(Objects::nonNull)
            .distinct()
            .toList()) {
      if (lacks(sql, sight, "? IN (ns, to_ns)", namespace)) {
        unseen.add("an object in the namespace \"%s\"".formatted(namespace));
      }
    }
    if (filter.name() != null && lacks(sql, sight, "? IN (name, to_name)", filter.name())) {
      unseen.add("an object named \"%s\"".formatted(filter.name()));
    }

    if (filter.grant() != null && lacks(sql, sight, Queries.IS_GRANT, filter.grant())) {
      unseen.add("the grant \"%s\"".formatted(filter.grant()));
    }
    String lead = sight.fleet() ? "the log has never seen " : "no record that you may see has ";
    return unseen.stream()
        .map(what -> "Warning: " + lead + what + ". Check the spelling.")
        .toList();
  }

  private static boolean lacks(Sql sql, Sight sight, String condition, Object... values) {
    return sight
        .limitObjects(new WhereClause(), "ns", "to_ns")
        .and(condition, values)
        .list(
            sql,
            "SELECT 1 FROM version LEFT JOIN link USING (event, cluster)",
            "LIMIT 1",
            row -> true)
        .isEmpty();
  }
}
