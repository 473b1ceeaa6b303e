package dev.grantline.audit.model;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.rules.Link;
import dev.grantline.rules.evaluator.Chain;
import dev.grantline.rules.evaluator.internal.TrailIds;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.Expiry;
import dev.grantline.schemas.internal.LargeObjectParts;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the log's records, the span of each version of each object, and the actors. */
final class LogIndexer {
  private static final long OPEN = Long.MAX_VALUE;

  private final Sql sql;
  private final Map<String, Cursor> cursors = new HashMap<>();
  private final SetMultimap<String, String> namespaces = HashMultimap.create();
  private final Set<String> clustersWithParts;
  private long lastRow;

  LogIndexer(Sql sql) {
    this.sql = sql;
    this.clustersWithParts =
        new HashSet<>(sql.list(row -> row.text("cluster"), "SELECT cluster FROM part"));
    this.lastRow =
        sql.first(row -> row.number("id"), "SELECT coalesce(max(id), 0) AS id FROM event")
            .orElseThrow();
  }

  void add(Logged logged, byte[] value, int partition, long offset) {
    Event event = logged.event();
    String cluster = event.getCluster();
    Chain.Step step = Chain.follow(cursors.computeIfAbsent(cluster, this::load), logged);
    cursors.put(cluster, step.cursor());
    ObjectId id = requireNonNullElse(Events.objectOf(event), new ObjectId("", "", "", ""));
    long row = ++lastRow;
    sql.update(
        "INSERT INTO event VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row,
        cluster,
        event.getTime().toEpochMilli(),
        id.getKind().isEmpty() ? "" : Keys.kindPart(id),
        id.getNamespace(),
        id.getName(),
        step.fit().isApplied(),
        partition,
        offset,
        value);
    if (step.fit().isApplied()) {
      apply(step, row);
    }
  }

  void add(Head head) {
    sql.update(
        "INSERT INTO cluster (name, head) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET head = ?2",
        head.getCluster(),
        Checkpoints.encode(head));
  }

  void add(String cluster, Heartbeat heartbeat) {
    sql.update(
        "UPDATE cluster SET proven = ? WHERE name = ?",
        heartbeat.provenUntil().toEpochMilli(),
        cluster);
  }

  void add(ActorRecord actor) {
    sql.update(
        "INSERT OR IGNORE INTO actor VALUES (?, ?, ?, ?, ?)",
        actor.getCluster(),
        actor.getNamespace(),
        actor.getName(),
        Hashes.of(actor).bytes(),
        Codec.ACTOR.encode(actor));
  }

  /** Call before each commit. */
  void flush() {
    cursors.forEach(
        (cluster, cursor) ->
            sql.update(
                "UPDATE cluster SET cursor = ? WHERE name = ?",
                Codec.CURSOR.encode(cursor),
                cluster));
    cursors.clear();
  }

  private Cursor load(String cluster) {
    sql.update("INSERT OR IGNORE INTO cluster (name) VALUES (?)", cluster);
    return sql.first(
            row -> Codec.CURSOR.decode(row.bytes("cursor")),
            "SELECT cursor FROM cluster WHERE name = ? AND cursor NOT NULL",
            cluster)
        .orElse(Chain.START);
  }

  private void apply(Chain.Step step, long row) {
    Event event = step.logged().event();
    Position at = Position.of(event.getTime(), event.getSequence());
    SnapshotBegan snapshot = step.snapshot();
    if (event.getBody() instanceof SnapshotBegan) {
      takeParts(event.getCluster());
      sql.update("UPDATE cluster SET snapshot_row = ? WHERE name = ?", row, event.getCluster());
    } else if (event.getBody() instanceof SnapshotEnded && snapshot != null) {
      endSnapshot(event.getCluster(), snapshot, at, step.logged().hash());
    } else if (event.getBody() instanceof ClusterReleased released && released.getRetired()) {
      List.of(Kind.values()).forEach(kind -> closeAll(event.getCluster(), kind, at));
      mark(event.getCluster(), at, event.getTime(), true);
    } else if (snapshot == null) {
      change(event, row, at, step.logged().hash());
    }
  }

  /** As in the topology, a snapshot takes effect at its end marker, all at once. */
  private void endSnapshot(String cluster, SnapshotBegan snapshot, Position at, Hash marker) {
    mark(cluster, at, requireNonNullElse(snapshot.getGapSince(), Instant.EPOCH), false);
    for (Kind kind : Kind.values()) {
      if (snapshot.getKinds().contains(kind.qualifiedName())) {
        sql.update(
            "INSERT OR IGNORE INTO began VALUES (?, ?, ?)",
            cluster,
            Keys.kindPart(kind),
            at.millis());
        if (snapshot.getFull()) {
          closeAll(cluster, kind, at);
        }
      }
    }
    long after =
        sql.first(
                row -> row.number("snapshot_row"),
                "SELECT snapshot_row FROM cluster WHERE name = ?",
                cluster)
            .orElseThrow();
    for (var page = appliedRecords(cluster, after);
        !page.isEmpty();
        page = appliedRecords(cluster, after)) {
      page.forEach(
          record -> change(Codec.EVENT.decode(record.getValue()), record.getKey(), at, marker));
      after = page.get(page.size() - 1).getKey();
    }
  }

