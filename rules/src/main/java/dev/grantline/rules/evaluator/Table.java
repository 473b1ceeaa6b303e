package dev.grantline.rules.evaluator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key-value table that can be scanned by prefix, in memory or in a state store. */
public interface Table<V> {
  @Nullable V get(String key);

  void put(String key, V value);

  void delete(String key);

  /** What follows a prefix in each key that starts with it. */
  default List<String> keysAfter(String prefix) {
    return keysAfter(prefix, Integer.MAX_VALUE);
  }

  /** The same for the first few keys. */
  List<String> keysAfter(String prefix, int limit);

  /**
   * The next keys after one that an earlier call returned, or after the empty string. It may return
   * more than the limit, and returns fewer only if there are no more.
   */
  default List<String> keysAfter(String prefix, String after, int limit) {
    return keysAfter(prefix).stream().filter(key -> key.compareTo(after) > 0).sorted().toList();
  }

  /** The part of this table under a prefix. */
  default Table<V> under(String prefix) {
    Table<V> whole = this;
    return new Table<>() {
      @Override
      public @Nullable V get(String key) {
        return whole.get(prefix + key);
      }

      @Override
      public void put(String key, V value) {
        whole.put(prefix + key, value);
      }

      @Override
      public void delete(String key) {
        whole.delete(prefix + key);
      }

      @Override
      public List<String> keysAfter(String rest, int limit) {
        return whole.keysAfter(prefix + rest, limit);
      }

      @Override
      public List<String> keysAfter(String rest, String after, int limit) {
        return whole.keysAfter(prefix + rest, after, limit);
      }
    };
  }
}
