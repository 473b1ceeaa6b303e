package dev.grantline.cli.internal.options;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for topics that have yet to be created. */
public final class NewTopicOptions {
  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Partitions of every topic. It can never change. Default: 6.")
  private @Nullable Integer partitions;

  @Option(
      names = "--replication-factor",
      paramLabel = "N",
      description = "Replicas of new topics. Default: 3, or as many as there are brokers.")
  private @Nullable Integer replicationFactor;

  public Topics ensure(Kafka kafka) {
    return TopicSetup.ensure(kafka, positive(partitions), positive(replicationFactor));
  }

  public int partitionsOrDefault() {
    return requireNonNullElse(positive(partitions), TopicSetup.DEFAULT_PARTITIONS);
  }

  public int replicationFactorOrDefault() {
    return requireNonNullElse(positive(replicationFactor), TopicSetup.DEFAULT_REPLICATION_FACTOR);
  }

  private static @Nullable Integer positive(@Nullable Integer count) {
    if (count != null && count < 1) {
      throw new Problem("--partitions and --replication-factor must be at least 1.");
    }
    return count;
  }
}
