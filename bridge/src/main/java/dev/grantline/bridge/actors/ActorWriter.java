package dev.grantline.bridge.actors;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;

/**
 * Writes to the actors topic, from any number of threads and processes. Readers take the records as
 * a set, so neither their order nor a copy matters, and no transaction is needed.
 */
public final class ActorWriter implements AutoCloseable {
  /** A record's delivery timeout runs while it is queued, so only this many are sent at once. */
  private static final int IN_FLIGHT = 5000;

  private final Topics topics;
  private final KafkaProducer<String, byte[]> producer;

  public ActorWriter(Topics topics) {
    this.topics = topics;
    this.producer = topics.kafka().plainProducer();
  }

  /** Returns once Kafka has all of them. After a failure it may have some. */
  public void write(List<ActorRecord> records) throws InterruptedException {
    try {
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (ActorRecord record : records) {
        Future<RecordMetadata> receipt = producer.send(ActorTopic.record(topics, record));
        sent.add(receipt);
        // A send that failed at once has waited for a broker, and so would each one after it.
        if (receipt.isDone() || sent.size() == IN_FLIGHT) {
          await(sent);
        }
      }
      await(sent);
    } catch (ExecutionException | KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  /** Writes those of one cluster's records that the topic lacks, and returns how many. */
  public int writeNew(String cluster, List<ActorRecord> records) throws InterruptedException {
    Set<Hash> present = new HashSet<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      ActorTopic.read(
          reader,
          List.of(topics.partition(Topic.ACTORS, cluster)),
          actor -> present.add(Hashes.of(actor)));
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
    List<ActorRecord> lacking =
        records.stream().filter(record -> present.add(Hashes.of(record))).toList();
    write(lacking);
    return lacking.size();
  }

  private static void await(List<Future<RecordMetadata>> sent)
      throws ExecutionException, InterruptedException {
    for (Future<RecordMetadata> receipt : sent) {
      receipt.get();
    }
    sent.clear();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
