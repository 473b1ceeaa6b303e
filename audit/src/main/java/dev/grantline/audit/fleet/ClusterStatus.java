package dev.grantline.audit.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's row in {@code grantline status}: whether it is in sync, and what is pending.
 *
 * @param state InSync, Lagging, Silent, Unknown (a hole in its log, or a state that is still being
 *     built), FileFed, Unbound or Retired
 * @param lag log records that the topology has yet to apply
 * @param unwritten differences that the sink has yet to write; null if no sink is reporting
 */
public record ClusterStatus(
    String cluster,
    boolean inSync,
    String state,
    @Nullable Instant lastHeard,
    long sequence,
    long lag,
    long refusedReferences,
    @Nullable Long unwritten,
    UnreadableObjects unreadable) {

  /** A cluster counts as silent after this long without a heartbeat. */
  public static final Duration SILENCE = Duration.ofSeconds(5);

  /** An older server's answer does not say which objects are unreadable. */
  public ClusterStatus {
    unreadable = requireNonNullElse(unreadable, UnreadableObjects.NONE);
  }

  /** For a cluster with no unreadable object. */
  public ClusterStatus(
      String cluster,
      boolean inSync,
      String state,
      @Nullable Instant lastHeard,
      long sequence,
      long lag,
      long refusedReferences,
      @Nullable Long unwritten) {
    this(
        cluster,
        inSync,
        state,
        lastHeard,
        sequence,
        lag,
        refusedReferences,
        unwritten,
        UnreadableObjects.NONE);
  }

  /** For a caller who sees only some namespaces, and counts the refusals in those. */
  public ClusterStatus inPart(long refused) {
    return inPart(refused, namespace -> false);
  }

  /** The same, with the unreadable objects of those namespaces. */
  public ClusterStatus inPart(long refused, Predicate<String> namespaces) {
    return new ClusterStatus(
        cluster, inSync, state, lastHeard, sequence, lag, refused, null, unreadable.in(namespaces));
  }

  static ClusterStatus of(
      Head head,
      @Nullable TopologyProgress progress,
      @Nullable Long unwritten,
      UnreadableObjects unreadable,
      Instant now) {
    Instant behind = Checkpoints.outOfSyncSince(head);
    Instant heard = behind != null ? behind : Checkpoints.lastHeard(head);
    long lag = Math.max(0, head.getSequence() - (progress == null ? 0 : progress.sequence()));
    String state;
    if (head.getSource() == null) {
      state = head.getRetired() ? "Retired" : "Unbound";
    } else if (progress != null && !progress.known()) {
      state = "Unknown";
    } else if (head.getSource().getClusterUid() == null) {
      state = "FileFed";
    } else if (heard == null || heard.plus(SILENCE).isBefore(now) || behind != null) {
      state = "Silent";
    } else {
      state = lag > 0 ? "Lagging" : "InSync";
    }
    return new ClusterStatus(
        head.getCluster(),
        state.equals("InSync"),
        state,
        heard,
        head.getSequence(),
        lag,
        progress == null ? 0 : progress.refusedReferences(),
        unwritten,
        unreadable);
  }
}
