package dev.grantline.cli;

import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The questions that can be put to the trail. */
@Command(name = "audit", description = "Says who had access when.")
final class AuditCommand {
  static final List<Class<?>> COMMANDS =
      List.of(
          AuditCommand.AccessQuery.class,
          AuditCommand.PermissionsQuery.class,
          AuditCommand.HistoryQuery.class,
          AuditCommand.ReachQuery.class,
          AuditCommand.UnusedQuery.class,
          AuditCommand.ExplainQuery.class,
          AuditCommand.RevocationQuery.class,
          AuditCommand.EventsQuery.class,
          WatchCommand.class,
          VerifyCommand.class,
          ExportCommand.class,
          ActorsCommand.class);

  private AuditCommand() {}

  /** Turns flags into terms, asks a model or a server, and prints the answer. */
  abstract static class Query<T> implements Runnable {
    @Mixin(name = "answers")
    AnswerOptions answers;

    @Mixin(name = "evidence")
    EvidenceOptions evidence;

    @Mixin private ServerOptions server;

    private final Question<T> question;

    Query(Question<T> question) {
      this.question = question;
    }

    abstract void addTo(Terms terms);

    void print(Answer<T> answer, Window window) {
      answers.print(answer, window, question.columns());
    }

    @Override
    public void run() {
      Terms terms = new Terms(answers.now());
      if (question.terms().contains("cluster")) {
        terms.with("cluster", evidence.clusters());
      }
      addTo(terms);
      Window window = question.window(terms);
      print(
          server
              .client()
              .map(client -> client.ask(question, terms))
              .orElseGet(
                  () ->
                      evidence.ask(
                          window,
                          queries -> question.asking().ask(queries, terms, window, Page.ALL))),
          window);
    }
  }

  abstract static class SpanQuery extends Query<Access> {
    @Option(names = "--at", paramLabel = "TIME", description = "At this instant. Default: now.")
    private @Nullable String at;

    @Mixin private RangeOptions range;
    @Mixin private FilterOptions filters;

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
      description = "Which object could use which, through which grants, from when to when.")
  static final class AccessQuery extends SpanQuery {
    AccessQuery() {
      super(Question.ACCESS);
    }
  }

  @Command(name = "permissions", description = "What grants allowed, used or not.")
  static final class PermissionsQuery extends SpanQuery {
    PermissionsQuery() {
      super(Question.PERMISSIONS);
    }
  }

  @Command(name = "history", description = "Every change to an access, with its cause.")
  static final class HistoryQuery extends Query<HistoryItem> {
    @Mixin private RangeOptions range;
    @Mixin private FilterOptions filters;

    HistoryQuery() {
      super(Question.HISTORY);
    }

    @Override
    void addTo(Terms terms) {
      range.addTo(terms, answers);
      filters.addTo(terms);
    }
  }

  @Command(name = "events", description = "The raw log. -o json has each record whole.")
  static final class EventsQuery extends Query<LogItem> {
    @Mixin private RangeOptions range;
    @Mixin private FilterOptions filters;

    EventsQuery() {
      super(Question.EVENTS);
    }

    @Override
    void addTo(Terms terms) {
      range.addTo(terms, answers);
      filters.addTo(terms);
    }
  }

  @Command(
      name = "reach",
      description =
          "Who could deploy to a Target, and what was bound to it. Default: over the whole log.")
  static final class ReachQuery extends Query<Reach> {
    @Mixin private ObjectArgument target;
    @Mixin private RangeOptions range;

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

  @Command(name = "unused", description = "Permissions that no reference relies on.")
  static final class UnusedQuery extends Query<Unused> {
    @Option(
        names = "--for",
        paramLabel = "DURATION",
        description = "Only those that none has relied on for this long, such as 90d.")
    private @Nullable String period;

    @Mixin private FilterOptions filters;

    UnusedQuery() {
      super(Question.UNUSED);
    }

    @Override
    void addTo(Terms terms) {
      filters.addTo(terms.with("for", period));
    }
  }

  @Command(
      name = "explain",
      description = "Why an object is in the state that it is in, and the grant that would fix it.")
  static final class ExplainQuery extends Query<Explanation> {
    @Mixin private ObjectArgument object;

    @Option(
        names = "--at",
        paramLabel = "TIME",
        description = "At this instant: " + RangeOptions.FORMS + " Default: now.")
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
      answers.tell(
          answer, window, story -> answer.items().forEach(story::tell), Question.EXPLAIN.columns());
    }
  }

  @Command(
      name = "revocation",
      description = "The full impact of one revocation, and the lost grant to put back.")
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
      answers.tell(
          answer,
          Window.at(report.time(), window.now()),
          story -> story.tell(report, !answer.notes().contains(Sight.NOTE)),
          Question.REVOCATION.columns());
    }
  }
}
