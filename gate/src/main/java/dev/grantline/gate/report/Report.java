package dev.grantline.gate.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run, in a stable order.
 *
 * @param sides null if one revision was checked
 * @param objects how many were checked, over all clusters
 */
public record Report(
    @Nullable Sides sides,
    int objects,
    List<Finding> findings,
    List<NotCovered> notCovered,
    List<String> notes) {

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
    return new Report(sides, objects, judged, notCovered, allNotes);
  }

  public Report withNotCovered(List<NotCovered> others) {
    return new Report(sides, objects, findings, others, notes);
  }

  public Report withFilesNamed(UnaryOperator<String> name) {
    return new Report(
        sides,
        objects,
        findings.stream().map(finding -> finding.at(finding.place().renamed(name))).toList(),
        notCovered.stream().map(each -> each.withFileNamed(name)).toList(),
        notes);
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
