package dev.grantline.bridge;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Subscription;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the topology needs a full snapshot. It asks for one when it finds a hole. It cannot
 * see that a quiet cluster's last record is lost, so that is looked for when it does not catch up.
 */
final class FullSnapshotTrigger implements AutoCloseable {
  private static final Duration FIRST_LOOK = Duration.ofSeconds(5);
  private static final Duration NEXT_LOOK = Duration.ofMinutes(1);

  private final Topics topics;
  private final Subscription progress;
  private @Nullable TopologyProgress latest;
  private long awaited;
  private long lookAt;
  private boolean lost;

  /** Starts at the end: the snapshot that follows makes the topology say how it stands. */
  FullSnapshotTrigger(Topics topics, String cluster) {
    this.topics = topics;
    String key = Aspect.PROGRESS.key(cluster);
    this.progress = new Subscription(topics, cluster, record -> key.equals(record.key()));
    try {
      TopicPartition desired = topics.partition(Topic.DESIRED, cluster);
      progress.start(progress.offsets().stableEnds(List.of(desired)));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** A request counts only if the topology made it after reading the last snapshot. */
  boolean isWanted(long snapshotOffset, Head head) throws InterruptedException {
    for (ConsumerRecord<String, byte[]> record : progress.poll(Duration.ZERO)) {
      latest = Codec.DESIRED.tryDecode(record.value()).flatMap(TopologyProgress::in).orElse(latest);
    }
    return (latest != null && latest.wantsFullSnapshot() && latest.offset() >= snapshotOffset)
        || isLost(head);
  }

  /** The time of the last record that the topology could follow, if that is not the head's. */
  Optional<Instant> followedUntil(Head head) {
    return Optional.ofNullable(latest)
        .filter(progress -> progress.sequence() < head.getSequence())
        .map(TopologyProgress::time);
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

  @Override
  public void close() {
    progress.close();
  }
}
