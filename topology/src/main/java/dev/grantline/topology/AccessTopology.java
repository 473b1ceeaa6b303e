package dev.grantline.topology;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.AlertType;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * The whole topology.
 *
 * <pre>
 * events → check-chain ┬→ queue ┬→ grants (KTable) → its changes ┬→ join → desired, access,
 *                      │        └→ other changes ────────────────┘         revocations
 *                      └→ dead letters
 * </pre>
 *
 * <p>No key changes, so there is no repartition topic. The join hears of a grant only from the
 * KTable, which is uncached and so passes on every change, each before the next is made.
 */
public final class AccessTopology {
  private static final String QUEUE = "queue";

  private AccessTopology() {}

  /** The internal topics that Streams keeps the stores in. */
  public static List<String> changelogs(Kafka kafka) {
    return TaskStores.NAMES.stream().map(store -> changelog(kafka, store)).toList();
  }

  static String changelog(Kafka kafka, String store) {
    return kafka.applicationId() + "-" + store + "-changelog";
  }

  /**
   * The topology alone, which needs no broker. Only {@link TopologyRole} also repairs lost topics,
   * and holds the committed offset back while a record is unfinished.
   */
  public static Topology build(Topics topics, Properties config, MeterRegistry meters) {
    return build(
        topics,
        config,
        meters,
        new RunningTasks(LostTopicRepair.NOTHING_IS_LOST, SliceLimits.STEPS),
        Set.of(AlertType.values()));
  }

  static Topology build(
      Topics topics,
      Properties config,
      MeterRegistry meters,
      RunningTasks tasks,
      Set<AlertType> alerts) {
    StreamsBuilder builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(config)));
    // Only a transaction's last position in the log matters. Every other store is uncached.
    builder.addStateStore(bytesStore(TaskStores.CURSORS).withCachingEnabled());
    builder.addStateStore(bytesStore(TaskStores.REFERENCES));
    builder.addStateStore(bytesStore(TaskStores.STATE));

    KStream<String, CheckedRecord> log =
        builder.stream(
                topics.name(Topic.EVENTS),
                Consumed.with(Serdes.String(), Serdes.ByteArray())
                    .withName("events")
                    // A foreign record's timestamp may be negative, and Streams' own is never used.
                    .withTimestampExtractor(
                        (record, partitionTime) -> Math.max(0, record.timestamp())))
            .processValues(() -> new ChainCheckProcessor(topics, tasks), Named.as("check-chain"));

    KStream<String, JoinInput> changes =
        log.processValues(
            () -> new QueueProcessor(tasks),
            Named.as(QUEUE),
            TaskStores.CURSORS,
            TaskStores.REFERENCES,
            TaskStores.STATE);

    KTable<String, byte[]> grants =
        changes
            .filter((key, input) -> input instanceof JoinInput.GrantRow, Named.as("grant-rows"))
            .mapValues(input -> ((JoinInput.GrantRow) input).value(), Named.as("grant-values"))
            .toTable(
                Named.as("grants-table"),
                Materialized.<String, byte[], KeyValueStore<Bytes, byte[]>>as(TaskStores.GRANTS)
                    .withKeySerde(Serdes.String())
                    .withValueSerde(Serdes.ByteArray())
                    .withCachingDisabled());

    grants
        .toStream(Named.as("grants-changelog"))
        .mapValues((key, row) -> JoinInput.grantChanged(key), Named.as("grant-changes"))
        .merge(
            changes.filterNot(
                (key, input) -> input instanceof JoinInput.GrantRow, Named.as("other-changes")),
            Named.as("all-changes"))
        .process(() -> new JoinProcessor(tasks, topics.kafka(), alerts), Named.as("join"))
        .to(
            (key, output, context) -> output.topic(),
            Produced.with(Serdes.String(), OutputRecord.SERDE)
                .withName("results")
                .withStreamPartitioner(byCluster(topics)));

    log.filter((key, checked) -> checked instanceof CheckedRecord.Rejected, Named.as("rejected"))
        .processValues(() -> new DeadLetterProcessor(tasks, meters), Named.as("add-reason"))
        .to(
            topics.name(Topic.DEAD_LETTERS),
            Produced.with(Serdes.String(), Serdes.ByteArray()).withName("dead-letters"));

    // The queue opens the stores for its whole task. The DSL cannot name one that comes later.
    return builder.build(config).connectProcessorAndStateStores(QUEUE, TaskStores.GRANTS);
  }

  @SuppressWarnings("removal") // The interface's one abstract method is the deprecated one.
  private static StreamPartitioner<String, OutputRecord> byCluster(Topics topics) {
    return (topic, key, output, count) -> Optional.of(Set.of(topics.partitionOfKey(key)));
  }

  private static StoreBuilder<KeyValueStore<String, byte[]>> bytesStore(String name) {
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
        .withCachingDisabled();
  }

  public static <T> Serde<T> serde(Codec<T> codec) {
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : codec.encode(value),
        (topic, bytes) -> bytes == null ? null : codec.decode(bytes));
  }
}
