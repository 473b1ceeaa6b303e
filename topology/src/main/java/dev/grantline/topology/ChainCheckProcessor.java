package dev.grantline.topology;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.kafka.Topics;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.jspecify.annotations.Nullable;

/** Decodes a record and checks it against its cluster's chain, before any table sees it. */
final class ChainCheckProcessor implements FixedKeyProcessor<String, byte[], CheckedRecord> {
  private final Topics topics;
  private final RunningTasks tasks;
  private FixedKeyProcessorContext<String, CheckedRecord> context;

  ChainCheckProcessor(Topics topics, RunningTasks tasks) {
    this.topics = topics;
    this.tasks = tasks;
  }

  @Initializer
  @Override
  public void init(FixedKeyProcessorContext<String, CheckedRecord> context) {
    this.context = context;
  }

  @Override
  public void process(FixedKeyRecord<String, byte[]> record) {
    TaskState task = tasks.of(context);
    if (task.repair().isDroppingRecords()) {
      return;
    }
    long offset = context.recordMetadata().orElseThrow().offset();
    CheckedRecord checked =
        check(task.stores(), requireNonNullElse(record.key(), ""), record.value(), offset);
    if (checked != null) {
      task.stores().setNextOffset(offset + 1);
      context.forward(record.withValue(checked));
    }
  }

  /**
   * Null for a record that was read before. The committed offset stays at the first record that is
   * unfinished, so after a restart that record and all later ones come again.
   */
  private @Nullable CheckedRecord check(
      TaskStores stores, String key, byte @Nullable [] value, long offset) {
    boolean seen = offset < stores.nextOffset();
    if (topics.partitionOfKey(key) != context.taskId().partition()) {
      return seen ? null : rejected("not in the partition of a cluster with this key", value);
    }
    Logged logged;
    try {
      logged = Logged.decode(requireNonNullElse(value, new byte[0]));
    } catch (Codec.Undecodable e) {
      return seen
          ? null
          : new CheckedRecord.Rejected(requireNonNull(e.getMessage()), value, doubt(stores, key));
    }
    if (!key.equals(Keys.of(logged.event()))) {
      return seen ? null : rejected("the key is not that of the event", value);
    }
    String cluster = logged.event().getCluster();
    Cursor cursor = stores.cursor(cluster);
    Chain.Step step = Chain.follow(cursor, logged);
    // A truncated log reuses offsets, so a record that continues the chain is always new.
    if (seen && step.fit() != Chain.Fit.NEXT && !isNewStart(step, cursor)) {
      return null;
    }
    stores.setCursor(cluster, step.cursor());
    return switch (step.fit()) {
      case NEXT, HEALS -> new CheckedRecord.Accepted(step, cursor);
      case STALE -> rejected("older than the end of its cluster's log", value);
      case AFTER_HOLE ->
          new CheckedRecord.Rejected("follows a hole in its cluster's log", value, cluster);
    };
  }

  private static boolean isNewStart(Chain.Step step, Cursor cursor) {
    return step.fit() == Chain.Fit.HEALS
        && step.logged().event().getTime().isAfter(cursor.getTime());
  }

  private static CheckedRecord rejected(String reason, byte @Nullable [] value) {
    return new CheckedRecord.Rejected(reason, value, null);
  }

  /**
   * The record may have been a revocation, and in a quiet cluster no later one would show the hole.
   * Returns the cluster that its key names, if there is such a cluster.
   */
  private static @Nullable String doubt(TaskStores stores, String key) {
    String cluster = Keys.parts(Keys.clusterPrefix(key)).stream().findFirst().orElse("");
    Cursor cursor = stores.cursor(cluster);
    if (cursor.equals(Chain.START)) {
      return null;
    }
    stores.setCursor(cluster, Cursor.newBuilder(cursor).setDoubted(true).build());
    return cluster;
  }
}
