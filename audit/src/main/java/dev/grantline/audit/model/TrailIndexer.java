package dev.grantline.audit.model;

import com.google.common.collect.ObjectArrays;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;
import java.util.stream.Stream;

/** Writes trail records into the cache, as the spans for which permissions and accesses held. */
record TrailIndexer(Sql sql) {
  private static final long OPEN = Long.MAX_VALUE;

  /** One kind of each group that is watched together, and that access depends on. */
  private static final List<Kind> KINDS_WITH_GAPS =
      Stream.concat(ApiFamily.ALL.stream().map(ApiFamily::grant), Stream.of(Kind.RENDER_ARTIFACT))
          .toList();

  /** {@code place} orders a cluster's records, so it must rise from each to the next. */
  void add(TrailRecord record, long place) {
    String cluster = record.getCluster();
    Position at = Position.of(record.getTime(), record.getSequence());
    if (record.getBody() instanceof AccessChange change) {
      access(cluster, at, change, place);
    } else if (record.getBody() instanceof PermissionChange change) {
      cover(cluster, at, change);
      coverChange(cluster, at, change, place);
    } else if (record.getBody() instanceof Gap gap) {
      long since = gap.getSince().toEpochMilli();
      for (Kind kind : KINDS_WITH_GAPS) {
        if (gap.getKinds().contains(kind.qualifiedName())) {
          sql.update(
              "INSERT INTO gap VALUES (?, ?, ?, ?)",
              cluster,
              Keys.kindPart(kind),
              since,
              at.millis());
        }
      }
    } else if (record.getBody() instanceof Revocation revocation) {
      sql.update(
          "INSERT OR IGNORE INTO revocation VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
          revocation.getId(),
          Codec.TRAIL.encode(record),
          cluster,
          Keys.kindPart(revocation.getCause().getObject()),
          revocation.getCause().getObject().getNamespace(),
          revocation.getCause().getObject().getName(),
          at.millis(),
          at.sequence(),
          place);
    }
  }

  private void cover(String cluster, Position at, PermissionChange change) {
    ObjectId from = Permissions.from(change.getPermission());
    ObjectId to = Permissions.to(change.getPermission());
    String statement =
        change.getOpened()
            ? "INSERT INTO cover (template, since, since_seq, cluster, to_ns, to_kind, from_ns, from_kind, only, grant_kind, grant_name) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            : """
          UPDATE cover SET template = coalesce(template, ?), until = ?, until_seq = ?
          WHERE cluster = ? AND to_ns = ? AND to_kind = ? AND from_ns = ? AND from_kind = ? AND only = ? AND grant_kind = ? AND grant_name = ? AND until =\s"""
                + OPEN;
    sql.update(
        statement,
        change.getCause().getTemplate(),
        at.millis(),
        at.sequence(),
        cluster,
        to.getNamespace(),
        Keys.kindPart(to),
        from.getNamespace(),
        Keys.kindPart(from),
        to.getName(),
        Keys.kindPart(change.getCause().getObject()),
        change.getGrant());
  }

  private void coverChange(String cluster, Position at, PermissionChange change, long place) {
    ObjectId from = Permissions.from(change.getPermission());
    ObjectId to = Permissions.to(change.getPermission());
    Cause cause = change.getCause();
    sql.update(
        "INSERT INTO cover_change VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        cluster,
        to.getNamespace(),
        Keys.kindPart(to),
        from.getNamespace(),
        Keys.kindPart(from),
        to.getName(),
        change.getGrant(),
        change.getOpened(),
        at.millis(),
        at.sequence(),
        place,
        Keys.of(cause.getObject()),
        cause.getAction().name(),
        cause.getInSnapshot(),
        cause.getRetired(),
        cause.getTemplate());
  }

  private void access(String cluster, Position at, AccessChange change, long place) {
    ObjectId from = change.getFrom();
    ObjectId to = change.getTo();
    Cause cause = change.getCause();
    Object[] values = {
      at.millis(),
      at.sequence(),
      cluster,
      from.getNamespace(),
      Keys.kindPart(from),
      from.getName(),
      to.getNamespace(),
      Keys.kindPart(to),
      to.getName()
    };
    // A denial is a span that ends where it begins. It is history, and never access.
    String statement =
        switch (change.getChange()) {
          case GRANTED ->
              """
          INSERT INTO access (since, since_seq, cluster, from_ns, from_kind, from_name, to_ns, to_kind, to_name, place)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""";
          case DENIED ->
              """
          INSERT INTO access (since, since_seq, cluster, from_ns, from_kind, from_name, to_ns, to_kind, to_name, place, until, until_seq, denied)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?1, ?2, 1) RETURNING id""";
          case REVOKED, ENDED ->
              """
          UPDATE access INDEXED BY open_access SET until = ?, until_seq = ?
          WHERE cluster = ? AND from_ns = ? AND from_kind = ? AND from_name = ? AND to_ns = ? AND to_kind = ? AND to_name = ?
          AND until =\s"""
                  + OPEN
                  + " RETURNING id";
        };
    boolean opens = change.getChange() == Change.GRANTED || change.getChange() == Change.DENIED;
    sql.first(
            row -> row.number("id"),
            statement,
            opens ? ObjectArrays.concat(values, (Object) place) : values)
        .ifPresent(
            access ->
                sql.update(
                    "INSERT INTO change VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    access,
                    at.millis(),
                    at.sequence(),
                    change.getChange().name(),
                    Keys.of(cause.getObject()),
                    cause.getAction().name(),
                    cause.getInSnapshot(),
                    cause.getRetired(),
                    change.getRevocation(),
                    cause.getTemplate(),
                    place));
  }
}
