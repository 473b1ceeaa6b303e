package dev.grantline.topology;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Longs;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.TimestampedKeyValueStore;
import org.apache.kafka.streams.state.ValueAndTimestamp;
import org.jspecify.annotations.Nullable;

/** The evaluator's tables, laid over Streams' stores. Names and prefixes are stored. */
final class StoreTables {
  static final String GRANTS = "grants";
  static final String REFERENCES = "references";
  static final String STATE = "state";
  static final String CURSORS = "cursors";

  private StoreTables() {}

  static Table<Cursor> cursors(ProcessingContext context) {
    return new StoreTable<Cursor, byte[]>(
        context.getStateStore(CURSORS), Codec.CURSOR::encode, Codec.CURSOR::decode);
  }

  /** Several tables share one store, because each store is a RocksDB instance per partition. */
  static Tables tables(ProcessingContext context, RecentValues recent) {
    TimestampedKeyValueStore<String, ObjectState> grants = context.getStateStore(GRANTS);
    Table<byte[]> state = bytes(context, STATE);
    return new Tables(
        new StoreTable<>(
            grants,
            grant -> ValueAndTimestamp.make(grant, context.currentStreamTimeMs()),
            ValueAndTimestamp::value),
        recent.over(state.under("object/"), Codec.OBJECT),
        recent.over(state.under("cover/"), Codec.COVER),
        recent.over(new StoreShelves(bytes(context, REFERENCES))),
        recent.over(state.under("outcome/"), Codec.OUTCOME),
        recent.over(state.under("count/"), Longs::toByteArray, Longs::fromByteArray),
        recent.over(state.under("pending/"), Codec.PENDING));
  }

  private static Table<byte[]> bytes(ProcessingContext context, String store) {
    return new StoreTable<byte[], byte[]>(
        context.getStateStore(store), bytes -> bytes, bytes -> bytes);
  }

  private record StoreTable<V, S>(
      KeyValueStore<String, S> store, Function<V, S> wrap, Function<S, V> unwrap)
      implements Table<V> {
    private static final StringSerializer KEYS = new StringSerializer();

    @Override
    public @Nullable V get(String key) {
      S stored = store.get(key);
      return stored == null ? null : unwrap.apply(stored);
    }

    @Override
    public void put(String key, V value) {
      store.put(key, wrap.apply(value));
    }

    @Override
    public void delete(String key) {
      // The store's own delete first reads the old value.
      store.put(key, null);
    }

    @Override
    public List<String> keysAfter(String prefix, int limit) {
      List<String> keys = new ArrayList<>();
      try (KeyValueIterator<String, S> entries = store.prefixScan(prefix, KEYS)) {
        Iterators.limit(entries, limit)
            .forEachRemaining(entry -> keys.add(entry.key.substring(prefix.length())));
      }
      return keys;
    }
  }
}
