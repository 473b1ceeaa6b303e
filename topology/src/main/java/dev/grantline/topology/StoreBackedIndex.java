package dev.grantline.topology;

import com.google.common.hash.Hashing;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Keys;
import java.util.List;

/** Shelves in a store: a key for each entry, and a prefix scan for each shelf. */
record StoreBackedIndex(Table<byte[]> store) implements Shelves {
  private static final byte[] PRESENT = {};

  @Override
  public List<String> on(String shelf, int limit) {
    return store.keysAfter(prefix(shelf), limit);
  }

  @Override
  public List<String> on(String shelf, String after, int limit) {
    return store.keysAfter(prefix(shelf), after, limit);
  }

  @Override
  public boolean holds(String shelf, String key) {
    return store.get(prefix(shelf) + key) != null;
  }

  @Override
  public void set(String shelf, String key, boolean present) {
    if (present) {
      store.put(prefix(shelf) + key, PRESENT);
    } else {
      store.delete(prefix(shelf) + key);
    }
  }

  /**
   * Starts with a hash, to scatter a cluster's shelves. A scan of RocksDB ends only at a live key,
   * so among like names that were all just deleted, each scan would wade through the tombstones of
   * all the others.
   */
  private static String prefix(String shelf) {
    String cluster = Keys.clusterPrefix(shelf);
    String name = shelf.substring(cluster.length());
    return cluster
        + Hashing.murmur3_32_fixed().hashUnencodedChars(name).toString().substring(0, 4)
        + name;
  }
}
