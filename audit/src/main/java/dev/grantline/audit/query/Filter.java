package dev.grantline.audit.query;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ReferencePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clusters, namespace, object or grant that a query is limited to. Namespace, kind and name
 * match either end of a reference; kind and name must match the same end.
 *
 * @param clusters empty for all
 * @param grant NAME or NAMESPACE/NAME
 * @param objectNamespace that of the named object, at the same end
 */
public record Filter(
    List<String> clusters,
    @Nullable String namespace,
    @Nullable Kind kind,
    @Nullable String name,
    @Nullable String grant,
    @Nullable String objectNamespace) {
  /** One whose object may be in any namespace. */
  public Filter(
      List<String> clusters,
      @Nullable String namespace,
      @Nullable Kind kind,
      @Nullable String name,
      @Nullable String grant) {
    this(clusters, namespace, kind, name, grant, null);
  }

  public static final Filter NONE = ofClusters(List.of());

  public static Filter ofClusters(List<String> clusters) {
    return new Filter(clusters, null, null, null, null);
  }

  /**
   * A filter as people write it.
   *
   * @param object NAME, KIND/NAME or KIND/NAMESPACE/NAME
   */
  public static Filter of(
      List<String> clusters,
      @Nullable String namespace,
      @Nullable String kind,
      @Nullable String object,
      @Nullable String grant) {
    List<String> parts = object == null ? List.of() : Splitter.on('/').splitToList(object);
    if (parts.size() > 3 || (parts.size() == 3 && parts.contains(""))) {
      throw new Problem(
          "Name the object as NAME, KIND/NAME or KIND/NAMESPACE/NAME, not \"%s\"."
              .formatted(object));
    }
    Set<Kind> kinds =
        Stream.concat(Stream.ofNullable(kind), parts.stream().limit(parts.size() > 1 ? 1 : 0))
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
        grant,
        parts.size() == 3 ? parts.get(1) : null);
  }

  /** Rejects a kind that no reference has, since the empty answer would read as "no access". */
  public void requireKindOfAnEnd() {
    if (kind != null && !isAnEnd(kind)) {
      throw new Problem(
          "No access has a %s at either end. Use --grant for what a grant covered, or `grantline audit events` for an object's own changes."
              .formatted(kind));
    }
  }

  private static boolean isAnEnd(Kind kind) {
    return Stream.of(Rule.values()).anyMatch(rule -> rule.from() == kind || rule.to() == kind)
        || ApiFamily.referencesOf(kind).stream()
            .anyMatch(row -> row.fields() != ReferencePath.Fields.LOCAL)
        || ApiFamily.ofGroup(kind.group()).isEmpty();
  }

  /** The one family that can have a part in the answer. Null if any can. */
  @Nullable ApiFamily family() {
    return kind == null || kind == Kind.REFERENCE_GRANT ? null : ApiFamily.covering(kind.group());
  }

  /** Whether a reference passes, leaving aside its cluster and grants. Unnamed ends fail a name. */
  public boolean admits(End from, End to) {
    return (namespace == null
            || namespace.equals(from.namespace())
            || namespace.equals(to.namespace()))
        && (admits(from) || admits(to));
  }

  private boolean admits(End end) {
    return (kind == null || kind.is(end.id()))
        && (name == null || name.equals(end.name()))
        && (objectNamespace == null || objectNamespace.equals(end.namespace()));
  }

  /** Whether one of some grants of a namespace is the one asked for, if any is. */
  public boolean admitsGrants(String grantNamespace, List<String> grants) {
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
    Map<String, String> ofOneEnd = new TreeMap<>();
    Optional.ofNullable(kind).ifPresent(wanted -> ofOneEnd.put("kind", Keys.kindPart(wanted)));
    if (hasNames) {
      Optional.ofNullable(name).ifPresent(wanted -> ofOneEnd.put("name", wanted));
      Optional.ofNullable(objectNamespace).ifPresent(wanted -> ofOneEnd.put("ns", wanted));
    }
    if (!ofOneEnd.isEmpty()) {
      String end =
          ofOneEnd.keySet().stream()
              .map(column -> "%1$s_" + column + " = ?")
              .collect(joining(" AND "));
      where.and(
          "(" + end.formatted("from") + " OR " + end.formatted("to") + ")",
          Stream.concat(ofOneEnd.values().stream(), ofOneEnd.values().stream()).toArray());
    }
    return where;
  }
}
