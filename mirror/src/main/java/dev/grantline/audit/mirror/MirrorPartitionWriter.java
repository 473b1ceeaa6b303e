package dev.grantline.audit.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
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
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a partition of the mirror. Each copy names its offset in the trail, which says
 * where to resume. A consumer group's offsets would expire while the mirror is off, and cause
 * duplicates.
 */
final class MirrorPartitionWriter implements AutoCloseable {
  /** The id of the access topic, a slash, and the offset there. */
  private static final String SOURCE_HEADER = "grantline-source";

  /** Marks a copy made while duplicates were still being skipped. It is no place to resume from. */
  private static final String EARLY_HEADER = "grantline-early";

  /** Confluent's wire format starts with a zero and the schema's id. */
  private static final int REGISTRY_FRAME = 1 + Integer.BYTES;

  /** The marker and fingerprint of Avro's single-object encoding. */
  private static final int OWN_FRAME = 2 + Long.BYTES;

  private final Topics topics;
  private final TopicPartition target;
  private final int schemaId;
  private final String sourcePrefix;
  private final KafkaProducer<String, byte[]> producer;
  private final MirrorDeduplicator deduplicator = new MirrorDeduplicator();

  MirrorPartitionWriter(Topics topics, int partition, int schemaId) {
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
    Headers last = lastCopy(reader, end);
    if (last == null) {
      return 0;
    }
    String source = new String(last.lastHeader(SOURCE_HEADER).value(), UTF_8);
    if (source.startsWith(sourcePrefix) && last.lastHeader(EARLY_HEADER) == null) {
      return Long.parseLong(source.substring(sourcePrefix.length())) + 1;
    }
    // The trail was rebuilt, and its offsets say nothing of what the mirror has.
    reader.read(
        target,
        0,
        end,
        record -> {
          if (isCopy(record)) {
            deduplicator.add(keyOf(record), unframed(record.value()));
          }
        });
    return 0;
  }

  private @Nullable Headers lastCopy(TopicReader reader, long before) {
    for (long end = before, width = 16;
        end > 0;
        end -= width, width = Math.min(2 * width, 1 << 16)) {
      List<Headers> copies = new ArrayList<>();
      reader.read(
          target,
          Math.max(0, end - width),
          end,
          record -> {
            if (isCopy(record)) {
              copies.add(record.headers());
            }
          });
      if (!copies.isEmpty()) {
        return copies.get(copies.size() - 1);
      }
    }
    return null;
  }

  /** Copies in one transaction, and returns how many. Unreadable records are skipped. */
  int copy(List<ConsumerRecord<String, byte[]>> records) {
    int copied = 0;
    producer.beginTransaction();
    for (ConsumerRecord<String, byte[]> source : records) {
      Optional<byte[]> value = Codec.TRAIL.tryDecode(source.value()).map(this::framed);
      if (value.isPresent() && isNew(keyOf(source), value.get())) {
        ProducerRecord<String, byte[]> copy =
            new ProducerRecord<>(
                target.topic(), target.partition(), source.timestamp(), source.key(), value.get());
        copy.headers().add(SOURCE_HEADER, (sourcePrefix + source.offset()).getBytes(UTF_8));
        if (deduplicator.isAhead()) {
          copy.headers().add(EARLY_HEADER, new byte[0]);
        }
        var unused = producer.send(copy);
        copied++;
      }
    }
    producer.commitTransaction();
    return copied;
  }

  private byte[] framed(TrailRecord record) {
    byte[] own = Codec.TRAIL.encode(record);
    int length = own.length - OWN_FRAME;
    return ByteBuffer.allocate(REGISTRY_FRAME + length)
        .put((byte) 0)
        .putInt(schemaId)
        .put(own, OWN_FRAME, length)
        .array();
  }

  private static byte[] unframed(byte[] value) {
    return Arrays.copyOfRange(value, REGISTRY_FRAME, value.length);
  }

  private boolean isNew(String key, byte[] value) {
    return switch (deduplicator.pass(key, unframed(value))) {
      case NEW -> true;
      case MIRRORED -> false;
      case DIFFERENT ->
          throw new Problem(
              "%s mirrors an earlier %s, which had other records. Delete it, and it is filled anew."
                  .formatted(target.topic(), topics.name(Topic.ACCESS)));
    };
  }

  private static boolean isCopy(ConsumerRecord<String, byte[]> record) {
    return record.headers().lastHeader(SOURCE_HEADER) != null;
  }

  private static String keyOf(ConsumerRecord<String, byte[]> record) {
    return Strings.nullToEmpty(record.key());
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
