package dev.grantline.audit.query;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.Expiry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks up when grants expire. Few do, so all of a cluster's are read at once. */
final class GrantExpiries {
  /** How far the clock of the process that deletes a grant may be ahead of the bridge's. */
  private static final Duration SKEW = Duration.ofSeconds(1);

  private record Version(Span span, Instant expires) {}

  private final Sql sql;
  private final Map<String, ListMultimap<ObjectId, Version>> byCluster = new HashMap<>();

  GrantExpiries(Sql sql) {
    this.sql = sql;
  }

  /** When the last of the grants behind a permission expires, as they stood at some position. */
  @Nullable Instant of(PermissionKey permission, List<String> grants, Position at) {
    return Expiry.ofAll(
            grants.stream()
                .map(name -> of(permission.cluster(), permission.grant(name), at))
                .toList())
        .orElse(null);
  }

  /** The expiry of a grant whose deletion is a cause, if that time had come. */
  Optional<Instant> behind(String cluster, Cause cause, Position at) {
    return cause.getAction() == Action.DELETED && !cause.getRetired()
        ? of(cluster, cause.getObject(), at.justBefore())
            .filter(expires -> expires.minus(SKEW).toEpochMilli() <= at.millis())
        : Optional.empty();
  }

  boolean areIn(String cluster) {
    return !byCluster.computeIfAbsent(cluster, this::load).isEmpty();
  }

  private Optional<Instant> of(String cluster, ObjectId grant, Position at) {
    return byCluster.computeIfAbsent(cluster, this::load).get(grant).stream()
        .filter(version -> version.span.contains(at))
        .map(Version::expires)
        .findAny();
  }

  private ListMultimap<ObjectId, Version> load(String cluster) {
    ListMultimap<ObjectId, Version> versions = ArrayListMultimap.create();
    sql.list(
        row ->
            versions.put(
                Kind.REFERENCE_GRANT.id(row.text("ns"), row.text("name")),
                new Version(Span.read(row), row.time("expires"))),
        "SELECT * FROM version INDEXED BY expiring_version WHERE cluster = ? AND expires NOT NULL",
        cluster);
    return versions;
  }
}
