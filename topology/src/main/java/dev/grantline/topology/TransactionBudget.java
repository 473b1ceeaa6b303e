package dev.grantline.topology;

import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.schemas.internal.SliceLimits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares out one transaction among the tasks of a stream thread, which all commit together.
 *
 * <p>Streams may process hundreds of records before it looks at the clock, so a limit for each
 * record would not bound the transaction. Records draw on one budget, and only a punctuation, which
 * a commit follows, renews it.
 */
final class TransactionBudget {
  private static final long SLICE_NANOS = SliceLimits.TIME.toNanos();
  private static final long RECORDS_NANOS = 4 * SLICE_NANOS;

  /**
   * Once a slice commits, a sink's writes compete with the rest of the work, and the cluster's next
   * revocation waits for that rest. So a change that nearly fits one slice is given time to finish.
   */
  private static final long FIRST_SLICE_NANOS = 2 * SLICE_NANOS;

  private static final SliceBudget NONE = new SliceBudget(0, 0, 0);

  private final int steps;
  private final Set<Object> busyTasks = new HashSet<>();
  private final Set<Object> sawNoRecordSince = new HashSet<>();
  private final Map<Object, Long> workedAt = new HashMap<>();
  private SliceBudget current = SliceBudget.endless();
  private long spentNanos;
  private long spentBytes;

  TransactionBudget(int steps) {
    this.steps = steps;
  }

  /** A record whose cluster is busy is only queued, so that reading on stays quick. */
  SliceBudget forRecord(boolean clusterIsBusy) {
    sawNoRecordSince.clear();
    return clusterIsBusy
        ? NONE
        : new SliceBudget(
            Math.min(FIRST_SLICE_NANOS, RECORDS_NANOS - spentNanos),
            SliceLimits.BYTES - spentBytes,
            steps);
  }

  SliceBudget forPunctuation() {
    int shares = Math.max(1, busyTasks.size());
    return new SliceBudget(SLICE_NANOS / shares, SliceLimits.BYTES / shares, steps);
  }

  /** Runs some work, and counts its time and its records against the slice and the transaction. */
  void spend(SliceBudget slice, Consumer<SliceBudget> work) {
    long began = System.nanoTime();
    current = slice;
    work.accept(slice);
    current = SliceBudget.endless();
    spentNanos += System.nanoTime() - began;
  }

  void count(String key, byte @Nullable [] value) {
    int bytes = key.length() + (value == null ? 0 : value.length);
    current.addRecord(bytes);
    spentBytes += bytes;
  }

  boolean isRunningOut() {
    return spentNanos > SLICE_NANOS / 2 || spentBytes > SliceLimits.BYTES / 4;
  }

  /**
   * Whether a busy task may work now. Streams may read just one record between punctuations, so
   * while records arrive, reading gets as much time as a slice does. Otherwise another cluster's
   * revocation could wait in the consumer for minutes.
   */
  boolean takeTurn(Object task) {
    busyTasks.add(task);
    Long last = workedAt.get(task);
    return !sawNoRecordSince.add(task)
        || last == null
        || isRunningOut()
        || System.nanoTime() - last > SLICE_NANOS;
  }

  /** A task has ended its punctuation, and has asked for a commit. */
  void commitFollows(Object task, boolean stillBusy) {
    spentNanos = 0;
    spentBytes = 0;
    if (stillBusy) {
      workedAt.put(task, System.nanoTime());
    } else {
      forget(task);
    }
  }

  void forget(Object task) {
    busyTasks.remove(task);
    sawNoRecordSince.remove(task);
    workedAt.remove(task);
  }
}
