package dev.grantline.cli.internal.audit;

import dev.grantline.audit.api.ApiClient;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.admin.ExportCommand;
import dev.grantline.cli.internal.options.ApiClientOptions;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code audit} command, and a subcommand for each {@link Question}. */
@Command(
    name = "audit",
    footer = "  grantline audit history -n catalog --since 1h",
    description = "Says who had access when.")
public final class AuditCommand {
  public static final List<Class<?>> COMMANDS =
      List.of(
          AccessQuery.class,
          PermissionsQuery.class,
          HistoryQuery.class,
          ChangesQuery.class,
          ReachQuery.class,
          UnusedQuery.class,
          ExplainQuery.class,
          RevocationQuery.class,
          EventsQuery.class,
          WatchCommand.class,
          ReportCommand.class,
          VerifyCommand.class,
          ExportCommand.class,
          ActorsCommand.class);

  private AuditCommand() {}

  /** Turns flags into terms, asks a model or a server, and prints the answer. */
  abstract static class Query<T> implements Runnable {
    @Mixin AnswerOutputOptions answers;

    @Mixin private LogSourceOptions logSource;

    @Mixin private ApiClientOptions server;

    final Question<T> question;

    Query(Question<T> question) {
      this.question = question;
    }

    abstract void addTo(Terms terms);

    void print(Answer<T> answer, Window window) {
      answers.print(answer, window, question.columns());
    }

    @Override
    public void run() {
      ask(question, this::print);
    }

    <A> void ask(Question<A> asked, BiConsumer<Answer<A>, Window> printer) {
      Terms terms = new Terms(answers.now());
      if (asked.terms().contains("cluster")) {
        terms.with("cluster", logSource.clusters());
      }
      addTo(terms);
      Window window = asked.window(terms);
      Optional<ApiClient> client = server.client();
      printer.accept(
          client.isPresent() ? client.get().ask(asked, terms) : askLog(asked, terms, window),
          window);
    }

    private <A> Answer<A> askLog(Question<A> asked, Terms terms, Window window) {
      return logSource.query(
          window::horizon, sql -> asked.asking().ask(new Queries(sql), terms, window, Page.ALL));
    }
  }

  /** A question about what happened within a range of time. */
  abstract static class RangeQuery<T> extends Query<T> {
    @Mixin private TimeRangeOptions range;
    @Mixin private QueryFilterOptions filters;

    RangeQuery(Question<T> question) {
      super(question);
    }

    @Override
    void addTo(Terms terms) {
      range.addTo(terms, answers);
      filters.addTo(terms);
    }
  }

  /** A question about what held, either at an instant or within a range of time. */
  abstract static class SpanQuery extends Query<Access> {
    @Option(names = "--at", paramLabel = "TIME", description = "At this instant. Default: now.")
    private @Nullable String at;

    @Mixin private TimeRangeOptions range;
    @Mixin private QueryFilterOptions filters;

    SpanQuery(Question<Access> question) {
      super(question);
    }

    @Override
    void addTo(Terms terms) {
      terms.with("at", answers.parse(at));
      range.addTo(terms, answers);
      filters.addTo(terms);
    }
  }

  @Command(
      name = "access",
      footer = "  grantline audit access -n catalog --at 2026-03-14",
      description = "Which object could use which, through which grants, from when to when.")
  static final class AccessQuery extends SpanQuery {
    AccessQuery() {
      super(Question.ACCESS);
    }
  }

  @Command(
      name = "permissions",
      footer = "  grantline audit permissions -n catalog",
      description = "What grants allowed, used or not.")
  static final class PermissionsQuery extends SpanQuery {
    PermissionsQuery() {
      super(Question.PERMISSIONS);
    }
  }

  @Command(
      name = "history",
      footer = "  grantline audit history -n catalog --since 1h",
      description = "Every change to an access, with its cause.")
  static final class HistoryQuery extends RangeQuery<HistoryItem> {
    HistoryQuery() {
      super(Question.HISTORY);
    }
  }

