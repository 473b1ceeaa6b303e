package dev.grantline.audit.evidence;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
   * @param signed null if no signature counts
   */
  public record Item(
      String cluster,
      long sequence,
      String head,
      long records,
      long trailRecords,
      List<String> findings,
      @Nullable Signed signed) {
    /** One without signatures. */
    public Item(
        String cluster,
        long sequence,
        String head,
        long records,
        long trailRecords,
        List<String> findings) {
      this(cluster, sequence, head, records, trailRecords, findings, null);
    }
  }

  /**
   * How far a cluster's signatures reach.
   *
   * @param from the first record that a signer wrote itself
   * @param to the last
   * @param time until when the last signature says that the log was complete
   * @param keys the SHA-256 of each public key in DER
   * @param keysGiven false if the keys were taken from the signatures, which then prove nothing
   */
  public record Signed(
      long from, long to, Instant time, long actors, List<String> keys, boolean keysGiven) {}

  public boolean passed() {
    return findings.isEmpty() && items.stream().allMatch(item -> item.findings().isEmpty());
  }
}
