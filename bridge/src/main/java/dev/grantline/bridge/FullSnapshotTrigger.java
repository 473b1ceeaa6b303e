package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the topology needs a full snapshot. It asks for one when it finds a hole. It cannot
 * see that a quiet cluster's last record is lost, so that is looked for when it does not catch up.
 */
final class FullSnapshotTrigger implements AutoCloseable {
  private static final Duration FIRST_LOOK = Duration.ofSeconds(5);
  private static final Duration NEXT_LOOK = Duration.ofMinutes(1);

  /** The bridge writes nothing while it reads here, and a large change has many results. */
  private static final Duration LONGEST_READ = Duration.ofMillis(100);

  private final Topics topics;
  private final String key;
  private final KafkaConsumer<String, byte[]> consumer;
  private @Nullable TopologyProgress latest;
  private long awaited;
  private long lookAt;
  private boolean lost;

  /** Starts at the end: the snapshot that follows makes the topology say how it stands. */
  FullSnapshotTrigger(Topics topics, String cluster) {
    this.topics = topics;
    this.key = Aspect.PROGRESS.key(cluster);
    this.consumer = topics.kafka().consumer();
    try {
      TopicPartition desired = topics.partition(Topic.DESIRED, cluster);
      consumer.assign(List.of(desired));
      consumer.seek(desired, requireNonNull(consumer.endOffsets(List.of(desired)).get(desired)));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** A request counts only if the topology made it after reading the last snapshot. */
  boolean isWanted(long snapshotOffset, Head head) {
    readProgress();
    return (latest != null && latest.wantsFullSnapshot() && latest.offset() >= snapshotOffset)
        || isLost(head);
  }

  private boolean isLost(Head head) {
    long applied = latest == null ? 0 : latest.sequence();
    if (awaited != head.getSequence()) {
      awaited = head.getSequence();
      lookAt = System.nanoTime() + FIRST_LOOK.toNanos();
    } else if (!lost && applied < awaited && System.nanoTime() - lookAt > 0) {
      lookAt = System.nanoTime() + NEXT_LOOK.toNanos();
      try (CheckpointRecovery recovery = new CheckpointRecovery(topics, head.getCluster())) {
        lost = !recovery.logHolds(head);
      }
    }
    return lost;
  }

  private void readProgress() {
    long deadline = System.nanoTime() + LONGEST_READ.toNanos();
    for (var records = consumer.poll(Duration.ZERO);
        !records.isEmpty();
        records = consumer.poll(Duration.ofMillis(2))) {
      for (ConsumerRecord<String, byte[]> record : records) {
        if (key.equals(record.key())) {
          Codec.DESIRED
              .tryDecode(record.value())
              .flatMap(TopologyProgress::in)
              .ifPresent(progress -> latest = progress);
        }
      }
      if (System.nanoTime() - deadline > 0) {
        return;
      }
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
