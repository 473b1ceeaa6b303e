package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table on the heap, for replays. */
public final class InMemoryTable<V> implements Table<V> {
  private final Map<String, V> entries = new HashMap<>();

  /** Null until the first scan. Most tables never have one. */
  private @Nullable NavigableSet<String> ordered;

  @Override
  public @Nullable V get(String key) {
    return entries.get(key);
  }

  @Override
  public void put(String key, V value) {
    if (entries.put(key, value) == null && ordered != null) {
      ordered.add(key);
    }
  }

  @Override
  public void delete(String key) {
    if (entries.remove(key) != null && ordered != null) {
      ordered.remove(key);
    }
  }

  @Override
  public List<String> keysAfter(String prefix, int limit) {
    return keysAfter(prefix, "", limit);
  }

  @Override
  public List<String> keysAfter(String prefix, String after, int limit) {
    if (ordered == null) {
      ordered = new TreeSet<>(entries.keySet());
    }
    List<String> keys = new ArrayList<>();
    for (String key : ordered.tailSet(prefix + after, after.isEmpty())) {
      if (!key.startsWith(prefix) || keys.size() == limit) {
        break;
      }
      keys.add(key.substring(prefix.length()));
    }
    return keys;
  }
}
