package dev.grantline.schemas.kafka;

import com.google.common.base.Splitter;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.ObjectId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads and builds records of the actors topic. Each has the key that its grant has in the log. */
public final class ActorTopic {
  private ActorTopic() {}

  public static ProducerRecord<String, byte[]> record(Topics topics, ActorRecord actor) {
    String key = Keys.of(actor.getCluster()) + Keys.of(grantOf(actor));
    return topics.record(Topic.ACTORS, key, Codec.ACTOR.encode(actor));
  }

  /**
   * A grant's name as a record has it. Any but SolAr's has its kind and group in front, as kubectl
   * writes it, so that no reader takes it for SolAr's grant of the same name.
   */
  public static String nameOf(ObjectId grant) {
    return Kind.REFERENCE_GRANT.is(grant)
        ? grant.getName()
        : Kind.qualifiedName(grant) + "/" + grant.getName();
  }

  /** Its name is empty if the record is about any grant of the namespace. */
  public static ObjectId grantOf(ActorRecord actor) {
    List<String> parts = Splitter.on('/').limit(2).splitToList(actor.getName());
    return parts.size() == 1
        ? Kind.REFERENCE_GRANT.id(actor.getNamespace(), actor.getName())
        : Keys.objectId(parts.get(0), actor.getNamespace(), parts.get(1));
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
