package dev.grantline.sink;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Refusals first, and within an urgency namespaces in turn, so no tenant waits behind a crowd. */
final class FairWriteQueue<T> {
  /** What takes turns. */
  record Lane(ApiWrite.Urgency urgency, String namespace) {}

  private final Map<ApiWrite.Urgency, Map<String, Line>> turns = new EnumMap<>(ApiWrite.Urgency.class);
  private final Map<T, Line> places = new HashMap<>();

  private final class Line {
    private final Lane lane;

    /** Items that have left stay in here for a while. A linked set takes ten times the memory. */
    private Deque<T> items = new ArrayDeque<>(1);

    private int size;

    Line(Lane lane) {
      this.lane = lane;
    }

    boolean holds(T item) {
      return equals(places.get(item));
    }

    T next() {
      T item = items.remove();
      while (!holds(item)) {
        item = items.remove();
      }
      return item;
    }

    void tidy() {
      if (items.size() > 2 * size) {
        items = new ArrayDeque<>(items.stream().filter(this::holds).distinct().toList());
      }
    }
  }

  /** An item that is already there at this urgency keeps its place. */
  void add(T item, ApiWrite.Urgency urgency, String namespace) {
    Line line =
        lines(urgency).computeIfAbsent(namespace, none -> new Line(new Lane(urgency, namespace)));
    if (!line.holds(item)) {
      remove(item);
      line.tidy();
      line.items.add(item);
      line.size++;
      places.put(item, line);
    }
  }

  void remove(T item) {
    Line line = places.remove(item);
    if (line != null && --line.size == 0) {
      lines(line.lane.urgency()).remove(line.lane.namespace());
    }
  }

  /**
   * Takes an item that is at least as urgent as {@code least}. Passes over the lanes that are
   * closed, and over those that are greedy while another of their urgency waits. Both must be few.
   */
  @Nullable T poll(ApiWrite.Urgency least, Predicate<Lane> closed, Predicate<Lane> greedy) {
    for (ApiWrite.Urgency urgency : EnumSet.range(ApiWrite.Urgency.REFUSAL, least)) {
      Map<String, Line> lines = lines(urgency);
      Line next = first(lines, closed.or(greedy));
      next = next == null ? first(lines, closed) : next;
      if (next != null) {
        lines.remove(next.lane.namespace());
        lines.put(next.lane.namespace(), next);
        T item = next.next();
        remove(item);
        return item;
      }
    }
    return null;
  }

  private @Nullable Line first(Map<String, Line> lines, Predicate<Lane> passedOver) {
    for (Line line : lines.values()) {
      if (!passedOver.test(line.lane)) {
        return line;
      }
    }
    return null;
  }

  int size() {
    return places.size();
  }

  private Map<String, Line> lines(ApiWrite.Urgency urgency) {
    return turns.computeIfAbsent(urgency, none -> new LinkedHashMap<>());
  }
}
