package dev.grantline.gate.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Ascii;
import dev.grantline.schemas.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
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

  /** An object as messages name it, such as "Release provider/app". */
  private static final Pattern SUBJECT = Pattern.compile("^[A-Z]\\w+ \\S+ ");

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
      sections.add(new Section("Not covered", capped(notCovered(report), MAX_LISTED), List.of()));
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
      Collection<List<Finding>> groups = grouped(findings, AbridgedReport::causeOf);
      groups.stream().limit(MAX_PER_TYPE).map(AbridgedReport::section).forEach(sections::add);
      int left = groups.stream().skip(MAX_PER_TYPE).mapToInt(List::size).sum();
      if (left > 0) {
        String title =
            "%d more %s, of %d; -o json lists all".formatted(left, type, findings.size());
        sections.add(new Section(title, List.of(), List.of()));
      }
    }
  }

  /** One cause that holds for many objects is printed once. */
  private static <T> Collection<List<T>> grouped(List<T> items, Function<T, Object> cause) {
    return items.stream().collect(groupingBy(cause, LinkedHashMap::new, toList())).values();
  }

  private static Object causeOf(Finding finding) {
    return finding.rows().isEmpty()
        ? List.of(finding.cluster(), predicate(finding.message()), finding.notes(), finding.fix())
        : finding;
  }

  /** A sentence without the object that it starts with. */
  private static String predicate(String sentence) {
    return SUBJECT.matcher(sentence).replaceFirst("");
  }

  private static List<String> notCovered(Report report) {
    List<String> lines = new ArrayList<>();
    for (List<NotCovered> same : grouped(report.notCovered(), each -> predicate(each.cause()))) {
      lines.add(
          same.get(0)
              + others(same.stream().map(each -> Objects.toString(each.place(), "")).toList()));
    }
    return lines;
  }

  /** Says where else the cause of the first place holds. */
  private static String others(List<String> places) {
    int more = places.size() - 1;
    return more == 0
        ? ""
        : " (the same for %d more: %s%s)"
            .formatted(
                more,
                places.stream().skip(1).limit(MAX_ROWS).collect(joining(", ")),
                more > MAX_ROWS ? ", ..." : "");
  }

  private static Section section(List<Finding> same) {
    Finding finding = same.get(0);
    List<String> lines = new ArrayList<>();
    String cluster = finding.cluster().isEmpty() ? "" : ", in cluster " + finding.cluster();
    lines.add(
        "At "
            + finding.place()
            + cluster
            + others(same.stream().map(each -> each.place().toString()).toList()));
    lines.add(finding.message());
    lines.addAll(capped(finding.rows(), MAX_ROWS));
    lines.addAll(finding.notes());
    String ids = same.stream().limit(MAX_PER_TYPE).map(Finding::id).collect(joining(","));
    String title =
        switch (finding.standing()) {
          case BLOCKS -> "%s blocks; if intended, --allow %s".formatted(finding.type(), ids);
          case ALLOWED -> "%s is allowed by --allow %s".formatted(finding.type(), ids);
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
