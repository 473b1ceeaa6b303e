package dev.grantline.gate.report;

import java.util.List;
import java.util.regex.Pattern;

/** Formats a report for a terminal, or as Markdown for a pull request. */
public final class TextReport {
  /** GitHub rejects a comment of more than 65,536 characters. */
  private static final int LONGEST_COMMENT = 60_000;

  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private TextReport() {}

  public static String terminal(Report report) {
    AbridgedReport abridged = AbridgedReport.of(report);
    StringBuilder text = new StringBuilder(abridged.verdict() + "\n");
    if (!abridged.sides().isEmpty()) {
      text.append(abridged.sides()).append('\n');
    }
    for (AbridgedReport.Section section : abridged.sections()) {
      text.append('\n').append(section.title()).append('\n');
      section.lines().forEach(line -> text.append("  ").append(line).append('\n'));
      section.fix().forEach(line -> text.append("    ").append(line).append('\n'));
    }
    return text.toString();
  }

  /** Whatever users wrote stands in a code block, where it is no markup, mention or command. */
  public static String markdown(Report report) {
    AbridgedReport abridged = AbridgedReport.of(report);
    StringBuilder text = new StringBuilder("### " + abridged.verdict() + "\n");
    if (!abridged.sides().isEmpty()) {
      text.append('\n').append(abridged.sides()).append('\n');
    }
    int left = abridged.sections().size();
    for (AbridgedReport.Section section : abridged.sections()) {
      String blocks = fenced("text", section.lines()) + fenced("yaml", section.fix());
      String next = "\n**" + section.title() + "**\n" + blocks;
      if (text.length() + next.length() > LONGEST_COMMENT) {
        return text
            + "\n**%s left out for length; -o json lists all**\n"
                .formatted(Report.count(left, "section"));
      }
      text.append(next);
      left--;
    }
    return text.toString();
  }

  private static String fenced(String language, List<String> lines) {
    if (lines.isEmpty()) {
      return "";
    }
    String body = String.join("\n", lines);
    int longest =
        BACKTICKS.matcher(body).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return "\n" + fence + language + "\n" + body + "\n" + fence + "\n";
  }
}
