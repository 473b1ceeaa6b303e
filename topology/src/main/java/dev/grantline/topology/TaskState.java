package dev.grantline.topology;

import com.google.common.collect.Iterables;
import dev.grantline.rules.evaluator.internal.ClusterEvaluator;
import dev.grantline.rules.evaluator.internal.EvaluationScope;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.schemas.avro.Cursor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * What the processors of one task share. It is made anew whenever the task starts, since an aborted
 * transaction takes back what the stores were told.
 */
final class TaskState {
  private final TaskStores stores;
  private final TransactionBudget budget;
  private final LostTopicRepair repair;
  private final Map<String, ClusterEvaluator> clusters = new HashMap<>();

  /** The clusters that have work left, in the order of their turns, with where it starts. */
  private final Map<String, OptionalLong> busy = new LinkedHashMap<>();

  private boolean reading;

  TaskState(
      ProcessingContext context, TransactionBudget budget, LostTopicRepair.Inspector inspector) {
    this.budget = budget;
    this.stores = new TaskStores(context, budget);
    this.repair = new LostTopicRepair(context.taskId(), stores, inspector);
    repair.start(this::unfinishedOffsets, () -> stores.clusters().forEach(this::restate));
    if (!repair.isDroppingRecords()) {
      stores.clusters().forEach(this::noteWork);
    }
  }

  /** Runs an action, unless one has run to its end since the task started. */
  void beforeFirstRead(Runnable action) {
    if (!reading) {
      action.run();
      reading = true;
    }
  }

  TaskStores stores() {
    return stores;
  }

  TransactionBudget budget() {
    return budget;
  }

  LostTopicRepair repair() {
    return repair;
  }

  ClusterEvaluator cluster(String name) {
    ClusterEvaluator known = clusters.get(name);
    return known != null ? known : cluster(name, stores.cursor(name));
  }

  /** For a cluster whose cursor has moved past a record that its evaluator has yet to get. */
  ClusterEvaluator cluster(String name, Cursor before) {
    return clusters.computeIfAbsent(
        name,
        first -> {
          stores.markEndsOfWork(name);
          return new ClusterEvaluator(
              name,
              stores.tables().of(name),
              stores.work().of(name),
              EvaluationScope.WHOLE,
              before);
        });
  }

  /** Runs a slice of a cluster's work. If some is left, the cluster goes to the end of the line. */
  void work(String name, SliceBudget slice, Consumer<SliceBudget> work) {
    boolean onlyQueues = busy.containsKey(name) && !slice.hasRoom();
    stores.beginSlice();
    budget.spend(slice, work);
    if (!onlyQueues || busy.getOrDefault(name, OptionalLong.empty()).isEmpty()) {
      noteWork(name);
    }
  }

  boolean hasWork() {
    return !busy.isEmpty() || repair.isDroppingRecords();
  }

  @Nullable String nextBusyCluster() {
    return Iterables.getFirst(busy.keySet(), null);
  }

  /** The first offset whose results are not all written, if it is before the next to be read. */
  OptionalLong unfinishedOffset() {
    return repair.isDroppingRecords()
        ? OptionalLong.of(0)
        : busy.values().stream().flatMapToLong(OptionalLong::stream).min();
  }

  private void noteWork(String name) {
    busy.remove(name);
    if (cluster(name).hasWork()) {
      busy.put(name, cluster(name).unfinishedOffset());
    }
  }

  private void restate(String name) {
    cluster(name).restate();
  }

  private Map<String, Long> unfinishedOffsets() {
    Map<String, Long> offsets = new HashMap<>();
    for (String name : stores.clusters()) {
      cluster(name).unfinishedOffset().ifPresent(offset -> offsets.put(name, offset));
    }
    return offsets;
  }
}
