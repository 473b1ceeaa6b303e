package dev.grantline.bridge;

import com.google.common.collect.Streams;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Digest;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.internal.UnreadableCheckpointKeys;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.SigningKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What the writers of one cluster have committed, one after another. */
final class MemoryLog {
  static final String CLUSTER = "hub";

  private static final int RULES = 1;
  private static final Topics TOPICS = new Topics(Kafka.at("unused.invalid:9092"), Map.of(), 1, 1);

  final List<List<ProducerRecord<String, byte[]>>> transactions = new ArrayList<>();

  ActorChain actors = new ActorChain();

  /** The key of the writers from now on; null for none. */
  SigningKey key;

  /** A writer that starts from the checkpoints, and dies instead of making one commit too many. */
  LogWriter writer(int recordsPerSlice, int commits) {
    MockProducer<String, byte[]> producer =
        new MockProducer<>(true, null, new StringSerializer(), new ByteArraySerializer()) {
          private int left = commits;

          @Override
          public void commitTransaction() {
            if (left-- == 0) {
              throw new KafkaException("killed");
            }
            transactions.add(uncommittedRecords());
            super.commitTransaction();
          }
        };
    producer.initTransactions();
    ObjectDigestSet digests = new ObjectDigestSet();
    digests().forEach((key, digest) -> digests.set(new ObjectDigest(key, digest.getHash())));
    return new LogWriter(
        TOPICS,
        RULES,
        new SlicedProducer(producer, recordsPerSlice),
        head(),
        digests,
        new HashSet<>(unreadable().keySet()),
        key == null ? null : new LogSigner(TOPICS, key, head(), lastSignature(), actors, 0));
  }

  List<Logged> events() {
    return records(Topic.EVENTS).stream().map(record -> Logged.decode(record.value())).toList();
  }

  Head head() {
    return (Head)
        checkpoints(Checkpoints.headKey(CLUSTER), Object.class)
            .getOrDefault("", LogWriter.beforeFirstRecord(CLUSTER, RULES));
  }

  /** That of the last head; null if it has none. */
  HeadSignature lastSignature() {
    return Streams.findLast(
            records(Topic.CHECKPOINTS).stream()
                .filter(record -> record.key().equals(Checkpoints.headKey(CLUSTER))))
        .flatMap(record -> HeadSignature.in(record.headers()).stream().findAny())
        .orElse(null);
  }

  SortedMap<String, Digest> digests() {
    return checkpoints(Checkpoints.digestPrefix(CLUSTER), Digest.class);
  }

  SortedMap<String, Digest> unreadable() {
    return checkpoints(UnreadableCheckpointKeys.prefix(CLUSTER), Digest.class);
  }

  private <T> SortedMap<String, T> checkpoints(String prefix, Class<T> type) {
    SortedMap<String, T> latest = new TreeMap<>();
    for (var record : records(Topic.CHECKPOINTS)) {
      if (record.key().startsWith(prefix)) {
        latest.compute(
            record.key().substring(prefix.length()),
            (key, old) ->
                record.value() == null
                    ? null
                    : type.cast(Codec.CHECKPOINT.decode(record.value()).getBody()));
      }
    }
    return latest;
  }

  private List<ProducerRecord<String, byte[]>> records(Topic topic) {
    return transactions.stream()
        .flatMap(List::stream)
        .filter(record -> record.topic().equals(TOPICS.name(topic)))
        .toList();
  }
}
