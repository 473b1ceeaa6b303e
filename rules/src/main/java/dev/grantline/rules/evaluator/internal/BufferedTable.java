package dev.grantline.rules.evaluator.internal;

import com.google.common.base.CharMatcher;
import dev.grantline.rules.evaluator.Table;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A table of unfinished work. Entries stay on the heap and reach the store only if their slice ends
 * first, so an ordinary change costs the store nothing.
 */
final class BufferedTable<V> {
  /** The last character that UTF-8 and Java's strings put in the same place. */
  private static final char ESCAPE = '\uD7FF';

  private static final CharMatcher ESCAPED = CharMatcher.inRange(ESCAPE, Character.MAX_VALUE);

  private final Table<V> stored;
  private final IntConsumer willWrite;
  private final NavigableMap<String, V> unsaved = new TreeMap<>();
  private boolean storeIsEmpty;
  private @Nullable PagedKeyIterator storedKeys;
  private String lastAsked = "";

  BufferedTable(Table<V> stored, boolean storeIsEmpty, IntConsumer willWrite) {
    this.stored = stored;
    this.storeIsEmpty = storeIsEmpty;
    this.willWrite = willWrite;
  }

  @Nullable V get(String key) {
    V value = unsaved.get(escape(key));
    return value != null || storeIsEmpty ? value : stored.get(escape(key));
  }

  void put(String key, V value) {
    if (unsaved.put(escape(key), value) == null) {
      willWrite.accept(key.length());
    }
  }

  /** The first key after one, in the order of Java's strings. */
  @Nullable String next(String after) {
    String from = escape(after);
    String next = unsaved.higherKey(from);
    if (!storeIsEmpty) {
      if (storedKeys == null || from.compareTo(lastAsked) < 0) {
        storedKeys = PagedKeyIterator.of(stored, "", from);
      }
      lastAsked = from;
      while (storedKeys.hasNext() && storedKeys.peek().compareTo(from) <= 0) {
        storedKeys.next();
      }
      if (storedKeys.hasNext() && (next == null || storedKeys.peek().compareTo(next) < 0)) {
        next = storedKeys.peek();
      }
    }
    return next == null ? null : unescape(next);
  }

  /** Removes the key that {@link #next} has just returned. */
  void remove(String key) {
    String escaped = escape(key);
    unsaved.remove(escaped);
    if (storedKeys != null && storedKeys.hasNext() && storedKeys.peek().equals(escaped)) {
      stored.delete(escaped);
    }
  }

  void save() {
    if (!unsaved.isEmpty()) {
      unsaved.forEach(stored::put);
      unsaved.clear();
      storeIsEmpty = false;
      storedKeys = null;
    }
  }

  /**
   * The order of these keys decides the trail's ids, and a store sorts by UTF-8, which puts emoji
   * elsewhere than Java does. Escaped keys sort the same way in both.
   */
  static String escape(String key) {
    if (ESCAPED.matchesNoneOf(key)) {
      return key;
    }
    StringBuilder escaped = new StringBuilder();
    key.chars()
        .forEach(
            c -> escaped.append(c < ESCAPE ? "" + (char) c : "" + ESCAPE + (char) (c - ESCAPE)));
    return escaped.toString();
  }

  private static String unescape(String key) {
    if (key.indexOf(ESCAPE) < 0) {
      return key;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < key.length(); i++) {
      plain.append(key.charAt(i) == ESCAPE ? (char) (ESCAPE + key.charAt(++i)) : key.charAt(i));
    }
    return plain.toString();
  }
}
