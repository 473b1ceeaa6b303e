package dev.grantline.topology;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.AlertType;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.test.TestRecord;

/** The topology with its production settings and stores, and no broker. */
final class TopologyDriver implements AutoCloseable {
  private static final Topics TOPICS =
      new Topics(Kafka.at("unused.invalid:9092"), Map.of(Topic.EVENTS, "log"), 1, 1);

  private final RunningTasks tasks;
  private final Topology topology;
  private final TopologyTestDriver driver;

  TopologyDriver(Path directory) {
    this(directory, Integer.MAX_VALUE);
  }

  TopologyDriver(Path directory, int stepsPerSlice) {
    tasks = new RunningTasks(LostTopicRepair.NOTHING_IS_LOST, stepsPerSlice);
    Properties config = TopologyRole.config(TOPICS, directory, "test");
    topology =
        AccessTopology.build(
            TOPICS, config, new SimpleMeterRegistry(), tasks, Set.of(AlertType.values()));
    driver = new TopologyTestDriver(topology, config);
  }

  void send(ChainedLog.Entry entry, Headers headers) {
    sendOnly(entry, headers);
    finish();
  }

  /** Leaves whatever does not fit the record's own slice for {@link #finish}. */
  void sendOnly(ChainedLog.Entry entry, Headers headers) {
    driver
        .createInputTopic(
            TOPICS.name(Topic.EVENTS), new StringSerializer(), new ByteArraySerializer())
        .pipeInput(new TestRecord<>(entry.key(), entry.value(), headers, 0L));
  }

  void finish() {
    while (tasks.hasWork()) {
      driver.advanceWallClockTime(Duration.ofMillis(1));
    }
  }

  /** What was written since the last call. */
  List<TestRecord<String, byte[]>> read(Topic topic) {
    return read(TOPICS.name(topic));
  }

  List<TestRecord<String, byte[]>> readOpenings() {
    return read(TOPICS.kafka().openingsTopic());
  }

  private List<TestRecord<String, byte[]>> read(String topic) {
    return driver
        .createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList();
  }

  /**
   * The size of the largest record that any store has sent to its changelog since the last call.
   */
  int largestChangelogRecord() {
    return AccessTopology.changelogs(TOPICS.kafka()).stream()
        .flatMap(
            topic ->
                driver
                    .createOutputTopic(
                        topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                    .readKeyValuesToList()
                    .stream())
        .mapToInt(record -> record.key.length + (record.value == null ? 0 : record.value.length))
        .max()
        .orElseThrow();
  }

  /** Each key after the name of its store. */
  List<String> storeKeys() {
    List<String> keys = new ArrayList<>();
    for (String store : new TreeSet<>(driver.getAllStateStores().keySet())) {
      try (KeyValueIterator<String, ?> entries =
          driver.<String, Object>getKeyValueStore(store).all()) {
        entries.forEachRemaining(entry -> keys.add(store + " " + entry.key));
      }
    }
    return keys;
  }

  Topology topology() {
    return topology;
  }

  @Override
  public void close() {
    driver.close();
  }
}
