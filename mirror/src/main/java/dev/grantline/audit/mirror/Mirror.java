package dev.grantline.audit.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicIds;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the trail to a topic in a Schema Registry's wire format. It has its own thread, clients
 * and transactions, and it retries after any failure. Replicas share the partitions through a
 * consumer group.
 */
public final class Mirror implements AutoCloseable {
  static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("mirror-%d").build();

  private static final Logger logger = LoggerFactory.getLogger(Mirror.class);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Polls between two checks of the topics' ids, while there is nothing to copy. */
  private static final int IDLE_POLLS = 10;

  private final Topics topics;
  private final Kafka kafka;
  private final SchemaRegistry registry;
  private final Counter copied;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;
  private volatile boolean up;
  private long retryMillis;
  private String lastComplaint = "";

  public Mirror(Topics topics, SchemaRegistry registry, MeterRegistry meters) {
    this.topics = topics;
    this.kafka = topics.kafka();
    this.registry = registry;
    this.copied =
        Counter.builder("grantline.mirror.records")
            .description("Records of the trail that were mirrored")
            .register(meters);
    Gauge.builder("grantline.mirror.up", () -> up ? 1 : 0)
        .description("Whether the mirror has its schema's id, and is following the trail")
        .register(meters);
    this.thread = THREADS.newThread(this::keepTrying);
    thread.start();
  }

  private void keepTrying() {
    try {
      while (!closed.await(retryMillis, TimeUnit.MILLISECONDS)) {
        try {
          TopicSetup.ensureMirror(topics);
          follow(registry.idOf(kafka.mirrorTopic() + "-value", TrailRecord.getClassSchema()));
        } catch (RuntimeException e) {
          failed(String.valueOf(kafka.explain(e).getMessage()));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void follow(int schemaId) {
    try (Admin admin = kafka.admin();
        KafkaConsumer<String, byte[]> trail = kafka.mirrorConsumer();
        AssignedPartitions assigned = new AssignedPartitions(trail, schemaId)) {
      Map<String, String> ids = new HashMap<>(TopicIds.of(admin, List.of(kafka.mirrorTopic())));
      ids.put(topics.name(Topic.ACCESS), topics.id(Topic.ACCESS));
      trail.subscribe(List.of(topics.name(Topic.ACCESS)), assigned);
      for (long polls = 0; closed.getCount() > 0; polls++) {
        ConsumerRecords<String, byte[]> records = trail.poll(POLL);
        // A consumer reads on in a topic that was made anew, where its offset means another record.
        if (!records.isEmpty() || polls % IDLE_POLLS == 0) {
          requireSame(ids, admin);
        }
        for (TopicPartition partition : records.partitions()) {
          copied.increment(
              requireNonNull(assigned.writers.get(partition)).copy(records.records(partition)));
          retryMillis = 0;
        }
        if (!up && assigned.joined) {
          up = true;
          lastComplaint = "";
          logger.info("Mirroring the trail to {} as schema {}", kafka.mirrorTopic(), schemaId);
        }
      }
    }
  }

  private void requireSame(Map<String, String> ids, Admin admin) {
    Map<String, String> now =
        TopicIds.of(admin, List.of(topics.name(Topic.ACCESS), kafka.mirrorTopic()));
    if (now.size() < 2 || !now.equals(ids)) {
      throw new Problem("It or the trail was deleted, so the mirror starts over.");
    }
  }

  private void failed(String complaint) {
    up = false;
    retryMillis = Longs.constrainToRange(2 * retryMillis, 500, 15_000);
    if (!complaint.equals(lastComplaint)) {
      logger.warn("{} waits, and nothing else does. {}", kafka.mirrorTopic(), complaint);
    }
    lastComplaint = complaint;
  }

  /** Keeps a writer for each partition that the group assigns to this replica. */
  private final class AssignedPartitions implements ConsumerRebalanceListener, AutoCloseable {
    private final Map<TopicPartition, MirrorPartitionWriter> writers = new HashMap<>();
    private final KafkaConsumer<String, byte[]> trail;
    private final int schemaId;
    private boolean joined;

    AssignedPartitions(KafkaConsumer<String, byte[]> trail, int schemaId) {
      this.trail = trail;
      this.schemaId = schemaId;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      try (Offsets offsets = new Offsets(kafka);
          TopicReader reader = new TopicReader(kafka)) {
        for (TopicPartition partition : partitions) {
          MirrorPartitionWriter writer =
              new MirrorPartitionWriter(topics, partition.partition(), schemaId);
          writers.put(partition, writer);
          trail.seek(partition, writer.takeOver(offsets, reader));
        }
      }
      joined = true;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      partitions.forEach(
          partition ->
              Optional.ofNullable(writers.remove(partition))
                  .ifPresent(MirrorPartitionWriter::close));
    }

    @Override
    public void close() {
      onPartitionsRevoked(List.copyOf(writers.keySet()));
    }
  }

  @Override
  public void close() {
    closed.countDown();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(2));
  }
}
