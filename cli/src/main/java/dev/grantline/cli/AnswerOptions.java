package dev.grantline.cli;

import com.google.common.collect.ImmutableMap;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How an answer of the audit is shown: its form, its zone, and its warnings. */
final class AnswerOptions {
  private static final DateTimeFormatter IN_TABLE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSXXX", Locale.ROOT);

  private static final int WARNINGS = 10;

  @Mixin private Invocation invocation;
  @Mixin private OutputOptions output;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "For times that name none, and for output. Default: this machine's.")
  private ZoneId zone = ZoneId.systemDefault();

  OutputOptions output() {
    return output;
  }

  /** When the user asked. A heartbeat after that is usually there by the time the JVM is up. */
  Instant now() {
    return invocation.startTime().get();
  }

  @Nullable Instant parse(@Nullable String time) {
    return time == null ? null : Times.instant(time, now(), zone);
  }

  String show(@Nullable Instant time) {
    return time != null && output.format() == OutputOptions.Format.TABLE
        ? IN_TABLE.format(time.atZone(zone))
        : Csv.timesIn(zone).show(time);
  }

  <T> void print(Answer<T> answer, Window window, Columns<T> columns) {
    if (output.format() == OutputOptions.Format.TABLE) {
      output.note("%s. Times are in %s.".formatted(describe(window), zone));
    }
    output.print(
        () -> json(answer),
        columns.header(),
        () -> columns.rows(answer.items(), this::show),
        answer.gaps().isEmpty()
                && answer.notes().stream().noneMatch(note -> note.startsWith("Warning"))
            ? "None."
            : "None on record, but the log cannot rule it out:");
    warn(answer);
  }

  /** For an answer that is a story and not a table. CSV gets the rows. */
  <T> void tell(Answer<T> answer, Window window, Consumer<Story> story, Columns<T> columns) {
    if (output.format() == OutputOptions.Format.TABLE) {
      output.note("%s. Times are in %s.".formatted(describe(window), zone));
      story.accept(new Story(output.out(), this::show));
    } else {
      output.print(
          () -> json(answer), columns.header(), () -> columns.rows(answer.items(), this::show), "");
    }
    warn(answer);
  }

  void warn(Answer<?> answer) {
    answer.gaps().stream()
        .limit(WARNINGS)
        .forEach(
            gap ->
                output.note(
                    "Warning: gap: %s %s, from %s%s."
                        .formatted(
                            gap.cluster(),
                            gap.reason(),
                            show(gap.from()),
                            gap.to() == null ? " on" : " to " + show(gap.to()))));
    if (answer.gaps().size() > WARNINGS) {
      output.note(
          "Warning: %d more gaps. -o json lists all.".formatted(answer.gaps().size() - WARNINGS));
    }
    answer.notes().forEach(output::note);
  }

  private Object json(Answer<?> answer) {
    return ImmutableMap.of("items", answer.items(), "gaps", answer.gaps(), "notes", answer.notes());
  }

  private String describe(Window window) {
    if (window.isInstant()) {
      return "At " + show(window.horizon());
    }
    return "From %s until %s"
        .formatted(
            window.since() == null ? "the start of the log" : show(window.since()),
            show(window.horizon()));
  }
}
