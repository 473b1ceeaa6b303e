package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Keys;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;

/** Counters as one slice moves them. Each is read once and written at most once. */
final class BufferedCounters {
  static final String REFUSED = Keys.of("REFUSED");

  private final Table<Long> table;
  private final IntConsumer willWrite;
  private final Map<String, Long> stored = new HashMap<>();
  private final Map<String, Long> added = new LinkedHashMap<>();

  BufferedCounters(Table<Long> table, IntConsumer willWrite) {
    this.table = table;
    this.willWrite = willWrite;
  }

  long get(String key) {
    return stored.computeIfAbsent(key, unread -> requireNonNullElse(table.get(key), 0L))
        + added.getOrDefault(key, 0L);
  }

  void add(String key, long amount) {
    if (!added.containsKey(key)) {
      willWrite.accept(key.length());
    }
    added.merge(key, amount, Long::sum);
  }

  void save() {
    added.forEach(
        (key, amount) -> {
          if (amount == 0) {
            return;
          }
          if (get(key) == 0) {
            table.delete(key);
          } else {
            table.put(key, get(key));
          }
        });
    added.clear();
    stored.clear();
  }
}
