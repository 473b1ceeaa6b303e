package dev.grantline.audit.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.View;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's objects as they were at one position in its log, for the rules to read. */
public final class State implements View {
  private static final String AT =
      """
      SELECT coalesce(whole, value) AS value FROM version v JOIN event ON event.id = v.event
      WHERE v.cluster = ?1 AND (since, since_seq) <= (?2, ?3) AND (?2, ?3) < (until, until_seq)""";
  private static final String SORTED = " ORDER BY v.kind, v.ns, v.name";

  private final Sql sql;
  private final String cluster;
  private final Position at;
  private final Map<String, ListMultimap<Permission, String>> grantsByNamespace = new HashMap<>();

  public State(Sql sql, String cluster, Position at) {
    this.sql = sql;
    this.cluster = cluster;
    this.at = at;
  }

  public static ObjectState read(Sql.Row row) {
    return requireNonNull(Events.stateAfter(Codec.EVENT.decode(row.bytes("value"))));
  }

  /**
   * Whether the log has ever seen an object, or for a kind that is never read, a reference to it.
   */
  public static boolean knows(Sql sql, String cluster, ObjectId id) {
    return sql.first(
            row -> true,
            ApiFamily.ofGroup(id.getGroup()).isPresent()
                ? "SELECT 1 FROM version WHERE cluster = ? AND kind = ? AND ns = ? AND name = ? LIMIT 1"
                : "SELECT 1 FROM link WHERE cluster = ? AND to_kind = ? AND to_ns = ? AND to_name = ? LIMIT 1",
            cluster,
            Keys.kindPart(id),
            id.getNamespace(),
            id.getName())
        .isPresent();
  }

  /** Every version of an object, oldest first, each with whether a snapshot brought it. */
  public static <T> List<T> versions(
      Sql sql, String cluster, ObjectId id, BiFunction<ObjectState, Boolean, T> version) {
    return sql.list(
        row -> {
          // What a snapshot holds takes effect at its end marker, which is a later record.
          long logged = Codec.EVENT.decode(row.bytes("value")).getSequence();
          return version.apply(read(row), logged != row.number("since_seq"));
        },
        "SELECT coalesce(whole, value) AS value, since_seq FROM version v JOIN event ON event.id = v.event WHERE v.cluster = ? AND v.kind = ? AND v.ns = ? AND v.name = ? ORDER BY v.event",
        cluster,
        Keys.kindPart(id),
        id.getNamespace(),
        id.getName());
  }

  @Override
  public @Nullable ObjectState object(ObjectId id) {
    return where(
            "v.kind = ? AND v.ns = ? AND v.name = ?",
            Keys.kindPart(id),
            id.getNamespace(),
            id.getName())
        .stream()
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean covers(Permission permission) {
    return !grantsCovering(permission).isEmpty();
  }

  public List<String> grantsCovering(Permission permission) {
    ListMultimap<Permission, String> grants =
        grantsByNamespace.computeIfAbsent(permission.getNamespace(), this::index);
    return Permissions.sufficientFor(permission).stream()
        .flatMap(one -> grants.get(one).stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** The grants of every family. */
  public List<ObjectState> grants() {
    return ApiFamily.ALL.stream().flatMap(family -> all(family.grant()).stream()).toList();
  }

  public List<ObjectState> all(Kind kind) {
    return where("v.kind = ?", Keys.kindPart(kind));
  }

  public List<ObjectState> all(Kind kind, String namespace) {
    return where("v.kind = ? AND v.ns = ?", Keys.kindPart(kind), namespace);
  }

  /** The objects that refer to the given one, whether or not a grant permits it. */
  public List<ObjectState> referrers(ObjectId to) {
    return referrers(to, "to_ns = ?");
  }

  /** The objects that refer to one of the same kind and name in another namespace. */
  public List<ObjectState> referrersToNamesakes(ObjectId to) {
    return referrers(to, "to_ns <> ?");
  }

  /** Left to itself, SQLite would save the sorting by reading every version of the cluster. */
  private List<ObjectState> referrers(ObjectId to, String namespace) {
    return select(
        AT.replace("version v", "version v NOT INDEXED"),
        "v.event IN (SELECT event FROM link WHERE cluster = ?1 AND to_kind = ? AND to_name = ? AND %s)"
            .formatted(namespace),
        Keys.kindPart(to),
        to.getName(),
        to.getNamespace());
  }

  private ListMultimap<Permission, String> index(String namespace) {
    ImmutableListMultimap.Builder<Permission, String> grants = ImmutableListMultimap.builder();
    for (ApiFamily family : ApiFamily.ALL) {
      for (ObjectState grant : all(family.grant(), namespace)) {
        Permissions.of(grant)
            .forEach(permission -> grants.put(permission, grant.getId().getName()));
      }
    }
    return grants.build();
  }

  private List<ObjectState> where(String condition, Object... values) {
    return select(AT, condition, values);
  }

  private List<ObjectState> select(String versions, String condition, Object... values) {
    return sql.list(
        State::read,
        versions + " AND " + condition + SORTED,
        Stream.concat(Stream.of(cluster, at.millis(), at.sequence()), Stream.of(values)).toArray());
  }
}
