package dev.grantline.schemas.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.kafka.internal.TopicCheckingProducer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The topics of an installation, known to exist.
 *
 * @param ids Kafka's ids. Local state is tied to them, since a name can be reused
 */
public record Topics(Kafka kafka, Map<Topic, String> ids, int partitions, int replicationFactor) {
  public String name(Topic topic) {
    return kafka.name(topic);
  }

  public String id(Topic topic) {
    return requireNonNull(ids.get(topic));
  }

  /** The one partitioner of every topic. It hashes only the cluster, the first part of a key. */
  public int partitionOfKey(String key) {
    return Utils.toPositive(Utils.murmur2(Keys.clusterPrefix(key).getBytes(UTF_8))) % partitions;
  }

  public TopicPartition partition(Topic topic, String cluster) {
    return new TopicPartition(name(topic), partitionOfKey(Keys.of(cluster)));
  }

  public List<TopicPartition> allPartitions(Topic topic) {
    return IntStream.range(0, partitions)
        .mapToObj(n -> new TopicPartition(name(topic), n))
        .toList();
  }

  public ProducerRecord<String, byte[]> record(Topic topic, String key, byte @Nullable [] value) {
    return new ProducerRecord<>(name(topic), partitionOfKey(key), key, value);
  }

  /** A transactional producer that does not commit if a topic was deleted and made anew. */
  public KafkaProducer<String, byte[]> producer(String transactionalId) {
    return new TopicCheckingProducer<>(
        kafka.producerConfig(kafka.transactional(transactionalId)),
        new StringSerializer(),
        new ByteArraySerializer(),
        this);
  }
}