  /** The next few, by their rows. A snapshot may not fit the heap, and a record can be large. */
  private List<Map.Entry<Long, byte[]>> appliedRecords(String cluster, long afterRow) {
    return sql.list(
        row -> Map.entry(row.number("id"), row.bytes("value")),
        "SELECT id, value FROM event NOT INDEXED WHERE id > ? AND cluster = ? AND applied ORDER BY id LIMIT 100",
        afterRow,
        cluster);
  }

  /** Empty unless the cluster's last records were the parts of a large object. */
  @CanIgnoreReturnValue
  private List<ObjectState> takeParts(String cluster) {
    if (!clustersWithParts.remove(cluster)) {
      return List.of();
    }
    List<ObjectState> parts =
        sql.list(
            row -> Codec.OBJECT.decode(row.bytes("object")),
            "SELECT object FROM part WHERE cluster = ? ORDER BY id",
            cluster);
    sql.update("DELETE FROM part WHERE cluster = ?", cluster);
    return parts;
  }

  private void mark(String cluster, Position at, Instant blindSince, boolean retired) {
    sql.update(
        "REPLACE INTO marker VALUES (?, ?, ?, ?, ?)",
        cluster,
        at.millis(),
        at.sequence(),
        blindSince.toEpochMilli(),
        retired);
  }

  private void closeAll(String cluster, Kind kind, Position at) {
    sql.update(
        "UPDATE version INDEXED BY open_version SET until = ?, until_seq = ? WHERE cluster = ? AND kind = ? AND until = "
            + OPEN,
        at.millis(),
        at.sequence(),
        cluster,
        Keys.kindPart(kind));
  }

  private void noteNamespace(String cluster, String name) {
    if (namespaces.put(cluster, name) && Names.isNamespace(name)) {
      sql.update("INSERT OR IGNORE INTO namespace VALUES (?, ?)", cluster, name);
    }
  }

  /** The position and the hash are those of the record with which the change takes effect. */
  private void change(Event event, long row, Position at, Hash hash) {
    ObjectId id = Events.objectOf(event);
    ObjectState logged = Events.stateAfter(event);
    if (logged != null && LargeObjectParts.isPart(logged.getId())) {
      clustersWithParts.add(event.getCluster());
      sql.update(
          "INSERT INTO part VALUES (?, ?, ?)",
          row,
          event.getCluster(),
          Codec.OBJECT.encode(logged));
      return;
    }
    List<ObjectState> parts = takeParts(event.getCluster());
    if (id == null) {
      return;
    }
    sql.update(
        "UPDATE version INDEXED BY open_version SET until = ?, until_seq = ? WHERE cluster = ? AND kind = ? AND ns = ? AND name = ? AND until = "
            + OPEN,
        at.millis(),
        at.sequence(),
        event.getCluster(),
        Keys.kindPart(id),
        id.getNamespace(),
        id.getName());
    ObjectState object =
        logged == null || parts.isEmpty() ? logged : LargeObjectParts.join(parts, logged);
    if (object != null) {
      if (ApiFamily.ofGroup(id.getGroup()).isPresent()) {
        noteNamespace(event.getCluster(), id.getNamespace());
      }
      int nth = 0;
      for (Link link : NamedReference.all(object)) {
        ObjectId to = link.to();
        noteNamespace(event.getCluster(), to.getNamespace());
        sql.update(
            "INSERT INTO link VALUES (?, ?, ?, ?, ?, ?, ?)",
            row,
            nth++,
            event.getCluster(),
            Keys.kindPart(to),
            to.getNamespace(),
            to.getName(),
            link.crosses());
      }
      if (object.getSpec() instanceof GrantSpec grant) {
        grant.getFrom().forEach(from -> noteNamespace(event.getCluster(), from.getNamespace()));
      }
      sql.update(
          "INSERT INTO version (event, cluster, kind, ns, name, whole, expires, opening, since, since_seq) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          row,
          event.getCluster(),
          Keys.kindPart(id),
          id.getNamespace(),
          id.getName(),
          parts.isEmpty()
              ? null
              : Codec.EVENT.encode(Event.newBuilder(event).setBody(new ObjectSeen(object)).build()),
          Expiry.of(object).map(Instant::toEpochMilli).orElse(null),
          ApiFamily.isGrant(id) ? TrailIds.ofOpening(hash, id) : null,
          at.millis(),
          at.sequence());
    }
  }
}
