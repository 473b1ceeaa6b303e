package dev.grantline.scan.internal;

import dev.grantline.audit.query.End;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan found, and what it could not read.
 *
 * @param findings what lint says of the grants
 */
public record ScanResult(
    List<Item> items, List<GrantFinding> findings, List<Unread> unread, List<String> notes) {
  public static final String USED = "Used";
  public static final String UNUSED = "Unused";
  public static final String REFUSED = "Refused";

  /** The state would depend on a kind that could not be read, or that Grantline never reads. */
  public static final String UNKNOWN = "Unknown";

  /**
   * A permission that grants give, or that references lack.
   *
   * @param references how many rely on it or lack it. A Profile has one for each Target
   * @param objects those that make these references
   * @param expires if all of its grants expire, when the last of them does
   */
  public record Item(
      String cluster,
      End from,
      End to,
      String state,
      List<String> grants,
      long references,
      List<End> objects,
      @Nullable Instant expires) {}

  /** The grant is NAMESPACE/NAME. {@code blocks} says whether lint would fail for it. */
  public record GrantFinding(
      String cluster, String grant, String type, boolean blocks, String message) {}

  /** Some kinds of one cluster that could not be listed, for one cause. */
  public record Unread(String cluster, List<String> kinds, String cause) {}

  public boolean has(String state) {
    return items.stream().anyMatch(item -> item.state().equals(state));
  }
}
