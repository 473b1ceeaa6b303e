package dev.grantline.cli.internal.audit;

import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for a range of time. */
final class TimeRangeOptions {
  static final String FORMS =
      "RFC 3339, a date (its first instant), \"2026-03-01 14:30\", a time ago such as 2h, or now.";

  @Option(names = "--since", paramLabel = "TIME", description = "From this time on: " + FORMS)
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Up to, and not including, this time.")
  private @Nullable String until;

  /** Adds them as instants, so that a server need not know the caller's clock or zone. */
  void addTo(Terms terms, AnswerOutputOptions answers) {
    terms.with("since", answers.parse(since)).with("until", answers.parse(until));
  }
}
