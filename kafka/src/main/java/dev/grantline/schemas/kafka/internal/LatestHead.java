package dev.grantline.schemas.kafka.internal;

import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;

/** A cluster's last committed head, without its heartbeats, and its offset in the checkpoints. */
public record LatestHead(Head head, long offset) {
  private static final int FIRST_SPAN = 1_000;
  private static final int GROWTH = 16;

  /**
   * Searches backwards from an offset in growing steps. A live bridge commits a head every minute,
   * so this seldom reads the digests that fill most of a partition.
   */
  public static Optional<LatestHead> before(long end, Topics topics, String cluster) {
    TopicPartition partition = topics.partition(Topic.CHECKPOINTS, cluster);
    String key = Checkpoints.headKey(cluster);
    AtomicReference<LatestHead> found = new AtomicReference<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      for (long to = end, span = FIRST_SPAN; to > 0 && found.get() == null; span *= GROWTH) {
        long from = Math.max(0, to - span);
        reader.read(
            partition,
            from,
            to,
            record -> {
              Head head = key.equals(record.key()) ? Checkpoints.headIn(record) : null;
              if (head != null) {
                found.set(new LatestHead(head, record.offset()));
              }
            });
        to = from;
      }
    }
    return Optional.ofNullable(found.get());
  }
}
