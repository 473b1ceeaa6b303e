package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.UnsignedBytes;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Codec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what one task lately read or wrote on the heap, decoded. Every write also goes to the store
 * at once. Make a new one whenever the task starts, since an aborted transaction takes back what
 * the stores were told.
 */
final class DecodedValueCache {
  private static final long BUDGET = Long.getLong("grantline.decoded.mib", 96) << 20;
  private static final int HEAP_PER_ENTRY = 250;
  private static final int LONG_VALUE = 16 << 10;

  /** The order of a store's keys. */
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(key -> key.getBytes(UTF_8), UnsignedBytes.lexicographicalComparator());

  /** A large revocation reads each value once. Keeping them all would only push the rest out. */
  private static final int KEPT_PER_SLICE = 1_000;

  /** Each change copies a cached shelf, so long ones are read from the store instead. */
  private static final int LONGEST_SHELF = 64;

  /** One budget for the process, however many partitions it holds. */
  private static final Cache<Key, Entry> ENTRIES =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(BUDGET)
          .<Key, Entry>weigher((key, entry) -> entry.heapBytes())
          .build();

  private record Key(Object owner, String key) {}

  private record Entry(@Nullable Object value, int encodedBytes) {
    /** A long value is a great many short strings, which cost the heap far more than their text. */
    int heapBytes() {
      return HEAP_PER_ENTRY + encodedBytes * (encodedBytes > LONG_VALUE ? 12 : 3);
    }
  }

  private int kept;

  void beginSlice() {
    kept = 0;
  }

  <V> Table<V> over(Table<byte[]> stored, Codec<V> codec) {
    return over(stored, codec::encode, codec::decode);
  }

  <V> Table<V> over(Table<byte[]> stored, Function<V, byte[]> encode, Function<byte[], V> decode) {
    return new Table<>() {
      @Override
      @SuppressWarnings("unchecked") // Only this table makes entries under its keys.
      public @Nullable V get(String key) {
        Entry entry = ENTRIES.getIfPresent(new Key(this, key));
        if (entry != null) {
          return (V) entry.value();
        }
        byte[] bytes = stored.get(key);
        V value = bytes == null ? null : decode.apply(bytes);
        note(new Key(this, key), new Entry(value, bytes == null ? 0 : bytes.length));
        return value;
      }

      @Override
      public void put(String key, V value) {
        byte[] bytes = encode.apply(value);
        stored.put(key, bytes);
        note(new Key(this, key), new Entry(value, bytes.length));
      }

      @Override
      public void delete(String key) {
        stored.delete(key);
        note(new Key(this, key), new Entry(null, 0));
      }

      @Override
      public List<String> keysAfter(String prefix, int limit) {
        return stored.keysAfter(prefix, limit);
      }

      @Override
      public List<String> keysAfter(String prefix, String after, int limit) {
        return stored.keysAfter(prefix, after, limit);
      }
    };
  }

  /** Most changes read a shelf that is short or empty, and a scan costs as much as ten reads. */
  Shelves over(Shelves stored) {
    return new Shelves() {
      private final Object floors = new Object();

      @Override
      public List<String> on(String shelf, int limit) {
        return limit == 1 && remembered(shelf) == null ? first(shelf) : on(shelf, "", limit);
      }

      /**
       * A long shelf is often emptied from its front, and a scan from there would pass the
       * tombstones of all that went before. So it starts where the first key last was.
       */
      private List<String> first(String shelf) {
        String floor = floorOf(shelf);
        List<String> keys =
            floor == null
                ? stored.on(shelf, 1)
                : stored.holds(shelf, floor) ? List.of(floor) : stored.on(shelf, floor, 1);
        if (keys.isEmpty()) {
          remember(shelf, keys);
        } else {
          setFloor(shelf, keys.get(0));
        }
        return keys;
      }

      /** No key of the shelf sorts before its floor. */
      private @Nullable String floorOf(String shelf) {
        Entry entry = ENTRIES.getIfPresent(new Key(floors, shelf));
        return entry == null ? null : (String) entry.value();
      }

      private void setFloor(String shelf, String key) {
        ENTRIES.put(new Key(floors, shelf), new Entry(key, key.length()));
      }

      @Override
      public List<String> on(String shelf, String after, int limit) {
        List<String> keys = remembered(shelf);
        if (keys != null) {
          int start =
              after.isEmpty() ? 0 : Math.abs(Collections.binarySearch(keys, after, BY_BYTES) + 1);
          return keys.subList(start, start + Math.min(limit, keys.size() - start));
        }
        keys = stored.on(shelf, after, limit);
        if (after.isEmpty() && keys.size() < limit) {
          remember(shelf, keys);
        }
        return keys;
      }

      @Override
      public boolean holds(String shelf, String key) {
        List<String> keys = remembered(shelf);
        return keys != null ? keys.contains(key) : stored.holds(shelf, key);
      }

      @Override
      public void set(String shelf, String key, boolean present) {
        stored.set(shelf, key, present);
        String floor = present ? floorOf(shelf) : null;
        if (floor != null && BY_BYTES.compare(key, floor) < 0) {
          setFloor(shelf, key);
        }
        List<String> before = remembered(shelf);
        if (before != null) {
          List<String> after = new ArrayList<>(before);
          after.remove(key);
          if (present) {
            after.add(-Collections.binarySearch(after, key, BY_BYTES) - 1, key);
          }
          remember(shelf, after);
        }
      }

      @SuppressWarnings("unchecked") // Only these shelves make entries under their keys.
      private @Nullable List<String> remembered(String shelf) {
        Entry entry = ENTRIES.getIfPresent(new Key(this, shelf));
        return entry == null ? null : (List<String>) entry.value();
      }

      private void remember(String shelf, List<String> keys) {
        if (keys.size() > LONGEST_SHELF) {
          ENTRIES.invalidate(new Key(this, shelf));
          return;
        }
        int bytes = 0;
        for (String key : keys) {
          bytes += key.length();
        }
        note(new Key(this, shelf), new Entry(keys, bytes));
      }
    };
  }

  private void note(Key key, Entry entry) {
    if (kept++ < KEPT_PER_SLICE) {
      ENTRIES.put(key, entry);
    } else {
      ENTRIES.invalidate(key);
    }
  }
}
