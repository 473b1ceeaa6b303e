package dev.grantline.rules.evaluator;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import java.util.List;

/** Shelves on the heap, for replays. */
final class MemoryShelves implements Shelves {
  private final SetMultimap<String, String> keys =
      MultimapBuilder.hashKeys().treeSetValues().build();

  @Override
  public List<String> on(String shelf, int limit) {
    return keys.containsKey(shelf)
        ? ImmutableList.copyOf(Iterables.limit(keys.get(shelf), limit))
        : List.of();
  }

  @Override
  public boolean holds(String shelf, String key) {
    return keys.containsEntry(shelf, key);
  }

  @Override
  public void set(String shelf, String key, boolean present) {
    if (present) {
      keys.put(shelf, key);
    } else {
      keys.remove(shelf, key);
    }
  }
}
