package dev.grantline.audit.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/**
 * The one writer of a partition of the mirror. Each record names its source, so the mirror itself
 * says where to resume. A group's offsets would expire while the mirror is off, and double it.
 */
final class PartitionCopy implements AutoCloseable {
  /** The id of the access topic, a slash, and the offset there. */
  private static final String SOURCE_HEADER = "grantline-source";

  /** The marker and fingerprint of Avro's single-object encoding. */
  private static final int OWN_FRAME = 2 + Long.BYTES;

  private final Topics topics;
  private final TopicPartition target;
  private final int schemaId;
  private final String sourcePrefix;
  private final KafkaProducer<String, byte[]> producer;

  PartitionCopy(Topics topics, int partition, int schemaId) {
    this.topics = topics;
    this.target = new TopicPartition(topics.kafka().mirrorTopic(), partition);
    this.schemaId = schemaId;
    this.sourcePrefix = topics.id(Topic.ACCESS) + "/";
    this.producer = topics.producer(topics.kafka().mirrorTransactionalId(partition));
  }

  /** Fences any other writer, and only then reads which offset of the trail is next. */
  long takeOver(Offsets offsets, TopicReader reader) {
    producer.initTransactions();
    long end = offsets.end(target);
    for (long width = 16; end > 0; end -= width, width = Math.min(2 * width, 1 << 16)) {
      List<Header> sources = new ArrayList<>();
      reader.read(
          target,
          Math.max(0, end - width),
          end,
          record -> record.headers().headers(SOURCE_HEADER).forEach(sources::add));
      if (!sources.isEmpty()) {
        return offsetIn(sources.get(sources.size() - 1)) + 1;
      }
    }
    return 0;
  }

  /** Copies in one transaction, and returns how many. As in queries, strangers are passed over. */
  int copy(List<ConsumerRecord<String, byte[]>> records) {
    int copied = 0;
    producer.beginTransaction();
    for (ConsumerRecord<String, byte[]> source : records) {
      Optional<TrailRecord> trail = Codec.TRAIL.tryDecode(source.value());
      if (trail.isPresent()) {
        ProducerRecord<String, byte[]> copy =
            new ProducerRecord<>(
                target.topic(),
                target.partition(),
                source.timestamp(),
                source.key(),
                framed(trail.get()));
        copy.headers().add(SOURCE_HEADER, (sourcePrefix + source.offset()).getBytes(UTF_8));
        var unused = producer.send(copy);
        copied++;
      }
    }
    producer.commitTransaction();
    return copied;
  }

  /** Confluent's wire format: a zero, the schema's id, then the record. */
  private byte[] framed(TrailRecord record) {
    byte[] own = Codec.TRAIL.encode(record);
    int length = own.length - OWN_FRAME;
    return ByteBuffer.allocate(1 + Integer.BYTES + length)
        .put((byte) 0)
        .putInt(schemaId)
        .put(own, OWN_FRAME, length)
        .array();
  }

  private long offsetIn(Header source) {
    String text = new String(source.value(), UTF_8);
    if (!text.startsWith(sourcePrefix)) {
      throw new Problem(
          "%s mirrors an earlier %s. Delete it, and it is filled anew."
              .formatted(target.topic(), topics.name(Topic.ACCESS)));
    }
    return Long.parseLong(text.substring(sourcePrefix.length()));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
