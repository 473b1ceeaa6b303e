package dev.grantline.cli.internal.admin;

import com.google.common.base.Suppliers;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.NewTopicOptions;
import dev.grantline.cli.internal.roles.ProgressWaiter;
import dev.grantline.cli.internal.roles.RoleRunner;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topics;
import java.util.Collection;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The flags of the commands that write to the log themselves: ingest, restore and cluster. */
final class LogWriteOptions {
  @Mixin private KafkaOptions kafka;
  @Mixin private NewTopicOptions topicOptions;

  private @Nullable String topologyInstance;

  /**
   * Runs a write, which may check its input before it asks for the topics. If the broker lives only
   * as long as this command, nobody else could evaluate what was written, so a topology runs here
   * until it has reached the heads.
   */
  <T> T write(Function<Supplier<Topics>, T> write, Function<T, Collection<Head>> heads)
      throws InterruptedException {
    try (ResourceScope resources = new ResourceScope()) {
      Supplier<Topics> topics = Suppliers.memoize(() -> open(resources));
      T written = write.apply(topics);
      if (topologyInstance != null) {
        new RoleRunner(resources).startTopology(topics.get(), kafka.dataDir(), topologyInstance);
        for (Head head : heads.apply(written)) {
          ProgressWaiter.awaitProgress(topics.get(), head, resources);
        }
      }
      return written;
    }
  }

  private Topics open(ResourceScope resources) {
    // Claimed first: a directory in use must fail the command before it has written anything.
    topologyInstance = kafka.running().isEmpty() ? kafka.dataDir().claim(resources) : null;
    return topicOptions.ensure(kafka.orEmbedded(resources));
  }
}
