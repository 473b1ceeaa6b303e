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
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Items as rows, for tables and CSV. */
public record Columns<T>(List<String> header, Rows<T> ofItem) {
  /** Shows a time, and null as nothing. */
  public interface TimeFormat {
    String show(@Nullable Instant time);
  }

  /** The rows of one item. */
  public interface Rows<T> {
    List<List<String>> of(T item, TimeFormat times);
  }

  private interface Cells<T> {
    @Nullable Object[] of(T item);
  }

  static final Columns<Access> ACCESS =
      each(
          List.of("cluster", "from", "to", "since", "until", "grants"),
          item ->
              cells(
                  item.cluster(),
                  item.from(),
                  item.to(),
                  item.since(),
                  item.until(),
                  item.grants()));

  public static final Columns<HistoryItem> HISTORY =
      each(
          List.of(
              "time",
              "cluster",
              "change",
              "from",
              "to",
              "grants",
              "cause",
              "revocation",
              "actor",
              "hint"),
          item ->
              cells(
                  item.time(),
                  item.cluster(),
                  item.change(),
                  item.from(),
                  item.to(),
                  item.grants(),
                  item.cause(),
                  item.revocation(),
                  Actor.describe(item.actor()),
                  item.hint()));

  static final Columns<LogItem> EVENTS =
      each(
          List.of("time", "cluster", "sequence", "type", "object", "hash"),
          item ->
              cells(
                  item.time(),
                  item.cluster(),
                  item.sequence(),
                  item.type() + (item.applied() ? "" : " (not applied)"),
                  item.object(),
                  item.hash()));

  static final Columns<Reach> REACH =
      each(
          List.of("cluster", "type", "from", "binding", "since", "until", "grants"),
          item ->
              cells(
                  item.cluster(),
                  item.type(),
                  item.from(),
                  item.binding(),
                  item.since(),
                  item.until(),
                  item.local() ? "(same namespace)" : item.grants()));

  static final Columns<Unused> UNUSED =
      each(
          List.of("cluster", "from", "to", "since", "last used", "grants"),
          item ->
              cells(
                  item.cluster(),
                  item.from(),
                  item.to(),
                  item.since(),
                  item.lastUsed(),
                  item.grants()));

  static final Columns<Explanation> EXPLAIN =
      new Columns<>(
          List.of(
              "cluster",
              "from",
              "to",
              "permitted",
              "grants",
              "finding",
              "changed",
              "cause",
              "actor",
              "hint"),
          (item, times) ->
              item.hops().stream().map(hop -> row(times, cellsOf(item.cluster(), hop))).toList());

  static final Columns<RevocationReport> REVOCATION =
      new Columns<>(HISTORY.header, (item, times) -> HISTORY.rows(item.affected(), times));

  static final Columns<RevocationItem> REVOCATIONS =
      each(
          List.of("time", "cluster", "cause", "accesses", "revocation", "actor", "hint"),
          item ->
              cells(
                  item.time(),
                  item.cluster(),
                  item.cause(),
                  item.accesses(),
                  item.id(),
                  Actor.describe(item.actor()),
                  item.hint()));

  static final Columns<Refused> REFUSED =
      each(List.of("cluster", "from", "to"), item -> cells(item.cluster(), item.from(), item.to()));

  static final Columns<Edge> MAP =
      each(
          List.of("cluster", "from", "to", "state", "references", "grants"),
          item ->
              cells(
                  item.cluster(),
                  item.from(),
                  item.to(),
                  item.state(),
                  item.references(),
                  item.grants()));

  static final Columns<Period> TIMELINE =
      each(
          List.of("since", "until", "accesses"),
          item -> cells(item.since(), item.until(), item.accesses()));

  public static final Columns<ClusterStatus> STATUS =
      each(
          List.of(
              "cluster",
              "state",
              "last heard",
              "lag",
              "unwritten",
              "refused references",
              "unreadable",
              "unreadable objects"),
          item ->
              cells(
                  item.cluster(),
                  item.state(),
                  item.lastHeard(),
                  item.lag(),
                  item.unwritten(),
                  item.refusedReferences(),
                  item.unreadable().total(),
                  item.unreadable().names()));

  public List<List<String>> rows(List<T> items, TimeFormat times) {
    return items.stream().flatMap(item -> ofItem.of(item, times).stream()).toList();
  }

  private static <T> Columns<T> each(List<String> header, Cells<T> cells) {
    return new Columns<>(header, (item, times) -> List.of(row(times, cells.of(item))));
  }

  private static @Nullable Object[] cells(@Nullable Object... cells) {
    return cells;
  }

  private static List<String> row(TimeFormat times, @Nullable Object... cells) {
    return Arrays.stream(cells).map(cell -> text(cell, times)).toList();
  }

  private static String text(@Nullable Object cell, TimeFormat times) {
    if (cell instanceof List<?> names) {
      return names.stream().map(String::valueOf).collect(joining(","));
    }
    return cell instanceof Instant time ? times.show(time) : Objects.toString(cell, "");
  }

  private static @Nullable Object[] cellsOf(String cluster, Explanation.Hop hop) {
    Decision decision = hop.decision();
    return cells(
        cluster,
        hop.from(),
        hop.to(),
        hop.permitted(),
        hop.grants(),
        hop.finding(),
        decision.changed(),
        decision.cause(),
        decision.cause() == null ? null : Actor.describe(decision.actor()),
        decision.hint());
  }
}
