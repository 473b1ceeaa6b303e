package dev.grantline.gate.report;

import com.google.common.base.Ascii;
import dev.grantline.schemas.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report cut to what a person will read. Titles hold nothing that a user wrote, and no line holds
 * a control character.
 */
record AbridgedReport(String verdict, String sides, List<Section> sections) {
  private static final int MAX_ROWS = 10;
  private static final int MAX_PER_TYPE = 20;
  private static final int MAX_LISTED = 20;
  private static final int LONGEST_LINE = 1_000;

  /**
   * A finding, or a list that follows them.
   *
   * @param fix the lines of a manifest
   */
  record Section(String title, List<String> lines, List<String> fix) {
    Section {
      lines = inert(lines);
      fix = inert(fix);
    }
  }

  /** What is not covered comes before what is only reported, so that no cut can lose it. */
  static AbridgedReport of(Report report) {
    List<Section> sections = new ArrayList<>();
    addFindings(sections, report, Finding.Standing.BLOCKS);
    addFindings(sections, report, Finding.Standing.ALLOWED);
    if (!report.notCovered().isEmpty()) {
      sections.add(new Section("Not covered", capped(report.notCovered(), MAX_LISTED), List.of()));
    }
    addFindings(sections, report, Finding.Standing.REPORTED);
    if (!report.notes().isEmpty()) {
      sections.add(new Section("Notes", capped(report.notes(), MAX_LISTED), List.of()));
    }
    return new AbridgedReport(report.verdict(), sides(report.sides()), sections);
  }

  private static void addFindings(
      List<Section> sections, Report report, Finding.Standing standing) {
    for (FindingType type : FindingType.values()) {
      List<Finding> findings =
          report.findings().stream()
              .filter(finding -> finding.type() == type && finding.standing() == standing)
              .toList();
      findings.stream().limit(MAX_PER_TYPE).map(AbridgedReport::section).forEach(sections::add);
      if (findings.size() > MAX_PER_TYPE) {
        String title =
            "%d more %s, of %d; -o json lists all"
                .formatted(findings.size() - MAX_PER_TYPE, type, findings.size());
        sections.add(new Section(title, List.of(), List.of()));
      }
    }
  }

  private static Section section(Finding finding) {
    List<String> lines = new ArrayList<>();
    String cluster = finding.cluster().isEmpty() ? "" : ", in cluster " + finding.cluster();
    lines.add("At " + finding.place() + cluster);
    lines.add(finding.message());
    lines.addAll(capped(finding.rows(), MAX_ROWS));
    lines.addAll(finding.notes());
    String title =
        switch (finding.standing()) {
          case BLOCKS ->
              "%s blocks; if intended, --allow %s".formatted(finding.type(), finding.id());
          case ALLOWED -> "%s is allowed by --allow %s".formatted(finding.type(), finding.id());
          case REPORTED -> finding.type() + " does not block";
        };
    return new Section(title, lines, finding.fix().lines().toList());
  }

  private static List<String> capped(List<?> items, int most) {
    List<String> lines =
        new ArrayList<>(items.stream().limit(most).map(item -> "- " + item).toList());
    if (items.size() > most) {
      lines.add("- and %d more, of %d".formatted(items.size() - most, items.size()));
    }
    return lines;
  }

  private static String sides(Report.@Nullable Sides sides) {
    return sides == null
        ? ""
        : "Merge base %s, head %s%s."
            .formatted(
                sides.base(), sides.head(), sides.workingTree() ? " with the working tree" : "");
  }

  private static List<String> inert(List<String> lines) {
    return lines.stream()
        .map(line -> Ascii.truncate(Names.inert(line), LONGEST_LINE, "..."))
        .toList();
  }
}
