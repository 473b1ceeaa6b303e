package dev.grantline.cli;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads back what the topology made of a log. */
final class DesiredState {
  private static final Duration POLL = Duration.ofMillis(10);

  private DesiredState() {}

  /** Waits until the topology has applied a log up to its head. */
  static void awaitProgress(Topics topics, Head head, Lifetime lifetime)
      throws InterruptedException {
    follow(topics, head, lifetime, (key, value) -> {});
  }

  /** The same, and returns the desired statuses. */
  static List<DesiredStatus> await(Topics topics, Head head, Lifetime lifetime)
      throws InterruptedException {
    SortedMap<String, byte[]> latest = new TreeMap<>();
    follow(topics, head, lifetime, (key, value) -> latest.compute(key, (same, old) -> value));
    return latest.values().stream()
        .map(value -> Codec.DESIRED.decode(value).getBody())
        .filter(DesiredStatus.class::isInstance)
        .map(DesiredStatus.class::cast)
        .toList();
  }

  private static void follow(
      Topics topics, Head head, Lifetime lifetime, BiConsumer<String, byte @Nullable []> records)
      throws InterruptedException {
    String prefix = Keys.of(head.getCluster());
    String progressKey = Aspect.PROGRESS.key(head.getCluster());
    AtomicBoolean reached = new AtomicBoolean();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      for (long next = 0; !reached.get(); Thread.sleep(POLL.toMillis())) {
        lifetime.check();
        next =
            reader.read(
                topics.partition(Topic.DESIRED, head.getCluster()),
                next,
                record -> {
                  if (progressKey.equals(record.key())) {
                    reached.set(
                        record.value() != null
                            && reached(Codec.DESIRED.decode(record.value()), head));
                  } else if (record.key() != null && record.key().startsWith(prefix)) {
                    records.accept(record.key(), record.value());
                  }
                });
      }
    }
  }

  private static boolean reached(Desired desired, Head head) {
    return TopologyProgress.in(desired)
        .filter(
            progress -> progress.sequence() >= head.getSequence() || progress.wantsFullSnapshot())
        .isPresent();
  }
}
