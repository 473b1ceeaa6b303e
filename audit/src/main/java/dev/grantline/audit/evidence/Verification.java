package dev.grantline.audit.evidence;

import java.util.List;

/**
 * The result of {@code audit verify}.
 *
 * @param findings those that belong to no one cluster
 * @param notes what was passed over
 */
public record Verification(List<Item> items, List<String> findings, List<String> notes) {
  /**
   * One cluster.
   *
   * @param head the hash of its last record, to note down for a later check
   */
  public record Item(
      String cluster,
      long sequence,
      String head,
      long records,
      long trailRecords,
      List<String> findings) {}

  public boolean passed() {
    return findings.isEmpty() && items.stream().allMatch(item -> item.findings().isEmpty());
  }
}
