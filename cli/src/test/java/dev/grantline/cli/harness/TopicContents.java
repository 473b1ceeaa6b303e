package dev.grantline.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What is committed to an installation's topics at the time of each call. */
public record TopicContents(Topics topics) {
  /** Every record of a topic, partition by partition. */
  public List<ConsumerRecord<String, byte[]>> raw(Topic topic) {
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      topics.allPartitions(topic).forEach(partition -> reader.read(partition, 0, records::add));
    }
    return records;
  }

  /** The same, with what open and aborted transactions wrote. */
  public List<ConsumerRecord<String, byte[]>> uncommitted(Topic topic) {
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(
            topics.kafka().clientConfig(), new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(topics.allPartitions(topic));
      consumer.seekToBeginning(consumer.assignment());
      consumer
          .endOffsets(consumer.assignment())
          .forEach(
              (partition, end) -> {
                while (consumer.position(partition) < end) {
                  consumer.poll(Duration.ofMillis(10)).forEach(records::add);
                }
              });
    }
    return records;
  }

  /** Writes to a partition of a topic as a stranger would. */
  public void append(Topic topic, int partition, String key, byte[] value) {
    try (var producer =
        new KafkaProducer<>(
            topics.kafka().clientConfig(), new StringSerializer(), new ByteArraySerializer())) {
      Unchecked.get(
          producer.send(new ProducerRecord<>(topics.name(topic), partition, key, value))::get);
    }
  }

  /** One cluster's values in a topic, in order and without tombstones. */
  public <T> List<T> read(Topic topic, String cluster, Function<byte[], T> decode) {
    return raw(topic).stream()
        .filter(record -> record.key() != null && record.key().startsWith(Keys.of(cluster)))
        .filter(record -> record.value() != null)
        .map(record -> decode.apply(record.value()))
        .toList();
  }

  public List<Event> log(String cluster) {
    return read(Topic.EVENTS, cluster, Codec.EVENT::decode);
  }

  /** The bodies of one type in a cluster's log. */
  public <T> List<T> log(String cluster, Class<T> type) {
    return log(cluster).stream()
        .map(Event::getBody)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** The object of each record that shows one as new, changed or gone. */
  public List<ObjectId> loggedObjects(String cluster) {
    return log(cluster).stream().map(Events::objectOf).filter(Objects::nonNull).toList();
  }

  /** The bodies of one type in a cluster's trail. */
  public <T> List<T> trail(String cluster, Class<T> type) {
    return read(Topic.ACCESS, cluster, Codec.TRAIL::decode).stream()
        .map(TrailRecord::getBody)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** Why each dead letter was parked. */
  public List<String> reasonsForParking() {
    return raw(Topic.DEAD_LETTERS).stream()
        .map(letter -> new String(letter.headers().lastHeader("grantline-reason").value(), UTF_8))
        .toList();
  }

  public List<JsonNode> alerts() {
    return raw(Topic.REVOCATIONS).stream()
        .map(record -> JsonMapper.shared().readTree(record.value()))
        .toList();
  }

  public List<JsonNode> openings() {
    List<JsonNode> events = new ArrayList<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      for (int partition = 0; partition < topics.partitions(); partition++) {
        reader.read(
            new TopicPartition(topics.kafka().openingsTopic(), partition),
            0,
            record -> events.add(JsonMapper.shared().readTree(record.value())));
      }
    }
    return events;
  }

  /**
   * Lets a cluster's bridge beat three times. A sink waits for one beat before it writes, so a
   * write that has not happened by then was not going to.
   */
  public void awaitHeartbeats(String cluster) {
    long before = heartbeats(cluster);
    Waiting.waiting()
        .pollInterval(Duration.ofMillis(300))
        .until(() -> heartbeats(cluster) >= before + 3);
  }

  private long heartbeats(String cluster) {
    return raw(Topic.CHECKPOINTS).stream()
        .filter(record -> Heartbeat.of(cluster, record).isPresent())
        .count();
  }
}
