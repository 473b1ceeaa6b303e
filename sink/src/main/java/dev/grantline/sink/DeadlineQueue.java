package dev.grantline.sink;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/** Holds each item until a rising number, such as the time, reaches the item's deadline. */
final class DeadlineQueue<T> {
  private record Place<T>(long until, long arrival, T item) {}

  // Deadlines are compared by their difference, since System.nanoTime may overflow.
  private final NavigableSet<Place<T>> order =
      new TreeSet<>(
          ((Comparator<Place<T>>) (one, other) -> Long.signum(one.until() - other.until()))
              .thenComparingLong(Place::arrival));
  private final Map<T, Place<T>> places = new HashMap<>();
  private long arrivals;

  void add(T item, long until) {
    remove(item);
    Place<T> place = new Place<>(until, arrivals++, item);
    places.put(item, place);
    order.add(place);
  }

  void remove(T item) {
    Place<T> place = places.remove(item);
    if (place != null) {
      order.remove(place);
    }
  }

  /** Removes the items whose wait is over, without looking at the others. */
  List<T> take(LongPredicate reached) {
    List<T> taken = new ArrayList<>();
    while (!order.isEmpty() && reached.test(order.first().until())) {
      T item = order.first().item();
      remove(item);
      taken.add(item);
    }
    return taken;
  }

  int size() {
    return places.size();
  }
}
