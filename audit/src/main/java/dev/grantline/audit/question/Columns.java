package dev.grantline.audit.question;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Decision;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.MatrixCell;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.Period;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.RevocationItem;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.SearchHit;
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

    /** Shows the time of a change that a snapshot may have found. By default, the time alone. */
    default String show(@Nullable Instant time, @Nullable Instant notBefore) {
      return show(time);
    }

    /** The same format for people, who get a change's whole range in place of its time. */
    default TimeFormat withRanges() {
      TimeFormat plain = this;
      return new TimeFormat() {
        @Override
        public String show(@Nullable Instant time) {
          return plain.show(time);
        }

        @Override
        public String show(@Nullable Instant time, @Nullable Instant notBefore) {
          if (notBefore == null) {
            return show(time);
          }
          return notBefore.equals(Instant.EPOCH)
              ? "before " + show(time)
              : "between " + show(notBefore) + " and " + show(time);
        }
      };
    }
  }

  /** Ends the name of each column that holds the start of a range. */
  private static final String NOT_BEFORE = "not before";

  private record Range(@Nullable Instant time, @Nullable Instant notBefore) {}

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
          column("since", item -> new Range(item.since(), item.sinceNotBefore())),
          column("until", item -> new Range(item.until(), item.untilNotBefore())),
          column("grants", Access::grants),
          column("since not before", Access::sinceNotBefore),
          column("until not before", Access::untilNotBefore));

  static final Columns<Access> PERMISSIONS =
      of(
          column("cluster", Access::cluster),
          column("from", Access::from),
          column("to", Access::to),
          column("since", item -> new Range(item.since(), item.sinceNotBefore())),
          column("until", item -> new Range(item.until(), item.untilNotBefore())),
          column("grants", Access::grants),
          column("expires", Access::expires),
          column("since not before", Access::sinceNotBefore),
          column("until not before", Access::untilNotBefore));

  public static final Columns<HistoryItem> HISTORY =
      of(
          column("time", item -> new Range(item.time(), item.notBefore())),
          column("cluster", HistoryItem::cluster),
          column("change", HistoryItem::change),
          column("from", HistoryItem::from),
          column("to", HistoryItem::to),
          column("grants", HistoryItem::grants),
          column("cause", HistoryItem::cause),
          column("revocation", HistoryItem::revocation),
          column("actor", item -> Actor.describe(item.actor())),
          column("hint", HistoryItem::hint),
          column(NOT_BEFORE, HistoryItem::notBefore));

  static final Columns<PermissionChangeItem> CHANGES =
      of(
          column("time", item -> new Range(item.time(), item.notBefore())),
          column("cluster", PermissionChangeItem::cluster),
          column("change", PermissionChangeItem::change),
          column("grant", PermissionChangeItem::grant),
          column("from", PermissionChangeItem::from),
          column("to", PermissionChangeItem::to),
          column("accesses", PermissionChangeItem::accesses),
          column("cause", PermissionChangeItem::cause),
          column("actor", item -> Actor.describe(item.actor())),
          column("hint", PermissionChangeItem::hint),
          column(NOT_BEFORE, PermissionChangeItem::notBefore));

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
          column("since", item -> new Range(item.since(), item.sinceNotBefore())),
          column("until", item -> new Range(item.until(), item.untilNotBefore())),
          column("grants", item -> item.local() ? "(same namespace)" : item.grants()),
          column("since not before", Reach::sinceNotBefore),
          column("until not before", Reach::untilNotBefore));

  static final Columns<Unused> UNUSED =
      of(
          column("cluster", Unused::cluster),
          column("from", Unused::from),
          column("to", Unused::to),
          column("since", item -> new Range(item.since(), item.sinceNotBefore())),
          column("last used", Unused::lastUsed),
          column("grants", Unused::grants),
          column("verdict", Unused::verdict),
          column("reason", Unused::reason),
          column("since not before", Unused::sinceNotBefore));

  static final Columns<NarrowedGrant> NARROWED =
      of(
          column("cluster", NarrowedGrant::cluster),
          column("grant", NarrowedGrant::grant),
          column("removed", NarrowedGrant::removed),
          column("advice", item -> String.join(" ", item.advice())),
          column("manifest", NarrowedGrant::manifest));

  private static final Columns<ClusterHop> HOPS =
      of(
          column("cluster", ClusterHop::cluster),
          column("from", item -> item.hop().from()),
          column("to", item -> item.hop().to()),
          column("permitted", item -> item.hop().permitted()),
          column("grants", item -> item.hop().grants()),
          column("finding", item -> item.hop().finding()),
          column(
              "changed",
              item ->
                  new Range(item.hop().decision().changed(), item.hop().decision().notBefore())),
          column("cause", item -> item.hop().decision().cause()),
          column("actor", item -> actorOf(item.hop().decision())),
          column("hint", item -> item.hop().decision().hint()),
          column(NOT_BEFORE, item -> item.hop().decision().notBefore()));

  static final Columns<Explanation> EXPLAIN =
      HOPS.forEachOf(
          item -> item.hops().stream().map(hop -> new ClusterHop(item.cluster(), hop)).toList());

  static final Columns<RevocationReport> REVOCATION = HISTORY.forEachOf(RevocationReport::affected);

  static final Columns<RevocationItem> REVOCATIONS =
      of(
          column("time", item -> new Range(item.time(), item.notBefore())),
          column("cluster", RevocationItem::cluster),
          column("cause", RevocationItem::cause),
          column("accesses", RevocationItem::accesses),
          column("revocation", RevocationItem::id),
          column("actor", item -> Actor.describe(item.actor())),
          column("hint", RevocationItem::hint),
          column(NOT_BEFORE, RevocationItem::notBefore));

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

  static final Columns<MatrixCell> MATRIX =
      of(
          column("from first", item -> item.from().first()),
          column("from last", item -> item.from().last()),
          column("to first", item -> item.to().first()),
          column("to last", item -> item.to().last()),
          column("used", MatrixCell::used),
          column("unused", MatrixCell::unused),
          column("refused", MatrixCell::refused));

  static final Columns<SearchHit> SEARCH =
      of(
          column("type", SearchHit::type),
          column("cluster", SearchHit::cluster),
          column("namespace", SearchHit::namespace),
          column("object", SearchHit::object),
          column("id", SearchHit::id));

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

  /** The columns for people: each range stands in one cell, so its start needs no column. */
  public Columns<T> withRanges() {
    int kept = (int) header.stream().takeWhile(name -> !name.endsWith(NOT_BEFORE)).count();
    return new Columns<>(
        header.subList(0, kept),
        (item, times) ->
            Lists.transform(ofItem.of(item, times.withRanges()), row -> row.subList(0, kept)));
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
    if (cell instanceof Range range) {
      return times.show(range.time(), range.notBefore());
    }
    return cell instanceof Instant time ? times.show(time) : Objects.toString(cell, "");
  }

  private static @Nullable String actorOf(Decision decision) {
    return decision.cause() == null ? null : Actor.describe(decision.actor());
  }
}
