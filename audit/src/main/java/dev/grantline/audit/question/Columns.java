package dev.grantline.audit.question;

import static java.util.stream.Collectors.joining;

import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Decision;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.Period;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.RevocationItem;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Unused;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns in which each kind of answer is shown, in tables and in CSV. */
public record Columns<T>(List<String> header, Rows<T> ofItem) {
  /** Shows a time, and null as nothing. */
  public interface TimeFormat {
    String show(@Nullable Instant time);
  }

  /** The rows of one item. */
  public interface Rows<T> {
    List<List<String>> of(T item, TimeFormat times);
  }

  private record Column<T>(String name, Function<T, @Nullable Object> cell) {}

  private record ClusterHop(String cluster, Explanation.Hop hop) {}

  static final Columns<Access> ACCESS =
      of(
          column("cluster", Access::cluster),
          column("from", Access::from),
          column("to", Access::to),
          column("since", Access::since),
          column("until", Access::until),
          column("grants", Access::grants));

  public static final Columns<HistoryItem> HISTORY =
      of(
          column("time", HistoryItem::time),
          column("cluster", HistoryItem::cluster),
          column("change", HistoryItem::change),
          column("from", HistoryItem::from),
          column("to", HistoryItem::to),
          column("grants", HistoryItem::grants),
          column("cause", HistoryItem::cause),
          column("revocation", HistoryItem::revocation),
          column("actor", item -> Actor.describe(item.actor())),
          column("hint", HistoryItem::hint));

  static final Columns<LogItem> EVENTS =
      of(
          column("time", LogItem::time),
          column("cluster", LogItem::cluster),
          column("sequence", LogItem::sequence),
          column("type", item -> item.type() + (item.applied() ? "" : " (not applied)")),
          column("object", LogItem::object),
          column("hash", LogItem::hash));

  static final Columns<Reach> REACH =
      of(
          column("cluster", Reach::cluster),
          column("type", Reach::type),
          column("from", Reach::from),
          column("binding", Reach::binding),
          column("since", Reach::since),
          column("until", Reach::until),
          column("grants", item -> item.local() ? "(same namespace)" : item.grants()));

  static final Columns<Unused> UNUSED =
      of(
          column("cluster", Unused::cluster),
          column("from", Unused::from),
          column("to", Unused::to),
          column("since", Unused::since),
          column("last used", Unused::lastUsed),
          column("grants", Unused::grants));

  private static final Columns<ClusterHop> HOPS =
      of(
          column("cluster", ClusterHop::cluster),
          column("from", item -> item.hop().from()),
          column("to", item -> item.hop().to()),
          column("permitted", item -> item.hop().permitted()),
          column("grants", item -> item.hop().grants()),
          column("finding", item -> item.hop().finding()),
          column("changed", item -> item.hop().decision().changed()),
          column("cause", item -> item.hop().decision().cause()),
          column("actor", item -> actorOf(item.hop().decision())),
          column("hint", item -> item.hop().decision().hint()));

  static final Columns<Explanation> EXPLAIN =
      HOPS.forEachOf(
          item -> item.hops().stream().map(hop -> new ClusterHop(item.cluster(), hop)).toList());

  static final Columns<RevocationReport> REVOCATION = HISTORY.forEachOf(RevocationReport::affected);

  static final Columns<RevocationItem> REVOCATIONS =
      of(
          column("time", RevocationItem::time),
          column("cluster", RevocationItem::cluster),
          column("cause", RevocationItem::cause),
          column("accesses", RevocationItem::accesses),
          column("revocation", RevocationItem::id),
          column("actor", item -> Actor.describe(item.actor())),
          column("hint", RevocationItem::hint));

  static final Columns<Refused> REFUSED =
      of(
          column("cluster", Refused::cluster),
          column("from", Refused::from),
          column("to", Refused::to));

  static final Columns<Edge> MAP =
      of(
          column("cluster", Edge::cluster),
          column("from", Edge::from),
          column("to", Edge::to),
          column("state", Edge::state),
          column("references", Edge::references),
          column("grants", Edge::grants));

  static final Columns<Period> TIMELINE =
      of(
          column("since", Period::since),
          column("until", Period::until),
          column("accesses", Period::accesses));

  public static final Columns<ClusterStatus> STATUS =
      of(
          column("cluster", ClusterStatus::cluster),
          column("state", ClusterStatus::state),
          column("last heard", ClusterStatus::lastHeard),
          column("lag", ClusterStatus::lag),
          column("unwritten", ClusterStatus::unwritten),
          column("refused references", ClusterStatus::refusedReferences),
          column("unreadable", item -> item.unreadable().total()),
          column("unreadable objects", item -> item.unreadable().names()));

  public List<List<String>> rows(List<T> items, TimeFormat times) {
    return items.stream().flatMap(item -> ofItem.of(item, times).stream()).toList();
  }

  /** The same columns for an item that has one row for each of its parts. */
  private <W> Columns<W> forEachOf(Function<W, List<T>> parts) {
    return new Columns<>(header, (item, times) -> rows(parts.apply(item), times));
  }

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  private static <T> Columns<T> of(Column<T>... columns) {
    return new Columns<>(
        Stream.of(columns).map(Column::name).toList(),
        (item, times) ->
            List.of(Stream.of(columns).map(one -> text(one.cell.apply(item), times)).toList()));
  }

  private static <T> Column<T> column(String name, Function<T, @Nullable Object> cell) {
    return new Column<>(name, cell);
  }

  private static String text(@Nullable Object cell, TimeFormat times) {
    if (cell instanceof List<?> names) {
      return names.stream().map(String::valueOf).collect(joining(","));
    }
    return cell instanceof Instant time ? times.show(time) : Objects.toString(cell, "");
  }

  private static @Nullable String actorOf(Decision decision) {
    return decision.cause() == null ? null : Actor.describe(decision.actor());
  }
}
