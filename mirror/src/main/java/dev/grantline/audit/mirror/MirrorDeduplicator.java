package dev.grantline.audit.mirror;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Hash;
import java.util.HashMap;
import java.util.Map;

/**
 * Skips the records that the mirror already holds, after the trail was lost and rebuilt. The
 * rebuilt trail repeats each cluster's records in the same order, at other offsets, so counting
 * them tells where the mirror ends.
 */
final class MirrorDeduplicator {
  /** What a record of the rebuilt trail is to the mirror. */
  enum Match {
    NEW,
    MIRRORED,
    /** The mirror has another record in its place, so it holds another history. */
    DIFFERENT
  }

  private static final class Run {
    private final Hash first;
    private Hash last;
    private long length = 1;
    private long passed;

    Run(Hash first) {
      this.first = first;
      this.last = first;
    }
  }

  private final Map<String, Run> byCluster = new HashMap<>();

  /** Takes the mirror's next record, without its frame. */
  void add(String key, byte[] record) {
    Hash hash = Hashes.of(record);
    Run run = byCluster.putIfAbsent(Keys.clusterPrefix(key), new Run(hash));
    if (run != null) {
      run.last = hash;
      run.length++;
    }
  }

  /** Takes the rebuilt trail's next record. Only the two ends of a cluster's run are compared. */
  Match pass(String key, byte[] record) {
    String cluster = Keys.clusterPrefix(key);
    Run run = byCluster.get(cluster);
    if (run == null) {
      return Match.NEW;
    }
    run.passed++;
    if (run.passed == run.length) {
      byCluster.remove(cluster);
      return run.last.equals(Hashes.of(record)) ? Match.MIRRORED : Match.DIFFERENT;
    }
    return run.passed > 1 || run.first.equals(Hashes.of(record)) ? Match.MIRRORED : Match.DIFFERENT;
  }

  /** Whether the rebuilt trail has yet to repeat some of the mirror's records. */
  boolean isAhead() {
    return !byCluster.isEmpty();
  }
}
