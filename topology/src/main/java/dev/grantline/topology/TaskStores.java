package dev.grantline.topology;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.grantline.rules.evaluator.Chain;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.rules.evaluator.internal.WorkTables;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SetMember;
import dev.grantline.schemas.avro.TaskTopics;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.TimestampedKeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One task's tables, laid over Streams' stores. Several tables share a store, because each store is
 * a RocksDB instance for each partition. Names and prefixes are part of the stored format.
 */
final class TaskStores {
  static final String CURSORS = "cursors";
  static final String GRANTS = "grants";
  static final String REFERENCES = "references";
  static final String STATE = "state";
  static final List<String> NAMES = List.of(CURSORS, GRANTS, REFERENCES, STATE);

  // In the store of cursors. A cluster has a name, so its key does not start with a slash.
  private static final String TOPICS = "/topics";
  private static final String NEXT_OFFSET = "/offset";
  private static final String WORK = "/work/";

  // In the store of state: the tables that an evaluation fills, scans and empties.
  private static final String PENDING = "pending/";
  private static final String DUE = "due/";
  private static final String FLIPS = "flip/";
  private static final String REVOCATIONS = "revocation/";
  private static final String WITHDRAWN = "withdrawn/";

  private static final int KEYS_PER_SCAN = 1_000;

  private static final Codec<TaskTopics> TASK_TOPICS = Codec.ofStore(new TaskTopics());
  private static final Codec<ClusterWork> CLUSTER_WORK = Codec.ofStore(new ClusterWork());
  private static final Codec<QueuedRecord> QUEUED = Codec.ofStore(new QueuedRecord());
  private static final Codec<SetMember> MEMBER = Codec.ofStore(new SetMember());
  private static final Codec<PermissionChange> FLIP = Codec.ofStore(new PermissionChange());
  private static final Codec<OpenRevocation> REVOCATION = Codec.ofStore(new OpenRevocation());

  private final DecodedValueCache recent = new DecodedValueCache();
  private final Map<String, KeyValueStore<String, ?>> stores = new LinkedHashMap<>();
  private final Table<byte[]> cursorStore;
  private final Table<byte[]> state;
  private final LargeValueSplitter longValues;
  private final Table<Cursor> cursors;
  private final Map<String, Cursor> decodedCursors = new HashMap<>();
  private final Table<TrailRecord> trailEnds;
  private final Tables tables;
  private final WorkTables work;
  private long nextOffset;
  private @Nullable String cleared;

  TaskStores(ProcessingContext context, TransactionBudget budget) {
    NAMES.forEach(name -> stores.put(name, context.getStateStore(name)));
    KeyValueStore<String, byte[]> stateStore = context.getStateStore(STATE);
    TimestampedKeyValueStore<String, byte[]> grantStore = context.getStateStore(GRANTS);
    longValues = new LargeValueSplitter(StoreBackedTable.plain(stateStore, budget).under("long/"));
    state = new StoreBackedTable<>(stateStore, longValues::split, longValues::join, budget);
    Table<byte[]> grants =
        new StoreBackedTable<>(
            grantStore,
            (key, value) -> {
              throw new IllegalStateException("only its KTable writes the store of grants");
            },
            (key, row) -> longValues.join(GRANTS + "/" + key, row.value()),
            budget);
    cursorStore = StoreBackedTable.plain(context.getStateStore(CURSORS), budget);
    cursors = new EncodedTable<>(cursorStore, Codec.CURSOR);
    trailEnds = new EncodedTable<>(state.under("trail-end/"), Codec.TRAIL);
    tables =
        new Tables(
            new EncodedTable<>(grants, Codec.OBJECT),
            recent.over(state.under("object/"), Codec.OBJECT),
            recent.over(state.under("cover/"), Codec.COVER),
            recent.over(
                new StoreBackedIndex(
                    StoreBackedTable.plain(context.getStateStore(REFERENCES), budget))),
            recent.over(state.under("outcome/"), Codec.OUTCOME),
            recent.over(state.under("count/"), Longs::toByteArray, Longs::fromByteArray),
            new EncodedTable<>(state.under(PENDING), Codec.PENDING));
    work =
        new WorkTables(
            new EncodedTable<>(cursorStore.under(WORK), CLUSTER_WORK),
            new EncodedTable<>(state.under("queue/"), QUEUED),
            new EncodedTable<>(state.under("part/"), Codec.OBJECT),
            new EncodedTable<>(state.under(DUE), MEMBER),
            new EncodedTable<>(state.under(FLIPS), FLIP),
            new EncodedTable<>(state.under(REVOCATIONS), REVOCATION),
            new EncodedTable<>(state.under(WITHDRAWN), MEMBER));
    byte[] offset = cursorStore.get(NEXT_OFFSET);
    nextOffset = offset == null ? 0 : Longs.fromByteArray(offset);
  }

