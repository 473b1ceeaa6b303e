package dev.grantline.rules.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.UnsignedBytes;
import dev.grantline.rules.evaluator.internal.ClusterEvaluator;
import dev.grantline.rules.evaluator.internal.EvaluationScope;
import dev.grantline.rules.evaluator.internal.InMemoryIndex;
import dev.grantline.rules.evaluator.internal.InMemoryTable;
import dev.grantline.rules.evaluator.internal.JoinForwarder;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.rules.evaluator.internal.WorkTables;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SetMember;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * An evaluator that is given a few steps at a time, and that may crash between any two slices. All
 * that survives a crash is what its tables were told, as bytes.
 */
final class SlicedRun {
  final RecordedResults results = new RecordedResults();

  private final InMemoryIndex index = new InMemoryIndex();
  private final Set<String> shelves = new HashSet<>();
  private final WorkTables work;
  private final Tables tables;
  private final String cluster;
  private final Random random;
  private Cursor cursor = Chain.START;
  private ClusterEvaluator running;
  private int slices;

  SlicedRun(String cluster, long seed) {
    this.cluster = cluster;
    this.random = new Random(seed);
    this.tables =
        new Tables(
            stored(Codec.OBJECT),
            stored(Codec.OBJECT),
            stored(Codec.COVER),
            notingShelves(),
            stored(Codec.OUTCOME),
            new InMemoryTable<>(),
            stored(Codec.PENDING));
    this.work =
        new WorkTables(
            stored(Codec.ofStore(new ClusterWork())),
            stored(Codec.ofStore(new QueuedRecord())),
            stored(Codec.OBJECT),
            stored(Codec.ofStore(new SetMember())),
            stored(Codec.ofStore(new PermissionChange())),
            stored(Codec.ofStore(new OpenRevocation())),
            stored(Codec.ofStore(new SetMember())));
  }

  /** Takes a record, and then works for some slices or none, so that records pile up. */
  void read(ChainedLog.Entry entry) {
    Chain.Step step = Chain.follow(cursor, entry.logged());
    if (step.fit().isApplied()) {
      slice((evaluator, wiring) -> evaluator.offer(step, 0, true, nextSlice(), wiring));
    }
    cursor = step.cursor();
    for (int more = random.nextInt(8); more > 0; more--) {
      resume();
    }
  }

  void finish() {
    while (running.hasWork()) {
      resume();
    }
  }

  int slices() {
    return slices;
  }

  ClusterEvaluator restarted() {
    running = new ClusterEvaluator(cluster, tables, work, EvaluationScope.WHOLE, cursor);
    return running;
  }

  /** The keys that are left in the tables of unfinished work. */
  List<String> leftovers() {
    return Stream.of(
            tables.pending(),
            work.queue(),
            work.parts(),
            work.subjects(),
            work.flips(),
            work.revocations(),
            work.withdrawn())
        .flatMap(table -> table.keysAfter("").stream())
        .toList();
  }

  /** Leaves the tables as a release without the label index and the state of work would have. */
  void forgetWhatFormatOneLacks() {
    running = null;
    work.state().delete("");
    shelves.stream()
        .filter(shelf -> shelf.matches("[lsnku]/.*"))
        .forEach(shelf -> index.on(shelf).forEach(key -> index.set(shelf, key, false)));
  }

  /** Has only the methods of format 1's interface, as another program's index would. */
  private Shelves notingShelves() {
    return new Shelves() {
      @Override
      public List<String> on(String shelf, int limit) {
        return index.on(shelf, limit);
      }

      @Override
      public boolean holds(String shelf, String key) {
        return index.holds(shelf, key);
      }

      @Override
      public void set(String shelf, String key, boolean present) {
        shelves.add(shelf);
        index.set(shelf, key, present);
      }
    };
  }

  private void resume() {
    slice((evaluator, wiring) -> evaluator.resume(nextSlice(), wiring));
  }

  private void slice(BiConsumer<ClusterEvaluator, JoinForwarder> action) {
    ClusterEvaluator evaluator = running == null || random.nextBoolean() ? restarted() : running;
    action.accept(evaluator, JoinForwarder.direct(tables, evaluator.join(), results));
  }

  private SliceBudget nextSlice() {
    slices++;
    int steps = random.nextInt(4) == 0 ? random.nextInt(60) : random.nextInt(4);
    return new SliceBudget(Long.MAX_VALUE, Long.MAX_VALUE, steps);
  }

  /** Sorts by UTF-8, as RocksDB does. */
  private static <V> Table<V> stored(Codec<V> codec) {
    NavigableMap<String, byte[]> entries =
        new TreeMap<>(
            Comparator.comparing(
                key -> key.getBytes(UTF_8), UnsignedBytes.lexicographicalComparator()));
    return new Table<>() {
      @Override
      public V get(String key) {
        return entries.containsKey(key) ? codec.decode(entries.get(key)) : null;
      }

      @Override
      public void put(String key, V value) {
        entries.put(key, codec.encode(value));
      }

      @Override
      public void delete(String key) {
        entries.remove(key);
      }

      @Override
      public List<String> keysAfter(String prefix, int limit) {
        return keysAfter(prefix, "", limit);
      }

      @Override
      public List<String> keysAfter(String prefix, String after, int limit) {
        return entries.tailMap(prefix + after, after.isEmpty()).keySet().stream()
            .takeWhile(key -> key.startsWith(prefix))
            .limit(limit)
            .map(key -> key.substring(prefix.length()))
            .toList();
      }
    };
  }
}
