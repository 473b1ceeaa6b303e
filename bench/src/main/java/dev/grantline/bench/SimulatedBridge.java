package dev.grantline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Writes clusters' logs and heartbeats straight to Kafka, in transactions that a caller ends. */
final class SimulatedBridge implements AutoCloseable {
  private static final List<String> KINDS =
      ApiFamily.ALL.stream()
          .flatMap(family -> family.kinds().stream())
          .map(Kind::qualifiedName)
          .sorted()
          .toList();

  private final Topics topics;
  private final KafkaProducer<String, byte[]> producer;
  private final Map<String, Logged> last = new HashMap<>();
  private final Map<TopicPartition, Future<RecordMetadata>> lastSent = new HashMap<>();
  private long bytes;

  SimulatedBridge(Topics topics, String name) {
    this.topics = topics;
    this.producer = topics.kafka().producer(name);
    producer.initTransactions();
    producer.beginTransaction();
  }

  void snapshot(String cluster, List<SampleObject> objects) {
    append(cluster, new SnapshotBegan(true, KINDS, null, new Source(cluster), Rule.VERSION));
    createAll(cluster, objects);
    append(cluster, new SnapshotEnded((long) objects.size()));
    commit();
  }

  /** Commits in slices, as a bridge does. The last slice is left open. */
  void createAll(String cluster, List<SampleObject> objects) {
    long began = System.nanoTime();
    long before = bytes;
    for (SampleObject object : objects) {
      create(cluster, object);
      if (System.nanoTime() - began > SliceLimits.TIME.toNanos()
          || bytes - before > SliceLimits.BYTES) {
        commit();
        began = System.nanoTime();
        before = bytes;
      }
    }
  }

  void create(String cluster, SampleObject object) {
    append(cluster, new ObjectSeen(object.stored(uidOf(object.id()), 1)));
  }

  static String uidOf(ObjectId id) {
    return UUID.nameUUIDFromBytes(Keys.of(id).getBytes(UTF_8)).toString();
  }

  void append(String cluster, Object body) {
    Logged before = last.get(cluster);
    Event event =
        new Event(
            cluster,
            before == null ? 1 : before.event().getSequence() + 1,
            Instant.now(),
            before == null ? Hashes.NONE : before.hash(),
            body);
    byte[] value = Codec.EVENT.encode(event);
    last.put(cluster, new Logged(event, Hashes.of(value)));
    bytes += value.length;
    lastSent.put(
        topics.partition(Topic.EVENTS, cluster),
        producer.send(topics.record(Topic.EVENTS, Keys.of(event), value)));
  }

  void heartbeat(String cluster) {
    Logged end = requireNonNull(last.get(cluster));
    Instant now = Instant.now();
    Head head =
        new Head(
            cluster,
            end.event().getSequence(),
            end.hash(),
            end.event().getTime(),
            0L,
            new Source(cluster),
            false,
            Rule.VERSION,
            KINDS.stream().map(kind -> new KindCoverage(kind, now, false)).toList());
    var unused =
        producer.send(
            topics.record(
                Topic.CHECKPOINTS, Checkpoints.headKey(cluster), Checkpoints.encode(head)));
  }

  void commit() {
    producer.commitTransaction();
    producer.beginTransaction();
  }

  /** Whether a consumer group's offsets are past everything that was committed. */
  boolean isAppliedIn(Map<TopicPartition, Long> offsets) {
    return lastSent.entrySet().stream()
        .allMatch(
            sent ->
                offsets.getOrDefault(sent.getKey(), 0L)
                    > requireNonNull(Futures.getUnchecked(sent.getValue())).offset());
  }

  /** The size of all values so far, before compression. */
  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