  Tables tables() {
    return tables;
  }

  WorkTables work() {
    return work;
  }

  /**
   * Puts two keys just beyond each of a cluster's tables of work. Streams ends a scan only at the
   * second live key past its range, and RocksDB would step over every deleted key to reach one.
   */
  void markEndsOfWork(String cluster) {
    String beyond = Keys.of(cluster).replace('/', '0');
    for (String table : List.of(PENDING, DUE, FLIPS, REVOCATIONS, WITHDRAWN)) {
      if (state.get(table + beyond + " 1") == null) {
        state.put(table + beyond + " 1", new byte[0]);
        state.put(table + beyond + " 2", new byte[0]);
      }
    }
  }

  void beginSlice() {
    recent.beginSlice();
  }

  /** {@link Chain#START} for a cluster that has no record yet. */
  Cursor cursor(String cluster) {
    return requireNonNullElse(
        decodedCursors.computeIfAbsent(cluster, name -> cursors.get(Keys.of(name))), Chain.START);
  }

  void setCursor(String cluster, Cursor cursor) {
    decodedCursors.put(cluster, cursor);
    cursors.put(Keys.of(cluster), cursor);
  }

  /** The clusters that the task has read a record of. */
  List<String> clusters() {
    try (KeyValueIterator<String, ?> entries = store(CURSORS).all()) {
      return Streams.stream(entries)
          .filter(entry -> !entry.key.startsWith("/"))
          .map(entry -> Keys.parts(entry.key).get(0))
          .toList();
    }
  }

  /** During a rebuild, the last record of each cluster that the trail still holds. */
  Table<TrailRecord> trailEnds() {
    return trailEnds;
  }

  /** The value for a grant in its KTable. If the grant is too long for that, the rest is stored. */
  byte @Nullable [] grantRow(String key, @Nullable ObjectState grant) {
    return longValues.split(GRANTS + "/" + key, grant == null ? null : Codec.OBJECT.encode(grant));
  }

  /** The offset after the last record that was read. */
  long nextOffset() {
    return nextOffset;
  }

  void setNextOffset(long offset) {
    nextOffset = offset;
    cursorStore.put(NEXT_OFFSET, Longs.toByteArray(offset));
  }

  @Nullable TaskTopics topics() {
    byte[] stored = cursorStore.get(TOPICS);
    return stored == null ? null : TASK_TOPICS.decode(stored);
  }

  void setTopics(TaskTopics topics) {
    cursorStore.put(TOPICS, TASK_TOPICS.encode(topics));
  }

  /**
   * Deletes a slice of all that is stored but the note of the topics, and returns whether nothing
   * is left. The tables are of no use afterwards, until the task restarts.
   */
  boolean clear(SliceBudget slice) {
    while (!stores.isEmpty() && slice.hasRoom()) {
      String name = stores.keySet().iterator().next();
      List<String> keys = new ArrayList<>();
      try (KeyValueIterator<String, ?> entries = store(name).range(cleared, null)) {
        Iterators.limit(entries, KEYS_PER_SCAN).forEachRemaining(entry -> keys.add(entry.key));
      }
      for (String key : keys) {
        if (!key.equals(TOPICS)) {
          store(name).put(key, null);
          slice.addRecord(key.length());
        }
      }
      cleared = keys.size() < KEYS_PER_SCAN ? null : keys.get(keys.size() - 1);
      if (cleared == null) {
        stores.remove(name);
      }
    }
    return stores.isEmpty();
  }

  private KeyValueStore<String, ?> store(String name) {
    return requireNonNull(stores.get(name));
  }
}
