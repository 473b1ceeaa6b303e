package dev.grantline.schemas.kafka;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ActorRecord;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads and builds records of the actors topic. Each has the key that its grant has in the log. */
public final class ActorTopic {
  private ActorTopic() {}

  public static ProducerRecord<String, byte[]> record(Topics topics, ActorRecord actor) {
    String key =
        Keys.of(actor.getCluster())
            + Keys.of(Kind.REFERENCE_GRANT.id(actor.getNamespace(), actor.getName()));
    return topics.record(Topic.ACTORS, key, Codec.ACTOR.encode(actor));
  }

  /** Empty for a record that is not an actor. */
  public static Optional<ActorRecord> actorIn(ConsumerRecord<String, byte[]> record) {
    return Codec.ACTOR.tryDecode(record.value());
  }

  public static void read(
      TopicReader reader, Collection<TopicPartition> partitions, Consumer<ActorRecord> action) {
    reader.readAll(partitions, record -> actorIn(record).ifPresent(action));
  }
}
