package dev.grantline.rules.evaluator.internal;

import com.google.common.base.Strings;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Phase;
import dev.grantline.schemas.avro.SavedScan;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link ClusterWork} that can be changed in place. Its schema says what each field means. */
final class UnfinishedWork {
  static final long NO_SNAPSHOT = -1;

  long first;
  long next;
  long openSnapshot = NO_SNAPSHOT;
  long discardUntil;
  long applied;
  long settled;
  Instant settledTime;
  long offset;
  int parts;
  boolean reindex;
  @Nullable String restating;
  long generation;
  Phase phase = Phase.IDLE;
  String after = "";
  int index;
  List<SavedScan> scans = List.of();
  long trailRecords;

  /** For a cluster that is new, or that a release without this state has evaluated. */
  UnfinishedWork(Cursor cursor) {
    settled = cursor.getSnapshot() == null ? cursor.getSequence() : 0;
    settledTime = cursor.getTime();
  }

  UnfinishedWork(ClusterWork saved) {
    first = saved.getFirst();
    next = saved.getNext();
    openSnapshot = saved.getOpenSnapshot();
    discardUntil = saved.getDiscardUntil();
    applied = saved.getApplied();
    settled = saved.getSettled();
    settledTime = saved.getSettledTime();
    offset = saved.getOffset();
    parts = saved.getParts();
    reindex = saved.getReindex();
    restating = saved.getRestating();
    generation = saved.getGeneration();
    phase = saved.getPhase();
    after = saved.getAfter();
    index = saved.getIndex();
    scans = saved.getScans();
    trailRecords = saved.getTrailRecords();
  }

  ClusterWork toSaved() {
    return new ClusterWork(
        first,
        next,
        openSnapshot,
        discardUntil,
        applied,
        settled,
        settledTime,
        offset,
        parts,
        reindex,
        restating,
        generation,
        phase,
        after,
        index,
        scans,
        trailRecords);
  }

  /**
   * The part of a table of work that the current evaluation uses. RocksDB steps over each deleted
   * key until it has compacted them, so no evaluation scans the range that an earlier one emptied.
   */
  <V> Table<V> current(Table<V> table) {
    return generation == 0 ? table : table.under("~" + sortable(generation));
  }

  static String sortable(long number) {
    return Strings.padStart(Long.toHexString(number), 12, '0') + "/";
  }

  void enter(Phase nextPhase) {
    phase = nextPhase;
    finishedWith("");
  }

  void finishedWith(String key) {
    after = key;
    index = 0;
  }
}
