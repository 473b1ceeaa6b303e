package dev.grantline.bridge;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.schemas.kafka.internal.LatestHead;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Tells whether some bridge is at work on a cluster. */
final class BridgeLiveness {
  /** Several heartbeats long, so that one slow commit is not taken for death. */
  private static final Duration SILENCE = Duration.ofSeconds(4);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private BridgeLiveness() {}

  /** Waits for a new head or heartbeat, and returns false if none comes. No clock is compared. */
  static boolean awaitHeartbeat(Topics topics, String cluster) {
    TopicPartition partition = topics.partition(Topic.CHECKPOINTS, cluster);
    String key = Checkpoints.headKey(cluster);
    AtomicBoolean heard = new AtomicBoolean();
    try (Offsets offsets = new Offsets(topics.kafka());
        TopicReader reader = new TopicReader(topics.kafka())) {
      long from = offsets.end(partition);
      // A bridge that is fenced and does not know it yet still beats, for an older head.
      Optional<Head> head = LatestHead.before(from, topics, cluster).map(LatestHead::head);
      Predicate<ConsumerRecord<String, byte[]>> signOfLife =
          record ->
              key.equals(record.key())
                  || Heartbeat.of(cluster, record)
                      .flatMap(beat -> head.filter(beat::renews))
                      .isPresent();
      long deadline = System.nanoTime() + SILENCE.toNanos();
      for (boolean last = false; !last && !heard.get(); ) {
        Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
        last = System.nanoTime() - deadline > 0;
        // Up to the very end: heads can wait behind another cluster's open transaction.
        long end = offsets.end(partition);
        reader.read(
            partition, from, end, record -> heard.compareAndSet(false, signOfLife.test(record)));
        from = end;
      }
      return heard.get();
    }
  }
}
