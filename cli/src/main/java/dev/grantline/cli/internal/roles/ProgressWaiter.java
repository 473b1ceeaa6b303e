package dev.grantline.cli.internal.roles;

import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Waits until the topology has evaluated a cluster's log up to a head. */
public final class ProgressWaiter {
  private static final Duration POLL = Duration.ofMillis(10);

  private ProgressWaiter() {}

  public static void awaitProgress(Topics topics, Head head, ResourceScope resources)
      throws InterruptedException {
    String progressKey = Aspect.PROGRESS.key(head.getCluster());
    AtomicBoolean reached = new AtomicBoolean();
    Consumer<ConsumerRecord<String, byte[]>> each =
        record -> {
          if (progressKey.equals(record.key())) {
            reached.set(record.value() != null && reached(record.value(), head));
          }
        };
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      for (long next = 0; !reached.get(); Thread.sleep(POLL.toMillis())) {
        resources.throwIfFailed();
        next = reader.read(topics.partition(Topic.DESIRED, head.getCluster()), next, each);
      }
    }
  }

  /** After a hole in the log the topology goes no further, so there is nothing more to wait for. */
  private static boolean reached(byte[] desired, Head head) {
    return TopologyProgress.in(Codec.DESIRED.decode(desired))
        .filter(done -> done.sequence() >= head.getSequence() || done.wantsFullSnapshot())
        .isPresent();
  }
}
