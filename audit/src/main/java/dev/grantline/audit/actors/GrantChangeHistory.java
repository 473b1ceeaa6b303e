package dev.grantline.audit.actors;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.model.State;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every logged change to the grants of one name, and which of them a user requested. */
final class GrantChangeHistory {
  private static final String VERSIONS =
      """
      SELECT value, since, since_seq, until, until_seq,
        began.blind_since AS began_blind, ended.blind_since AS ended_blind, ended.retired
      FROM version v JOIN event ON event.id = v.event
        LEFT JOIN marker began ON began.cluster = v.cluster AND began.time = since AND began.seq = since_seq
        LEFT JOIN marker ended ON ended.cluster = v.cluster AND ended.time = until AND ended.seq = until_seq
      WHERE v.cluster = ? AND v.kind = ? AND v.ns = ? AND v.name = ? ORDER BY v.event""";

  /** Either end of a version. {@code gapSince} is null if a watch saw it. */
  private record Boundary(Position at, @Nullable Instant gapSince, boolean retired) {}

  private record Version(ObjectState grant, Boundary began, Boundary ended) {
    static Version read(Sql.Row row) {
      Span span = Span.read(row);
      return new Version(
          State.read(row),
          new Boundary(
              span.since(), row.has("began_blind") ? row.time("began_blind") : null, false),
          new Boundary(
              span.until(),
              row.has("ended_blind") ? row.time("ended_blind") : null,
              row.number("retired") != 0));
    }

    boolean follows(Version earlier) {
      return earlier.ended.at.equals(began.at) && earlier.grant.getUid().equals(grant.getUid());
    }
  }

  private final ListMultimap<Position, GrantChange> logged = ArrayListMultimap.create();
  private final NavigableMap<Instant, List<GrantChange>> requested = new TreeMap<>();
  private final IdentityHashMap<GrantChange, GrantChange> deletionRequests =
      new IdentityHashMap<>();
  private final Set<String> uids = new HashSet<>();
  private @Nullable GrantChange pendingDeletion;
  private boolean rolledBack;

  GrantChangeHistory(Sql sql, String cluster, ObjectId id) {
    Version last = null;
    for (Version version :
        sql.list(
            Version::read, VERSIONS, cluster, Keys.kindPart(id), id.getNamespace(), id.getName())) {
      if (last != null && version.follows(last)) {
        edit(last.grant, version);
      } else {
        if (last != null) {
          remove(last);
        }
        create(version);
      }
      last = version;
    }
    if (last != null && !last.ended.at.equals(Position.OPEN)) {
      remove(last);
    }
  }

  /** The changes at one position, in order. A snapshot can find a deletion and a creation. */
  List<GrantChange> at(Position position) {
    return logged.get(position);
  }

  /** The change itself, or if a finalizer held up a deletion, the request that began it. */
  GrantChange requested(GrantChange change) {
    return deletionRequests.getOrDefault(change, change);
  }

  Stream<GrantChange> requestedBetween(Instant from, Instant to) {
    return requested.subMap(from, true, to, true).values().stream().flatMap(List::stream);
  }

  /** Whether etcd was restored under this grant, after which uids and versions come up twice. */
  boolean wasRolledBack() {
    return rolledBack;
  }

  private void create(Version version) {
    rolledBack |= !uids.add(version.grant.getUid());
    pendingDeletion = null;
    noteRequested(log(Action.CREATED, version.began, version.grant, 0));
    noteTerminating(version);
  }

  private void edit(ObjectState before, Version version) {
    rolledBack |= version.grant.getGeneration() < before.getGeneration();
    GrantChange edit = log(Action.UPDATED, version.began, version.grant, before.getGeneration());
    if (before.getTerminating() == version.grant.getTerminating()) {
      noteRequested(edit);
    }
    noteTerminating(version);
  }

  private void noteTerminating(Version version) {
    if (!version.grant.getTerminating()) {
      pendingDeletion = null;
    } else if (pendingDeletion == null) {
      pendingDeletion = change(Action.DELETED, version.began, version.grant, 0);
      noteRequested(pendingDeletion);
    }
  }

  private void remove(Version version) {
    GrantChange removal = log(Action.DELETED, version.ended, version.grant, 0);
    if (pendingDeletion == null) {
      noteRequested(removal);
    } else {
      deletionRequests.put(removal, pendingDeletion);
    }
  }

  private GrantChange log(
      Action action, Boundary boundary, ObjectState grant, long generationBefore) {
    GrantChange change = change(action, boundary, grant, generationBefore);
    logged.put(boundary.at, change);
    return change;
  }

  private void noteRequested(GrantChange change) {
    requested.computeIfAbsent(change.seen(), none -> new ArrayList<>()).add(change);
  }

  private static GrantChange change(
      Action action, Boundary boundary, ObjectState grant, long generationBefore) {
    Instant seen = requireNonNull(boundary.at.time());
    Instant gapSince = boundary.gapSince;
    return new GrantChange(
        new Cause(
            grant.getId(),
            action,
            gapSince != null && !boundary.retired,
            boundary.retired,
            Tenancy.of(grant).map(Tenancy::template).orElse(null)),
        gapSince == null || gapSince.isAfter(seen) ? seen : gapSince,
        seen,
        grant,
        generationBefore);
  }
}
