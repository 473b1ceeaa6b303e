package dev.grantline.rules.evaluator.internal;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.grantline.rules.evaluator.Shelves;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Shelves on the heap, for replays. */
public final class InMemoryIndex implements Shelves {
  private final Map<String, NavigableSet<String>> shelves = new HashMap<>();

  @Override
  public List<String> on(String shelf, int limit) {
    return on(shelf, "", limit);
  }

  @Override
  public List<String> on(String shelf, String after, int limit) {
    NavigableSet<String> keys = shelves.get(shelf);
    return keys == null
        ? List.of()
        : ImmutableList.copyOf(Iterables.limit(keys.tailSet(after, after.isEmpty()), limit));
  }

  @Override
  public boolean holds(String shelf, String key) {
    NavigableSet<String> keys = shelves.get(shelf);
    return keys != null && keys.contains(key);
  }

  @Override
  public void set(String shelf, String key, boolean present) {
    if (present) {
      shelves.computeIfAbsent(shelf, none -> new TreeSet<>()).add(key);
    } else {
      shelves.computeIfPresent(
          shelf, (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
    }
  }
}
