package dev.grantline.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;

import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Raises the size limit of the log's topic to fit the largest record of some exports. Earlier
 * versions logged a large object as one record, and a record cannot be split without changing its
 * hash.
 */
final class RecordSizeLimit {
  private static final int KAFKAS_DEFAULT = 1 << 20;
  private static final int FRAMING = 1024;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private RecordSizeLimit() {}

  /** The size of a batch that holds the largest record. Compression can add a little. */
  static int neededBy(List<Path> files) {
    IntSummaryStatistics sizes = new IntSummaryStatistics();
    sizes.accept(0);
    for (Path file : files) {
      ExportFile.read(
          file, (key, value) -> sizes.accept(key.getBytes(UTF_8).length + value.length));
    }
    return sizes.getMax() + sizes.getMax() / 100 + FRAMING;
  }

  static void ensure(Topics topics, int needed) {
    if (needed <= KAFKAS_DEFAULT) {
      return;
    }
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, topics.name(Topic.EVENTS));
    try (Admin admin = topics.kafka().admin()) {
      if (limit(admin, topic) < needed) {
        ConfigEntry raised = new ConfigEntry(MAX_MESSAGE_BYTES_CONFIG, String.valueOf(needed));
        admin
            .incrementalAlterConfigs(
                Map.of(topic, List.of(new AlterConfigOp(raised, AlterConfigOp.OpType.SET))))
            .all()
            .get();
      }
      for (long deadline = System.nanoTime() + Kafka.PATIENCE.toNanos();
          limit(admin, topic) < needed;
          Thread.sleep(POLL_INTERVAL.toMillis())) {
        if (System.nanoTime() - deadline > 0) {
          throw notRaised(topic, needed, new TimeoutException("the setting did not take effect"));
        }
      }
    } catch (ExecutionException e) {
      throw notRaised(topic, needed, requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private static int limit(Admin admin, ConfigResource topic)
      throws ExecutionException, InterruptedException {
    ConfigEntry limit =
        requireNonNull(admin.describeConfigs(List.of(topic)).all().get().get(topic))
            .get(MAX_MESSAGE_BYTES_CONFIG);
    return limit == null || limit.value() == null
        ? KAFKAS_DEFAULT
        : Integer.parseInt(limit.value());
  }

  private static Problem notRaised(ConfigResource topic, int needed, Throwable cause) {
    return new Problem(
        "The export holds a record that is too large for %s, and Kafka did not raise the limit (%s). Nothing was written. Set %s=%d on that topic, and restore again."
            .formatted(topic.name(), cause.getMessage(), MAX_MESSAGE_BYTES_CONFIG, needed),
        cause);
  }
}
