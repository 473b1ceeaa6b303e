package dev.grantline.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.grantline.schemas.Problem;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedBrokerIT {
  private static final TopicPartition NOTES = new TopicPartition("notes", 0);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  @TempDir Path directory;

  @Test
  void keepsCommittedRecordsOverAKillAndARestart() throws Exception {
    Path data = directory.resolve("data");
    Path output = directory.resolve("output");
    Process other = JavaProcess.start(Alone.class, data, output);
    try {
      String address =
          await()
              .atMost(PATIENCE)
              .until(() -> EmbeddedBroker.runningIn(data), Optional::isPresent)
              .orElseThrow();
      assertThatThrownBy(() -> EmbeddedBroker.start(data, 0))
          .isInstanceOf(Problem.class)
          .hasMessageContaining("in use by another broker at " + address);
      createTopic(address, Map.of());
      try (var producer = producer(address)) {
        producer.beginTransaction();
        producer.send(note("aborted")).get();
        producer.abortTransaction();
        commit(producer, "committed");
      }
      await().atMost(PATIENCE).until(() -> !read(address).isEmpty());
    } finally {
      other.destroyForcibly().waitFor();
    }
    assertThat(output).isEmptyFile();
    assertThat(EmbeddedBroker.runningIn(data)).isEmpty();

    try (var broker = EmbeddedBroker.start(data, 0)) {
      assertThat(read(broker.address())).containsExactly("committed");
    }
  }

  @Test
  void holdsItsDirectoryUntilClosed() {
    assertThat(EmbeddedBroker.runningIn(directory)).isEmpty();
    try (var broker = EmbeddedBroker.start(directory, 0)) {
      assertThat(EmbeddedBroker.runningIn(directory)).contains(broker.address());
      assertThatThrownBy(() -> EmbeddedBroker.start(directory, 0))
          .isInstanceOf(Problem.class)
          .hasMessageContaining("in use by another broker");
    }
    assertThat(EmbeddedBroker.runningIn(directory)).isEmpty();
  }

  @Test
  void refusesATakenPort() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> EmbeddedBroker.start(directory, taken.getLocalPort()))
          .isInstanceOf(Problem.class)
          .hasMessageStartingWith("cannot listen on 127.0.0.1:" + taken.getLocalPort())
          .hasMessageNotContaining("\n");
    }
    BrokerDirectoryLock.take(directory).close();
  }

  @Test
  void compactsTopics() throws Exception {
    try (var broker = EmbeddedBroker.start(directory, 0, Map.of("log.cleaner.backoff.ms", "100"));
        var producer = producer(broker.address())) {
      createTopic(broker.address(), Map.of("cleanup.policy", "compact", "segment.ms", "100"));
      commit(producer, "superseded");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                commit(producer, "latest");
                assertThat(read(broker.address())).containsOnly("latest");
              });
    }
  }

  /** The broker's threads keep this process alive. */
  static final class Alone {
    public static void main(String[] args) {
      EmbeddedBroker.start(Path.of(args[0]), 0);
    }
  }

  private static void createTopic(String address, Map<String, String> settings) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      NewTopic topic = new NewTopic(NOTES.topic(), 1, (short) 1).configs(settings);
      admin.createTopics(List.of(topic)).all().get();
    }
  }

  private static KafkaProducer<String, String> producer(String address) {
    var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", address, "transactional.id", "writer"),
            new StringSerializer(),
            new StringSerializer());
    producer.initTransactions();
    return producer;
  }

  private static ProducerRecord<String, String> note(String value) {
    return new ProducerRecord<>(NOTES.topic(), "key", value);
  }

  private static void commit(KafkaProducer<String, String> producer, String value)
      throws Exception {
    producer.beginTransaction();
    producer.send(note(value)).get();
    producer.commitTransaction();
  }

  private static List<String> read(String address) {
    try (var consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", address, "isolation.level", "read_committed"),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(List.of(NOTES));
      consumer.seekToBeginning(List.of(NOTES));
      long end = consumer.endOffsets(List.of(NOTES)).get(NOTES);
      List<String> values = new ArrayList<>();
      while (consumer.position(NOTES) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(note -> values.add(note.value()));
      }
      return values;
    }
  }
}
