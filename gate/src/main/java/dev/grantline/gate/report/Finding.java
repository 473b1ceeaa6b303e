package dev.grantline.gate.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.grantline.schemas.Keys;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One thing that a reviewer should know.
 *
 * @param cluster empty if no source names one
 * @param message holds no line number, so that the id outlasts edits elsewhere in the file
 * @param fix a manifest that would settle it; empty if there is none
 */
public record Finding(
    FindingType type,
    Standing standing,
    String cluster,
    Place place,
    String message,
    List<Row> rows,
    List<String> notes,
    String fix) {

  /** What a finding does to the verdict, gravest first. */
  public enum Standing {
    BLOCKS,
    ALLOWED,
    REPORTED
  }

  private static final int ID_DIGITS = 12;

  static final Comparator<Finding> ORDER =
      comparing(Finding::standing)
          .thenComparing(Finding::type)
          .thenComparing(Finding::cluster)
          .thenComparing(Finding::place)
          .thenComparing(Finding::message);

  public static Finding of(FindingType type, String cluster, Place place, String message) {
    Standing standing = type.blocks() ? Standing.BLOCKS : Standing.REPORTED;
    return new Finding(type, standing, cluster, place, message, List.of(), List.of(), "");
  }

  public Finding withRows(Collection<Row> listed) {
    List<Row> sorted = listed.stream().sorted(Row.ORDER).toList();
    return new Finding(type, standing, cluster, place, message, sorted, notes, fix);
  }

  public Finding withAdvice(List<String> remarks, String manifest) {
    return new Finding(type, standing, cluster, place, message, rows, remarks, manifest);
  }

  public Finding as(Standing another) {
    return new Finding(type, another, cluster, place, message, rows, notes, fix);
  }

  Finding at(Place another) {
    return new Finding(type, standing, cluster, another, message, rows, notes, fix);
  }

  public boolean blocks() {
    return standing == Standing.BLOCKS;
  }

  /** The id for --allow. It hashes every row, so it does not allow what a later push adds. */
  public String id() {
    Hasher hash = Hashing.sha256().newHasher().putString(Keys.of(cluster, message), UTF_8);
    rows.forEach(row -> hash.putString(row.ends() + "\n", UTF_8));
    return type + "-" + hash.hash().toString().substring(0, ID_DIGITS);
  }
}
