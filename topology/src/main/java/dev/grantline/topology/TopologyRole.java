package dev.grantline.topology;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Retention;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.AlertType;
import dev.grantline.schemas.kafka.internal.OpeningsTopic;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running instance of the topology. */
public final class TopologyRole implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(TopologyRole.class);

  private final KafkaStreams streams;
  private final RunningTasks tasks;
  private final CompletableFuture<Problem> failed = new CompletableFuture<>();

  /**
   * Starts an instance.
   *
   * @param instance the same after a restart with the same directory, and unique otherwise
   */
  public TopologyRole(Topics topics, Path directory, String instance, MeterRegistry meters) {
    TopicSetup.requireCompacted(topics.kafka(), AccessTopology.changelogs(topics.kafka()));
    Properties config = config(topics, directory, instance);
    Set<AlertType> alerts =
        OpeningsTopic.isUsable(topics, AclOperation.WRITE)
            ? Set.of(AlertType.values())
            : Set.of(AlertType.REVOCATION);
    tasks = new RunningTasks(new KafkaTopicInspector(topics), SliceLimits.STEPS);
    try {
      streams =
          new KafkaStreams(
              AccessTopology.build(topics, config, meters, tasks, alerts),
              config,
              new StreamsClientSupplier(topics, tasks));
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
    streams.setUncaughtExceptionHandler(
        failure -> {
          Problem problem = topics.kafka().explain(failure);
          if (Throwables.getCausalChain(failure).stream()
              .anyMatch(RetriableException.class::isInstance)) {
            logger.warn("topology: {}", problem.getMessage());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
          }
          logger.debug("The topology failed", failure);
          failed.complete(problem);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  /** Streams' settings. */
  public static Properties config(Topics topics, Path directory, String instance) {
    Kafka kafka = topics.kafka();
    Properties config = new Properties();
    // Processing stops for each commit, so they are rare. A change to a grant asks for one at once.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 100);
    config.put(StreamsConfig.POLL_MS_CONFIG, 25);
    config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
    config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
    config.put(
        StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, Duration.ofMinutes(1).toMillis());
    config.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
    config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6000);
    config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
    config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    config.putAll(kafka.clientConfig());

    // What follows is not the user's to change.
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.applicationId());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(
        StreamsConfig.STATE_DIR_CONFIG, directory.resolve(topics.id(Topic.EVENTS)).toString());
    config.put(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG, true);
    config.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, topics.replicationFactor());
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    // A restarted instance takes its partitions back without waiting for its old session to end.
    config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), instance);
    config.put(
        StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG),
        (int) kafka.transactionTimeout().toMillis());
    config.put(
        StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
        Topic.MAX_RECORD_BYTES);
    Retention.COMPACTED
        .settings(topics.replicationFactor())
        .forEach((setting, value) -> config.put(StreamsConfig.topicPrefix(setting), value));
    return config;
  }

  /** Why the instance is not at work, if it is not. */
  public Optional<String> trouble() {
    if (tasks.isClearing()) {
      return Optional.of("topology: emptying its stores, to rebuild a lost topic from the log");
    }
    KafkaStreams.State state = streams.state();
    return state == KafkaStreams.State.RUNNING
        ? Optional.empty()
        : Optional.of("topology: " + state.name().toLowerCase(Locale.ROOT));
  }

  /** Completes if the instance gives up. */
  public CompletableFuture<Problem> failed() {
    return failed;
  }

  @Override
  public void close() {
    streams.close(Duration.ofSeconds(5));
  }
}
