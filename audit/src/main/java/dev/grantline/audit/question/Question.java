package dev.grantline.audit.question;

import static java.util.Objects.requireNonNull;

import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.MatrixCell;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Period;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.RevocationItem;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.SearchHit;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/**
 * Defines an audit query: its parameters, how it is answered, and its columns. The command line and
 * the API share these, so they cannot disagree.
 *
 * @param name of the command, and of the route
 * @param terms the names of the parameters that it takes
 * @param when works out the time that is asked about
 */
public record Question<T>(
    String name,
    Class<T> item,
    List<String> terms,
    Function<Terms, Window> when,
    Asking<T> asking,
    Columns<T> columns) {

  /** Finds the answer in a model. */
  public interface Asking<T> {
    Answer<T> ask(Queries queries, Terms terms, Window window, Page page);
  }

  public static final Question<Access> ACCESS =
      new Question<>(
          "access",
          Access.class,
          List.of("cluster", "namespace", "kind", "object", "grant", "at", "since", "until"),
          Terms::instantOrRange,
          (queries, terms, window, page) -> queries.access(terms.filter(), window, page),
          Columns.ACCESS);

  public static final Question<Access> PERMISSIONS =
      new Question<>(
          "permissions",
          Access.class,
          ACCESS.terms,
          Terms::instantOrRange,
          (queries, terms, window, page) ->
              page.of(
                  queries.permissions(terms.filter(), window),
                  item -> item.since().toEpochMilli(),
                  Access::cluster),
          Columns.PERMISSIONS);

  public static final Question<HistoryItem> HISTORY =
      new Question<>(
          "history",
          HistoryItem.class,
          List.of("cluster", "namespace", "kind", "object", "grant", "since", "until", "order"),
          Terms::range,
          (queries, terms, window, page) ->
              queries.history(terms.filter(), window, page, terms.newestFirst()),
          Columns.HISTORY);

  public static final Question<PermissionChangeItem> CHANGES =
      new Question<>(
          "changes",
          PermissionChangeItem.class,
          HISTORY.terms,
          Terms::range,
          (queries, terms, window, page) ->
              PermissionChangeItem.during(
                  terms.filter(), window, page, terms.newestFirst(), queries),
          Columns.CHANGES);

  public static final Question<LogItem> EVENTS =
      new Question<>(
          "events",
          LogItem.class,
          List.of("cluster", "namespace", "kind", "object", "grant", "since", "until"),
          Terms::range,
          (queries, terms, window, page) -> queries.events(terms.filter(), window, page),
          Columns.EVENTS);

  public static final Question<Reach> REACH =
      new Question<>(
          "reach",
          Reach.class,
          List.of("cluster", "namespace", "object", "grant", "since", "until"),
          terms -> terms.requireObject().range(),
          (queries, terms, window, page) ->
              page.of(
                  Reach.to(terms.object(), terms.scope(), window, queries),
                  item -> item.since().toEpochMilli(),
                  Reach::cluster),
          Columns.REACH);

  public static final Question<Unused> UNUSED =
      new Question<>(
          "unused",
          Unused.class,
          List.of("cluster", "namespace", "kind", "object", "grant", "for", "ignore-gaps"),
          Terms::recently,
          (queries, terms, window, page) ->
              page.of(
                  unused(queries, terms, window),
                  item -> item.since().toEpochMilli(),
                  Unused::cluster),
          Columns.UNUSED);

  public static final Question<NarrowedGrant> NARROWED =
      new Question<>(
          "narrowed",
          NarrowedGrant.class,
          UNUSED.terms,
          Terms::recently,
          (queries, terms, window, page) ->
              page.of(
                  NarrowedGrant.of(unused(queries, terms, window), terms.filter(), queries),
                  item -> 0,
                  NarrowedGrant::cluster),
          Columns.NARROWED);

  public static final Question<Explanation> EXPLAIN =
      new Question<>(
          "explain",
          Explanation.class,
          List.of("cluster", "namespace", "object", "at"),
          terms -> terms.requireObject().instant(),
          (queries, terms, window, page) ->
              page.of(
                  Explanation.of(terms.object(), terms.scope(), window, queries),
                  item -> 0,
                  Explanation::cluster),
          Columns.EXPLAIN);

  /** It is about the past, so it waits for no heartbeat. */
  public static final Question<RevocationReport> REVOCATION =
      new Question<>(
          "revocation",
          RevocationReport.class,
          List.of("id"),
          terms -> Window.at(Instant.EPOCH, terms.now()),
          (queries, terms, window, page) ->
              RevocationReport.of(terms.required("id"), terms.now(), queries),
          Columns.REVOCATION);

  public static final Question<RevocationItem> REVOCATIONS =
      new Question<>(
          "revocations",
          RevocationItem.class,
          List.of("cluster", "namespace", "since", "until"),
          Terms::range,
          (queries, terms, window, page) ->
              RevocationItem.during(terms.filter(), window, page, queries),
          Columns.REVOCATIONS);

  public static final Question<Refused> REFUSED =
      new Question<>(
          "refused",
          Refused.class,
          List.of("cluster", "namespace", "kind", "object", "at"),
          Terms::instant,
          (queries, terms, window, page) -> Refused.at(terms.filter(), window, page, queries),
          Columns.REFUSED);

  public static final Question<Edge> MAP =
      new Question<>(
          "map",
          Edge.class,
          List.of("cluster", "namespace", "kind", "at", "state", "from", "to"),
          Terms::instant,
          (queries, terms, window, page) ->
              page.of(
                  MapSelection.edges(queries, terms, window),
                  item -> -item.weight(),
                  Edge::cluster),
          Columns.MAP);

  public static final Question<Period> TIMELINE =
      new Question<>(
          "timeline",
          Period.class,
          List.of("cluster", "namespace", "kind", "object", "since", "until"),
          Terms::range,
          (queries, terms, window, page) ->
              page.of(Period.over(terms.filter(), window, queries), item -> 0, item -> ""),
          Columns.TIMELINE);

  static final Question<MatrixCell> MATRIX =
      new Question<>(
          "matrix",
          MatrixCell.class,
          MAP.terms,
          Terms::instant,
          (queries, terms, window, page) ->
              page.of(
                  MatrixCell.of(MapSelection.edges(queries, terms, window)), item -> 0, item -> ""),
          Columns.MATRIX);

  static final Question<Access> EXPIRING =
      new Question<>(
          "expiring",
          Access.class,
          List.of("cluster", "namespace"),
          Terms::instant,
          (queries, terms, window, page) ->
              page.of(
                  queries.expiring(terms.filter(), window),
                  item -> requireNonNull(item.expires()).toEpochMilli(),
                  Access::cluster),
          Columns.PERMISSIONS);

  static final Question<SearchHit> SEARCH =
      new Question<>(
          "search",
          SearchHit.class,
          List.of("text"),
          Terms::range,
          (queries, terms, window, page) ->
              page.of(
                  SearchHit.containing(terms.required("text"), window, queries),
                  item -> 0,
                  item -> ""),
          Columns.SEARCH);

  public static final List<Question<?>> ALL =
      List.of(
          ACCESS,
          PERMISSIONS,
          HISTORY,
          EVENTS,
          REACH,
          UNUSED,
          EXPLAIN,
          REVOCATION,
          REVOCATIONS,
          REFUSED,
          MAP,
          TIMELINE,
          CHANGES,
          NARROWED,
          MATRIX,
          EXPIRING,
          SEARCH);

  private static Answer<Unused> unused(Queries queries, Terms terms, Window window) {
    return queries.unused(terms.filter(), window, terms.ignoredGaps());
  }

  /** The time asked about. It also checks the filter, so a mistake is reported before any wait. */
  public Window window(Terms given) {
    Window window = when.apply(given);
    given.filter();
    return window;
  }
}
