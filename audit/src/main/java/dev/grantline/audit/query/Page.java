package dev.grantline.audit.query;

import dev.grantline.audit.model.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which page of an answer is wanted, and the code that cuts it out.
 *
 * @param after null for the first
 */
public record Page(int limit, @Nullable Bookmark after) {
  public static final Page ALL = new Page(Integer.MAX_VALUE, null);

  /**
   * An item's rank in its answer. It follows from the topics alone, so that any replica can go on
   * from it.
   *
   * @param place orders the items of one cluster and time
   */
  public record Bookmark(long time, String cluster, long place) {}

  /** The items of a page, and where the next starts if there is one. */
  record Items<T>(List<T> list, @Nullable Bookmark next) {}

  /** The SQL expressions for a bookmark's parts. */
  record Order(String time, String place) {
    Order reversedIf(boolean reversed) {
      return reversed ? new Order("-" + time, "-" + place) : this;
    }
  }

  private record Ranked<T>(Bookmark rank, T item) {}

  private static final Comparator<Bookmark> RANK =
      Comparator.comparingLong(Bookmark::time)
          .thenComparing(Bookmark::cluster)
          .thenComparingLong(Bookmark::place);

  /** Cuts this page from a whole answer that is sorted by a time, then by cluster. */
  public <T> Answer<T> of(Answer<T> whole, ToLongFunction<T> time, Function<T, String> cluster) {
    List<Ranked<T>> rest = new ArrayList<>();
    Map<Bookmark, Long> counts = new HashMap<>();
    for (T item : whole.items()) {
      Bookmark group = new Bookmark(time.applyAsLong(item), cluster.apply(item), 0);
      Bookmark rank =
          new Bookmark(group.time(), group.cluster(), counts.merge(group, 1L, Long::sum));
      if (after == null || RANK.compare(rank, after) > 0) {
        rest.add(new Ranked<>(rank, item));
      }
    }
    Items<T> items = cut(rest);
    return new Answer<>(items.list(), whole.gaps(), whole.notes(), items.next());
  }

  /**
   * Reads this page from the database.
   *
   * @param select starts with SELECT
   * @param keep what SQL cannot decide
   */
  <T> Items<T> read(
      Sql sql,
      String select,
      WhereClause where,
      Order order,
      Function<Sql.Row, T> read,
      Predicate<T> keep) {
    String columns = "%s, cluster, %s".formatted(order.time(), order.place());
    String ranked =
        "SELECT %s AS rank_time, %s AS rank_place, %s"
            .formatted(order.time(), order.place(), select.substring("SELECT".length()));
    List<Ranked<T>> kept = new ArrayList<>();
    Bookmark from = after;
    for (long batch = limit + 1L; ; batch *= 2) {
      WhereClause rest = where.copy();
      if (from != null) {
        rest.and(
            "%s >= ? AND (%s) > (?, ?, ?)".formatted(order.time(), columns),
            from.time(),
            from.time(),
            from.cluster(),
            from.place());
      }
      List<Ranked<T>> rows =
          rest.list(
              sql,
              ranked,
              "ORDER BY " + columns + (limit == Integer.MAX_VALUE ? "" : " LIMIT " + batch),
              row -> new Ranked<>(rank(row), read.apply(row)));
      rows.stream().filter(row -> keep.test(row.item())).forEach(kept::add);
      if (kept.size() > limit || rows.size() < batch) {
        return cut(kept);
      }
      from = rows.get(rows.size() - 1).rank();
    }
  }

  private static Bookmark rank(Sql.Row row) {
    return new Bookmark(row.number("rank_time"), row.text("cluster"), row.number("rank_place"));
  }

  private <T> Items<T> cut(List<Ranked<T>> rows) {
    return new Items<>(
        rows.stream().limit(limit).map(Ranked::item).toList(),
        rows.size() > limit ? rows.get(limit - 1).rank() : null);
  }
}
