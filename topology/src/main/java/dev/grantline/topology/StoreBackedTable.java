package dev.grantline.topology;

import com.google.common.collect.Iterators;
import dev.grantline.rules.evaluator.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A store as a table. What it writes counts against the transaction's budget.
 *
 * @param wrap from a key and its value, or null, to what the store holds
 * @param unwrap the other way
 */
record StoreBackedTable<S>(
    KeyValueStore<String, S> store,
    BiFunction<String, byte @Nullable [], @Nullable S> wrap,
    BiFunction<String, S, byte @Nullable []> unwrap,
    TransactionBudget budget)
    implements Table<byte[]> {
  private static final StringSerializer KEYS = new StringSerializer();

  /** Reading such a value fills the heap as writing it fills the transaction, so it counts too. */
  private static final int LARGE_VALUE = 64 << 10;

  static StoreBackedTable<byte[]> plain(
      KeyValueStore<String, byte[]> store, TransactionBudget budget) {
    return new StoreBackedTable<>(store, (key, value) -> value, (key, value) -> value, budget);
  }

  @Override
  public byte @Nullable [] get(String key) {
    S stored = store.get(key);
    byte[] value = stored == null ? null : unwrap.apply(key, stored);
    if (value != null && value.length > LARGE_VALUE) {
      budget.count(key, value);
    }
    return value;
  }

  @Override
  public void put(String key, byte[] value) {
    budget.count(key, value);
    store.put(key, wrap.apply(key, value));
  }

  @Override
  public void delete(String key) {
    budget.count(key, null);
    // The store's own delete first reads the old value.
    store.put(key, wrap.apply(key, null));
  }

  @Override
  public List<String> keysAfter(String prefix, int limit) {
    return keysAfter(prefix, "", limit);
  }

  @Override
  public List<String> keysAfter(String prefix, String after, int limit) {
    List<String> keys = new ArrayList<>();
    try (KeyValueIterator<String, S> entries =
        after.isEmpty()
            ? store.prefixScan(prefix, KEYS)
            : store.range(
                prefix + after + '\0',
                prefix + Character.toString(Character.MAX_CODE_POINT).repeat(2))) {
      Iterators.limit(entries, limit)
          .forEachRemaining(entry -> keys.add(entry.key.substring(prefix.length())));
    }
    return keys;
  }
}
