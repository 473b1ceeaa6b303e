package dev.grantline.cli;

import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topics;
import java.util.Collection;
import java.util.function.Function;
import picocli.CommandLine.Mixin;

/**
 * What ingest, restore and cluster share: they write to a log that may have no topology behind it.
 */
final class LogFilling {
  @Mixin private KafkaOptions kafka;
  @Mixin private TopicOptions topicOptions;

  /**
   * Runs a write. If the broker lives only as long as this command, nobody else could evaluate what
   * was written, so a topology runs here until it has reached the heads.
   */
  <T> T write(Function<Topics, T> write, Function<T, Collection<Head>> heads)
      throws InterruptedException {
    try (Lifetime lifetime = new Lifetime()) {
      // Claimed first: a directory in use must fail the command before it has written anything.
      String instance = kafka.running().isEmpty() ? kafka.dataDir().claim(lifetime) : null;
      Topics topics = topicOptions.ensure(kafka.orEmbedded(lifetime));
      T written = write.apply(topics);
      if (instance != null) {
        new Node(lifetime).topology(topics, kafka.dataDir(), instance);
        for (Head head : heads.apply(written)) {
          DesiredState.awaitProgress(topics, head, lifetime);
        }
      }
      return written;
    }
  }
}