  @Command(
      name = "changes",
      footer = "  grantline audit changes -n catalog --since 7d",
      description = "Every change to a permission, used or not, and who made it.")
  static final class ChangesQuery extends RangeQuery<PermissionChangeItem> {
    ChangesQuery() {
      super(Question.CHANGES);
    }
  }

  @Command(
      name = "events",
      footer = "  grantline audit events --grant catalog/releases -o json",
      description = "The raw log. -o json has each record whole.")
  static final class EventsQuery extends RangeQuery<LogItem> {
    EventsQuery() {
      super(Question.EVENTS);
    }
  }

  @Command(
      name = "reach",
      footer = "  grantline audit reach Target/east -n user --since 90d",
      description =
          "Who could deploy to a Target, and what was bound to it. Default: over the whole log.")
  static final class ReachQuery extends Query<Reach> {
    @Mixin private ObjectArgument target;
    @Mixin private TimeRangeOptions range;

    @Option(names = "--grant", paramLabel = "NAME", description = "Only what this grant covered.")
    private @Nullable String grant;

    ReachQuery() {
      super(Question.REACH);
    }

    @Override
    void addTo(Terms terms) {
      target.addTo(terms.with("grant", grant));
      range.addTo(terms, answers);
    }
  }

  @Command(
      name = "unused",
      footer = "  grantline audit unused --for 90d --ignore-gaps 5m",
      description =
          "Permissions that no reference relies on, and whether each is safe to remove. -o yaml prints the grants without the safe ones.")
  static final class UnusedQuery extends Query<Unused> implements OutputOptions.PrintsYaml {
    @Option(
        names = "--for",
        paramLabel = "DURATION",
        description = "Only those that none has relied on for this long, such as 90d.")
    private @Nullable String period;

    @Option(
        names = "--ignore-gaps",
        paramLabel = "DURATION",
        description =
            "Calls a permission safe to remove despite gaps of up to this length, such as 5m.")
    private @Nullable String ignoredGaps;

    @Mixin private QueryFilterOptions filters;

    UnusedQuery() {
      super(Question.UNUSED);
    }

    @Override
    void addTo(Terms terms) {
      filters.addTo(terms.with("for", period).with("ignore-gaps", ignoredGaps));
    }

    @Override
    public void run() {
      if (answers.output().isYaml()) {
        ask(Question.NARROWED, (answer, window) -> answers.printGrants(answer));
        if (period == null) {
          answers
              .output()
              .note(
                  "Warning: without --for, only this moment counts, so this also removes what was granted a second ago.");
        }
      } else {
        super.run();
      }
    }
  }

  @Command(
      name = "explain",
      footer = "  grantline audit explain Release/monitoring -n provider",
      description = "Why an object is in the state that it is in, and the grant that would fix it.")
  static final class ExplainQuery extends Query<Explanation> {
    @Mixin private ObjectArgument object;

    @Option(
        names = "--at",
        paramLabel = "TIME",
        description = "At this instant: " + TimeRangeOptions.FORMS + " Default: now.")
    private @Nullable String at;

    ExplainQuery() {
      super(Question.EXPLAIN);
    }

    @Override
    void addTo(Terms terms) {
      object.addTo(terms.with("at", answers.parse(at)));
    }

    @Override
    void print(Answer<Explanation> answer, Window window) {
      answers.printProse(
          answer, window, question.columns(), out -> answer.items().forEach(out::print));
    }
  }

  @Command(
      name = "revocation",
      footer = "  grantline audit revocation 3486602e5b3216bf7a5160c9",
      description = "The full impact of one revocation, and a grant that gives the access back.")
  static final class RevocationQuery extends Query<RevocationReport> {
    @Parameters(
        paramLabel = "ID",
        description = "From an alert, a Kubernetes Event or the history.")
    private String id;

    RevocationQuery() {
      super(Question.REVOCATION);
    }

    @Override
    void addTo(Terms terms) {
      terms.with("id", id);
    }

    @Override
    void print(Answer<RevocationReport> answer, Window window) {
      RevocationReport report = answer.items().get(0);
      boolean whole = !answer.notes().contains(Sight.NOTE);
      Window then = Window.at(report.time(), window.now());
      answers.printProse(answer, then, question.columns(), out -> out.print(report, whole));
    }
  }
}
