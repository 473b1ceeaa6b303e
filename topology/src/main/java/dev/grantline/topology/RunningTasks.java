package dev.grantline.topology;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/** The tasks that run in one instance, by the thread that runs them. */
final class RunningTasks {
  private record OfThread(TransactionBudget budget, Map<TaskId, TaskState> tasks) {}

  private final LostTopicRepair.Inspector inspector;
  private final Set<TaskState> all = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("ThreadLocalUsage") // Two instances in one process share no tasks.
  private final ThreadLocal<OfThread> ofThread;

  RunningTasks(LostTopicRepair.Inspector inspector, int stepsPerSlice) {
    this.ofThread =
        ThreadLocal.withInitial(
            () -> new OfThread(new TransactionBudget(stepsPerSlice), new HashMap<>()));
    this.inspector = inspector;
  }

  TaskState start(ProcessingContext context) {
    stop(context);
    TaskState task = new TaskState(context, ofThread.get().budget(), inspector);
    ofThread.get().tasks().put(context.taskId(), task);
    all.add(task);
    return task;
  }

  TaskState of(ProcessingContext context) {
    return requireNonNull(ofThread.get().tasks().get(context.taskId()));
  }

  /** The calling thread's task for a partition of the log, if it has started one. */
  @Nullable TaskState reading(int partition) {
    return ofThread.get().tasks().get(new TaskId(0, partition));
  }

  void stop(ProcessingContext context) {
    TaskState task = ofThread.get().tasks().remove(context.taskId());
    if (task != null) {
      ofThread.get().budget().forget(task);
      all.remove(task);
    }
  }

  /** For each of the calling thread's partitions that has unfinished work, where that starts. */
  Map<Integer, Long> unfinishedOffsets() {
    Map<Integer, Long> offsets = new HashMap<>();
    ofThread
        .get()
        .tasks()
        .forEach(
            (id, task) ->
                task.unfinishedOffset().ifPresent(offset -> offsets.put(id.partition(), offset)));
    return offsets;
  }

  /** Whether any task of the calling thread has work left. */
  boolean hasWork() {
    return ofThread.get().tasks().values().stream().anyMatch(TaskState::hasWork);
  }

  /** Any thread may ask. */
  boolean isClearing() {
    return all.stream().anyMatch(task -> task.repair().isDroppingRecords());
  }
}
