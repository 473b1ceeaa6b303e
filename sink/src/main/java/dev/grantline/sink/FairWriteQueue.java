package dev.grantline.sink;

import dev.grantline.sink.ApiWrite.Urgency;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Queues writes by urgency. Namespaces take turns, so no tenant waits behind another's crowd. */
final class FairWriteQueue<T> {
  /** The writes of one namespace at one urgency. Lanes of the same urgency take turns. */
  record Lane(Urgency urgency, String namespace) {}

  private final Map<Urgency, Map<String, LaneQueue>> turns = new EnumMap<>(Urgency.class);
  private final Map<T, LaneQueue> places = new HashMap<>();

  private final class LaneQueue {
    private final Lane lane;

    /** Removed items stay until {@link #compact}. A linked set would take ten times the memory. */
    private Deque<T> items = new ArrayDeque<>(1);

    private int size;

    LaneQueue(Lane lane) {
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

    void compact() {
      if (items.size() > 2 * size) {
        items = new ArrayDeque<>(items.stream().filter(this::holds).distinct().toList());
      }
    }
  }

  /** An item that is already there at this urgency keeps its place. */
  void add(T item, Urgency urgency, String namespace) {
    LaneQueue line =
        lines(urgency)
            .computeIfAbsent(namespace, none -> new LaneQueue(new Lane(urgency, namespace)));
    if (!line.holds(item)) {
      remove(item);
      line.compact();
      line.items.add(item);
      line.size++;
      places.put(item, line);
    }
  }

  void remove(T item) {
    LaneQueue line = places.remove(item);
    if (line != null && --line.size == 0) {
      lines(line.lane.urgency()).remove(line.lane.namespace());
    }
  }

  /**
   * Takes an item that is at least as urgent as {@code least}. Passes over the lanes that are
   * closed, and over those that are greedy while another of their urgency waits. This is a scan, so
   * few lanes may be closed or greedy.
   */
  @Nullable T poll(Urgency least, Predicate<Lane> closed, Predicate<Lane> greedy) {
    for (Urgency urgency : EnumSet.range(Urgency.REFUSAL, least)) {
      Map<String, LaneQueue> lines = lines(urgency);
      LaneQueue next = first(lines, closed.or(greedy));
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

  private @Nullable LaneQueue first(Map<String, LaneQueue> lines, Predicate<Lane> passedOver) {
    for (LaneQueue line : lines.values()) {
      if (!passedOver.test(line.lane)) {
        return line;
      }
    }
    return null;
  }

  int size() {
    return places.size();
  }

  private Map<String, LaneQueue> lines(Urgency urgency) {
    return turns.computeIfAbsent(urgency, none -> new LinkedHashMap<>());
  }
}
