package dev.grantline.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.RateLimiter;
import dev.grantline.rules.evaluator.internal.ClusterEvaluator;
import dev.grantline.rules.evaluator.internal.JoinForwarder;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.InternalFixedKeyRecordFactory;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Feeds each cluster's records to the tables and the join, in slices that fit a transaction.
 *
 * <p>Streams cannot commit in the middle of a record. So work that outlasts its slice is saved, the
 * cluster's later records are queued behind it, and a punctuator goes on with it after the commit.
 * Other clusters of the partition do not wait. With nothing to go on with, there is no punctuator.
 */
final class QueueProcessor implements FixedKeyProcessor<String, CheckedRecord, JoinInput> {
  /** Enough for any live cluster, and too few to slow a replay down. */
  private static final double EARLY_COMMITS_PER_SECOND = 10;

  private final RunningTasks tasks;
  private final RateLimiter earlyCommits = RateLimiter.create(EARLY_COMMITS_PER_SECOND);
  private FixedKeyProcessorContext<String, JoinInput> context;
  private TaskState task;
  private @Nullable Cancellable punctuator;

  QueueProcessor(RunningTasks tasks) {
    this.tasks = tasks;
  }

  @Initializer
  @Override
  public void init(FixedKeyProcessorContext<String, JoinInput> context) {
    this.context = context;
    this.task = tasks.start(context);
    // Even with no work, this commits what the start has noted.
    punctuate();
  }

  @Override
  public void process(FixedKeyRecord<String, CheckedRecord> record) {
    long offset = context.recordMetadata().orElseThrow().offset();
    if (record.value() instanceof CheckedRecord.Accepted accepted) {
      Event event = accepted.step().logged().event();
      String name = event.getCluster();
      boolean alerts =
          task.repair().isNew(name, offset)
              && record.headers().lastHeader(Events.RESTORED_HEADER) == null;
      ClusterEvaluator cluster = task.cluster(name, accepted.before());
      task.work(
          name,
          task.budget().forRecord(cluster.hasWork()),
          slice -> cluster.offer(accepted.step(), offset, alerts, slice, new Forwarding(name)));
      ObjectId id = Events.objectOf(event);
      if (id != null && ApiFamily.isGrant(id) && earlyCommits.tryAcquire()) {
        context.commit();
      }
      if (task.hasWork() || task.budget().isRunningOut()) {
        punctuate();
      }
      if (!task.hasWork()) {
        task.repair().finishedThrough(offset);
      }
    } else if (record.value() instanceof CheckedRecord.Rejected rejected
        && rejected.cluster() != null) {
      task.cluster(rejected.cluster()).passOver(offset);
      new Forwarding(rejected.cluster()).settled();
    }
  }

  private void punctuate() {
    if (punctuator == null) {
      punctuator =
          context.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, now -> resume());
    }
  }

  private void resume() {
    if (task.hasWork() && !task.budget().takeTurn(task)) {
      return;
    }
    SliceBudget share = task.budget().forPunctuation();
    if (task.repair().isDroppingRecords()) {
      task.repair().resume(share);
    }
    for (String name = task.nextBusyCluster();
        name != null && share.hasRoom();
        name = task.nextBusyCluster()) {
      ClusterEvaluator cluster = task.cluster(name);
      JoinForwarder wiring = new Forwarding(name);
      task.work(name, share, slice -> cluster.resume(slice, wiring));
    }
    context.commit();
    task.budget().commitFollows(task, task.hasWork());
    if (!task.hasWork()) {
      requireNonNull(punctuator).cancel();
      punctuator = null;
    }
  }

  @Override
  public void close() {
    tasks.stop(context);
  }

  /** Streams runs the nodes downstream before {@code forward} returns, as a wiring must. */
  private final class Forwarding implements JoinForwarder {
    private final String cluster;

    Forwarding(String cluster) {
      this.cluster = cluster;
    }

    @Override
    public void grant(ObjectId id, @Nullable ObjectState after) {
      String key = Keys.of(cluster) + Keys.of(id);
      byte[] row = task.stores().grantRow(key, after);
      task.budget().count(key, row);
      forward(key, new JoinInput.GrantRow(row));
    }

    @Override
    public void object(ObjectId id, @Nullable ObjectState after) {
      forward(Keys.of(cluster), new JoinInput.Changed(id, after));
    }

    @Override
    public void proceed() {
      forward(Keys.of(cluster), new JoinInput.Proceed());
    }

    @Override
    public void settled() {
      Desired progress = task.cluster(cluster).progress(task.stores().cursor(cluster));
      if (progress != null) {
        forward(Keys.of(cluster), new JoinInput.Settled(progress));
      }
    }

    /**
     * A queued record goes on under its own key, which is not that of the record being processed.
     * The DSL would repartition for that, although all keys of a cluster share a partition, and its
     * own factory is the only way to tell it that no key has changed.
     */
    private void forward(String key, JoinInput input) {
      context.forward(
          InternalFixedKeyRecordFactory.create(
              new Record<>(key, input, context.currentSystemTimeMs())));
    }
  }
}
