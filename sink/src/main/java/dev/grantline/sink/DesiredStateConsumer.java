package dev.grantline.sink;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.SinkReport;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows a cluster's desired state from the beginning, and its heartbeats from now on. */
final class DesiredStateConsumer implements AutoCloseable {
  /** Gets each record that is not about progress. */
  interface Listener {
    /** Null withdraws what was desired. */
    void desire(Aspect aspect, ObjectId object, @Nullable Desired desired);

    default void revoked(Revocation revocation, Instant time) {}
  }

  private final String prefix;
  private final FreshnessTracker freshness;
  private final ConsumedRecordHandler records;
  private final TopicPartition desired;
  private final TopicPartition checkpoints;
  private final Offsets offsets;
  private final KafkaConsumer<String, byte[]> consumer;
  private long backlogEnd = -1;

  /** The source is the cluster that the caller talks to. Heartbeats of any other are an error. */
  DesiredStateConsumer(
      Topics topics,
      String cluster,
      Source source,
      FreshnessTracker freshness,
      Listener listener,
      KafkaConsumer<String, byte[]> consumer) {
    this.prefix = Keys.of(cluster);
    this.freshness = freshness;
    this.records = new ConsumedRecordHandler(cluster, source, freshness, listener);
    this.desired = topics.partition(Topic.DESIRED, cluster);
    this.checkpoints = topics.partition(Topic.CHECKPOINTS, cluster);
    this.offsets = new Offsets(topics.kafka());
    this.consumer = consumer;
    consumer.assign(List.of(desired, checkpoints));
    consumer.seekToBeginning(List.of(desired));
    consumer.seekToEnd(List.of(checkpoints));
  }

  /** Whether all that was there at the start has been read. */
  boolean hasReadBacklog() {
    if (backlogEnd < 0) {
      backlogEnd = requireNonNull(consumer.endOffsets(List.of(desired)).get(desired));
    }
    if (backlogEnd > 0 && consumer.position(desired) >= backlogEnd) {
      backlogEnd = 0;
    }
    return backlogEnd == 0;
  }

  void poll(Duration patience) {
    if (hasReadBacklog() && freshness.beginBarrier()) {
      freshness.barrierAt(offsets.end(checkpoints));
    }
    for (ConsumerRecord<String, byte[]> record : consumer.poll(patience)) {
      if (record.key() == null || !record.key().startsWith(prefix)) {
        continue;
      }
      if (record.topic().equals(desired.topic())) {
        records.readDesired(record);
      } else {
        records.readCheckpoint(record);
      }
    }
  }

  /** Never waits. The offset is for those who watch consumer lag; no sink resumes from it. */
  void report(SinkReport report) {
    consumer.commitAsync(
        Map.of(desired, report.at(consumer.position(desired))), (committed, failure) -> {});
  }

  @Override
  public void close() {
    offsets.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
