package dev.grantline.cli.internal.output;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags for the form and time zone of an audit's answer, and the printing of answers. */
public final class AnswerOutputOptions {
  private static final DateTimeFormatter IN_TABLE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSXXX", Locale.ROOT);

  private static final int MAX_GAPS = 10;

  @Mixin private Invocation invocation;
  @Mixin private OutputOptions output;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "For times that name none, and for output. Default: this machine's.")
  private ZoneId zone = ZoneId.systemDefault();

  public OutputOptions output() {
    return output;
  }

  /**
   * When the user ran the command. A question about now waits for a later heartbeat, and with this
   * time that heartbeat has usually arrived while the JVM was starting.
   */
  public Instant now() {
    return invocation.startTime().get();
  }

  public @Nullable Instant parse(@Nullable String time) {
    return time == null ? null : Times.instant(time, now(), zone);
  }

  public String show(@Nullable Instant time) {
    return time != null && output.isTable()
        ? IN_TABLE.format(time.atZone(zone))
        : Csv.timesIn(zone).show(time);
  }

  /** A table has each range of time in one cell. CSV has its start in a column of its own. */
  public <T> Columns<T> shown(Columns<T> columns) {
    return output.isTable() ? columns.withRanges() : columns;
  }

  public <T> void print(Answer<T> answer, Window window, Columns<T> all) {
    Columns<T> columns = shown(all);
    boolean certain =
        answer.gaps().isEmpty()
            && answer.notes().stream().noneMatch(note -> note.startsWith("Warning"));
    noteWindow(window);
    output.print(
        ImmutableMap.of("items", answer.items(), "gaps", answer.gaps(), "notes", answer.notes()),
        columns.header(),
        () -> columns.rows(answer.items(), this::show),
        certain ? "None." : "None on record, but the log cannot rule it out:");
    warn(answer);
  }

  /** For an answer that people get as prose instead of a table. JSON and CSV are as usual. */
  public <T> void printProse(
      Answer<T> answer, Window window, Columns<T> columns, Consumer<ExplanationPrinter> prose) {
    if (output.isTable()) {
      noteWindow(window);
      prose.accept(new ExplanationPrinter(output.out(), this::show));
      warn(answer);
    } else {
      print(answer, window, columns);
    }
  }

  /** Prints grants that {@code kubectl apply} takes, which must all be for one cluster. */
  public void printGrants(Answer<NarrowedGrant> answer) {
    List<String> clusters = answer.items().stream().map(NarrowedGrant::cluster).distinct().toList();
    if (clusters.size() > 1) {
      throw new Problem(
          "The grants to narrow are in %d clusters, such as %s, and kubectl would apply all of them to one. Choose one with --cluster."
              .formatted(clusters.size(), clusters.get(0)));
    }
    answer.items().forEach(new ExplanationPrinter(output.out(), this::show)::print);
    if (clusters.isEmpty()) {
      output.note("No unused permission is safe to remove. Without -o yaml, each has its reason.");
    }
    warn(answer);
  }

  /** Prints an answer's gaps and notes on standard error. */
  public void warn(Answer<?> answer) {
    for (var gap : Iterables.limit(answer.gaps(), MAX_GAPS)) {
      String end = gap.to() == null ? " on" : " to " + show(gap.to());
      output.note(
          "Warning: gap: %s %s, from %s%s."
              .formatted(gap.cluster(), gap.reason(), show(gap.from()), end));
    }
    if (answer.gaps().size() > MAX_GAPS) {
      output.note(
          "Warning: %d more gaps. -o json lists all.".formatted(answer.gaps().size() - MAX_GAPS));
    }
    answer.notes().forEach(output::note);
  }

  private void noteWindow(Window window) {
    if (output.isTable()) {
      output.note("%s. Times are in %s.".formatted(describe(window), zone));
    }
  }

  private String describe(Window window) {
    if (window.isInstant()) {
      return "At " + show(window.horizon());
    }
    String since = window.since() == null ? "the start of the log" : show(window.since());
    return "From %s until %s".formatted(since, show(window.horizon()));
  }
}
