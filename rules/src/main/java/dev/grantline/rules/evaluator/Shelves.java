package dev.grantline.rules.evaluator;

import java.util.List;

/** A secondary index, which maps a name to an ordered set of keys. Each set is called a shelf. */
public interface Shelves {
  default List<String> on(String shelf) {
    return on(shelf, Integer.MAX_VALUE);
  }

  /** The first few keys on a shelf. */
  List<String> on(String shelf, int limit);

  /**
   * The next keys after one, or after the empty string. It may return more than the limit, and
   * returns fewer only if there are no more.
   */
  default List<String> on(String shelf, String after, int limit) {
    return on(shelf).stream().filter(key -> key.compareTo(after) > 0).sorted().toList();
  }

  boolean holds(String shelf, String key);

  void set(String shelf, String key, boolean present);

  /** The shelves whose names start with a prefix. */
  default Shelves under(String prefix) {
    Shelves all = this;
    return new Shelves() {
      @Override
      public List<String> on(String shelf, int limit) {
        return all.on(prefix + shelf, limit);
      }

      @Override
      public List<String> on(String shelf, String after, int limit) {
        return all.on(prefix + shelf, after, limit);
      }

      @Override
      public boolean holds(String shelf, String key) {
        return all.holds(prefix + shelf, key);
      }

      @Override
      public void set(String shelf, String key, boolean present) {
        all.set(prefix + shelf, key, present);
      }
    };
  }
}
