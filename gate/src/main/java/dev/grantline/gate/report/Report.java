package dev.grantline.gate.report;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run, in a stable order.
 *
 * @param sides null if one revision was checked
 * @param objects how many were checked, over all clusters
 * @param changedFiles the account of every file that differs between the sides
 */
public record Report(
    @Nullable Sides sides,
    int objects,
    List<Finding> findings,
    List<NotCovered> notCovered,
    List<String> notes,
    List<ChangedFile> changedFiles) {
  /**
   * The two commits.
   *
   * @param workingTree whether the proposed version is the working tree on top of its commit
   */
  public record Sides(String base, String head, boolean workingTree) {}

  public Report {
    findings = findings.stream().distinct().sorted(Finding.ORDER).toList();
    notCovered = notCovered.stream().distinct().toList();
  }

  /** Without an account of changed files. */
  public Report(
      @Nullable Sides sides,
      int objects,
      List<Finding> findings,
      List<NotCovered> notCovered,
      List<String> notes) {
    this(sides, objects, findings, notCovered, notes, List.of());
  }

  public boolean blocks() {
    return findings.stream().anyMatch(Finding::blocks);
  }

  /** Makes more types block, and then lets some findings through. */
  public Report judged(Set<FindingType> blocking, Set<String> allowed) {
    Set<String> unused = new TreeSet<>(allowed);
    List<Finding> judged = new ArrayList<>();
    for (Finding finding : findings) {
      boolean blocks = finding.blocks() || blocking.contains(finding.type());
      if (!allowed.isEmpty() && allowed.contains(finding.id())) {
        unused.remove(finding.id());
        judged.add(blocks ? finding.as(Finding.Standing.ALLOWED) : finding);
      } else {
        judged.add(blocks ? finding.as(Finding.Standing.BLOCKS) : finding);
      }
    }
    List<String> allNotes = new ArrayList<>(notes);
    for (String id : unused) {
      allNotes.add(
          "--allow " + id + " matches no finding. An id changes with what its finding affects.");
    }
    return new Report(sides, objects, judged, notCovered, allNotes, changedFiles);
  }

  public Report withNotCovered(List<NotCovered> others) {
    return new Report(sides, objects, findings, others, notes, changedFiles);
  }

  public Report withMoreFindings(List<Finding> more) {
    List<Finding> all = Stream.concat(findings.stream(), more.stream()).toList();
    return new Report(sides, objects, all, notCovered, notes, changedFiles);
  }

  /**
   * Adds the account of the changed files. One that stands under Not covered counts as such, and
   * one that counts as such is put there. They come first, because reports cut long lists short.
   */
  public Report withAccount(List<ChangedFile> account) {
    ListMultimap<String, NotCovered> byFile =
        Multimaps.index(notCovered, each -> each.place() == null ? "" : each.place().file());
    List<NotCovered> ordered = new ArrayList<>(byFile.get(""));
    List<ChangedFile> files = new ArrayList<>();
    for (ChangedFile changed : account) {
      List<NotCovered> own = byFile.get(changed.file());
      files.add(
          own.isEmpty() ? changed : ChangedFile.notCovered(changed.file(), own.get(0).cause()));
      ordered.addAll(own);
      if (own.isEmpty() && changed.isNotCovered()) {
        ordered.add(new NotCovered(new Place(changed.file(), 0), changed.cause()));
      }
    }
    ordered.addAll(notCovered);
    return new Report(sides, objects, findings, ordered, notes, files);
  }

  public Report withFilesNamed(UnaryOperator<String> name) {
    return new Report(
        sides,
        objects,
        findings.stream().map(finding -> finding.at(finding.place().renamed(name))).toList(),
        notCovered.stream().map(each -> each.withFileNamed(name)).toList(),
        notes,
        changedFiles);
  }

  /** One line, which holds nothing that a user wrote. */
  public String verdict() {
    Map<FindingType, Integer> blocking = new TreeMap<>();
    findings.stream()
        .filter(Finding::blocks)
        .forEach(finding -> blocking.merge(finding.type(), 1, Integer::sum));
    List<String> parts = new ArrayList<>();
    blocking.forEach((type, count) -> parts.add(count + " " + type));
    if (parts.isEmpty()) {
      parts.add("nothing blocks in " + count(objects, "object"));
    }
    addCount(parts, having(Finding.Standing.ALLOWED), "allowed");
    addCount(parts, having(Finding.Standing.REPORTED), "only reported");
    addCount(parts, notCovered.size(), "NOT COVERED");
    long unchecked = changedFiles.stream().filter(ChangedFile::isNotCovered).count();
    if (unchecked > 0) {
      parts.add(
          "including %d of %s".formatted(unchecked, count(changedFiles.size(), "changed file")));
    }
    return (blocks() ? "Blocked: " : "Passed: ") + String.join(", ", parts) + ".";
  }

  /** A header, then a line for each row of each finding, and for whatever is not covered. */
  public List<List<String>> table() {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("id", "type", "blocks", "cluster", "place", "message", "row"));
    for (Finding finding : findings) {
      String id = finding.id();
      String type = finding.type().toString();
      String blocks = String.valueOf(finding.blocks());
      String place = finding.place().toString();
      for (Object row : finding.rows().isEmpty() ? List.of("") : finding.rows()) {
        table.add(
            List.of(id, type, blocks, finding.cluster(), place, finding.message(), row.toString()));
      }
    }
    for (NotCovered each : notCovered) {
      String place = Objects.toString(each.place(), "");
      table.add(List.of("", "NotCovered", "false", "", place, each.cause(), ""));
    }
    return table;
  }

  /** As in "1 Target" and "2 Targets". */
  public static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private long having(Finding.Standing standing) {
    return findings.stream().filter(finding -> finding.standing() == standing).count();
  }

  private static void addCount(List<String> parts, long count, String what) {
    if (count > 0) {
      parts.add(count + " " + what);
    }
  }
}
