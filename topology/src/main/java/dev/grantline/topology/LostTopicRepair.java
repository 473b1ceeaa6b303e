package dev.grantline.topology;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.TaskTopics;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.TaskId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a topic which one task derives from the log was made anew, and fills it again.
 *
 * <p>Desired state is written again from the stores. The trail and the stores themselves come back
 * only by a rebuild: the task empties its stores, commits offset 0, and restarts. While it reads
 * the log again, it skips what the trail still holds, and sends no alert that it sent before.
 */
final class LostTopicRepair {
  private static final Logger logger = LoggerFactory.getLogger(LostTopicRepair.class);

  private static final Comparator<TrailRecord> LOG_ORDER =
      Comparator.comparing(TrailRecord::getTime).thenComparing(TrailRecord::getSequence);

  /** What Kafka says of the topics. */
  interface Inspector {
    String DESIRED = "desired";
    String TRAIL = "access";

    /** The ids of the two topics above, and of each store's changelog under the store's name. */
    Map<String, String> ids();

    long committedOffset(int partition);

    boolean hasTrail(int partition);

    /** The last record of each cluster. Finding them reads the whole partition. */
    CompletableFuture<Collection<TrailRecord>> trailEnds(int partition);
  }

  static final Inspector NOTHING_IS_LOST =
      new Inspector() {
        @Override
        public Map<String, String> ids() {
          return Map.of();
        }

        @Override
        public long committedOffset(int partition) {
          return 0;
        }

        @Override
        public boolean hasTrail(int partition) {
          return false;
        }

        @Override
        public CompletableFuture<Collection<TrailRecord>> trailEnds(int partition) {
          return CompletableFuture.completedFuture(List.of());
        }
      };

  private final TaskId task;
  private final TaskStores stores;
  private final Inspector inspector;
  private final Map<String, TrailRecord> trailEnds = new HashMap<>();
  private TaskTopics noted = new TaskTopics(Map.of(), false, 0L, Map.of());
  private @Nullable CompletableFuture<Collection<TrailRecord>> foundTrailEnds;
  private volatile boolean droppingRecords;

  LostTopicRepair(TaskId task, TaskStores stores, Inspector inspector) {
    this.task = task;
    this.stores = stores;
    this.inspector = inspector;
  }

  /**
   * Compares the topics with those that the stores agree with.
   *
   * @param unfinished for each cluster with work left, the offset at which that starts
   */
  void start(Supplier<Map<String, Long>> unfinished, Runnable restate) {
    Map<String, String> ids = inspector.ids();
    TaskTopics saved = stores.topics();
    noted = requireNonNullElse(saved, noted);
    Set<String> lost =
        new TreeSet<>(saved == null ? lostWithTheNote() : changed(saved.getIds(), ids));
    if (!lost.isEmpty()) {
      logger.warn(
          "topology: partition {} lost what it had in {}. Filling that again, with no old alert.",
          task.partition(),
          String.join(" and ", lost));
    }
    boolean desiredLost = lost.remove(Inspector.DESIRED);
    if (!lost.isEmpty()) {
      boolean storesAreSound = !noted.getClearing() && lost.equals(Set.of(Inspector.TRAIL));
      long committed = inspector.committedOffset(task.partition());
      long alerted = storesAreSound ? Math.max(committed, stores.nextOffset()) : committed;
      startClearing(ids, alerted, storesAreSound ? unfinished.get() : Map.of());
    } else if (!ids.equals(noted.getIds())) {
      note(TaskTopics.newBuilder(noted).setIds(ids).build());
    }
    droppingRecords = noted.getClearing();
    if (!droppingRecords) {
      for (String key : stores.trailEnds().keysAfter("")) {
        TrailRecord end = requireNonNull(stores.trailEnds().get(key));
        trailEnds.put(end.getCluster(), end);
      }
      if (desiredLost) {
        restate.run();
      }
    }
  }

  /** An earlier rebuild may be under way, which has not yet come to all that was alerted on. */
  private void startClearing(Map<String, String> ids, long alerted, Map<String, Long> behind) {
    Map<String, Long> byCluster =
        Maps.toMap(
            Sets.union(behind.keySet(), noted.getAlertedUntilByCluster().keySet()),
            cluster -> Math.max(behind.getOrDefault(cluster, alerted), alertedUntil(cluster)));
    note(new TaskTopics(ids, true, Math.max(alerted, noted.getAlertedUntil()), byCluster));
  }

  /**
   * The stores hold no topic ids. That is normal in a new installation and after format 1. But if
   * records were read before and there is no cursor either, the cursors' changelog was lost.
   */
  private Set<String> lostWithTheNote() {
    int partition = task.partition();
    return stores.clusters().isEmpty()
            && (inspector.committedOffset(partition) > 0 || inspector.hasTrail(partition))
        ? Set.of(TaskStores.CURSORS)
        : Set.of();
  }

  private static Set<String> changed(Map<String, String> before, Map<String, String> now) {
    return Maps.difference(before, now).entriesDiffering().keySet();
  }

  /** True from the start of a rebuild until the task restarts at the beginning of the log. */
  boolean isDroppingRecords() {
    return droppingRecords;
  }

  /** Does a slice of the preparations for a rebuild. */
  void resume(SliceBudget slice) {
    if (!noted.getClearing()) {
      if (inspector.committedOffset(task.partition()) == 0) {
        // Streams restarts such a task from its committed offset.
        throw new TaskCorruptedException(Set.of(task));
      }
      return;
    }
    if (foundTrailEnds == null) {
      foundTrailEnds = inspector.trailEnds(task.partition());
    }
    if (stores.clear(slice) && foundTrailEnds.isDone()) {
      foundTrailEnds.join().forEach(end -> stores.trailEnds().put(Keys.of(end.getCluster()), end));
      note(TaskTopics.newBuilder(noted).setClearing(false).build());
    }
  }

  /** Whether a log record is read for the first time, and not again for a rebuild. */
  boolean isNew(String cluster, long offset) {
    return offset >= alertedUntil(cluster);
  }

  private long alertedUntil(String cluster) {
    return noted.getAlertedUntilByCluster().getOrDefault(cluster, noted.getAlertedUntil());
  }

  /** All records up to an offset are applied. That may end a rebuild. */
  void finishedThrough(long offset) {
    if (noted.getAlertedUntil() > 0 && offset >= noted.getAlertedUntil()) {
      note(new TaskTopics(noted.getIds(), false, 0L, Map.of()));
    }
  }

  /** Whether a record that a rebuild yields is one that the trail has kept. */
  boolean isInTrail(TrailRecord record) {
    TrailRecord end = trailEnds.get(record.getCluster());
    if (end == null) {
      return false;
    }
    boolean beyond = LOG_ORDER.compare(record, end) > 0;
    if (beyond || record.getId().equals(end.getId())) {
      trailEnds.remove(record.getCluster());
      stores.trailEnds().delete(Keys.of(record.getCluster()));
    }
    return !beyond;
  }

  private void note(TaskTopics topics) {
    noted = topics;
    stores.setTopics(topics);
  }
}
