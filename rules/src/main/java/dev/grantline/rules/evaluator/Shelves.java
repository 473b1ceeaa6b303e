package dev.grantline.rules.evaluator;

import java.util.List;

/** Named, ordered sets of keys. */
public interface Shelves {
  default List<String> on(String shelf) {
    return on(shelf, Integer.MAX_VALUE);
  }

  /** The first few keys on a shelf. */
  List<String> on(String shelf, int limit);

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
