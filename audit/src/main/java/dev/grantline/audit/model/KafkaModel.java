package dev.grantline.audit.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.audit.ReadAhead;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Fills the SQLite cache from the topics of a running installation. */
public final class KafkaModel implements Model {
  private static final int RECORDS_PER_COMMIT = 100_000;
  static final Duration POLL = Duration.ofMillis(50);

  /** A cluster whose last heartbeat is this recent is expected to send another soon. */
  private static final Duration ALIVE = Duration.ofSeconds(4);

  static final Duration HEARTBEAT_PATIENCE = Duration.ofSeconds(2);
  private static final Duration TOPOLOGY_PATIENCE = Duration.ofSeconds(5);

  private final Topics topics;
  private final Cache cache;
  private final Offsets offsets;
  private final TopicReader reader;

  /** Where the topology was last given up on, so that a server waits for a dead one only once. */
  private @Nullable Map<TopicPartition, Long> stalledAt;

  public KafkaModel(Topics topics, Path cacheDirectory) {
    this.topics = topics;
    this.cache =
        new Cache(
            cacheDirectory,
            Stream.of(Topic.EVENTS, Topic.ACCESS, Topic.CHECKPOINTS, Topic.ACTORS)
                .map(topics::id)
                .collect(joining()));
    this.offsets = new Offsets(topics.kafka());
    this.reader = new TopicReader(topics.kafka());
  }

  /**
   * Reads the heads, then the log, then the trail, so each is at least as new as the one before.
   */
  @Override
  public void catchUp(Instant upTo, Meter meter) {
    try {
      cache.write(
          sql -> {
            long began = System.nanoTime();
            readHeads(sql, meter);
            while (isAboutToBeHeard(sql, upTo)
                && System.nanoTime() - began < HEARTBEAT_PATIENCE.toNanos()) {
              Uninterruptibles.sleepUninterruptibly(POLL);
              readHeads(sql, meter);
            }
            LogIndexer log = new LogIndexer(sql);
            read(
                sql,
                offsets.ends(topics.allPartitions(Topic.EVENTS)),
                meter,
                log::flush,
                record -> Logged.from(record.key(), record.value()),
                (logged, record) ->
                    log.add(logged, record.value(), record.partition(), record.offset()));
            awaitTopology(sql);
            TrailIndexer trail = new TrailIndexer(sql);
            read(
                sql,
                offsets.ends(topics.allPartitions(Topic.ACCESS)),
                meter,
                () -> {},
                record -> Codec.TRAIL.tryDecode(record.value()),
                (decoded, record) -> trail.add(decoded, record.offset()));
            read(
                sql,
                offsets.stableEnds(topics.allPartitions(Topic.ACTORS)),
                meter,
                () -> {},
                ActorTopic::actorIn,
                (actor, record) -> log.add(actor));
          });
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private void readHeads(Sql sql, Meter meter) {
    Map<String, Head> stored = new HashMap<>();
    for (ClusterLog cluster : ClusterLog.all(sql)) {
      Optional.ofNullable(cluster.head()).ifPresent(head -> stored.put(cluster.name(), head));
    }
    Map<String, Head> heads = new HashMap<>(stored);
    Map<String, Heartbeat> heartbeats = new HashMap<>();
    Runnable save =
        () -> {
          LogIndexer log = new LogIndexer(sql);
          heads.values().stream()
              .filter(head -> !head.equals(stored.put(head.getCluster(), head)))
              .forEach(log::add);
          heartbeats.forEach(log::add);
          heartbeats.clear();
        };
    read(
        sql,
        offsets.stableEnds(topics.allPartitions(Topic.CHECKPOINTS)),
        meter,
        save,
        Optional::of,
        (same, record) -> heartbeats.putAll(Heartbeat.updateHeads(heads, record)));
  }

  /** Whether some live cluster's next heartbeat will show that it was in sync up to a time. */
  static boolean isAboutToBeHeard(Sql sql, Instant upTo) {
    return ClusterLog.all(sql).stream()
        .map(ClusterLog::head)
        .filter(head -> head != null && Checkpoints.isHeartbeat(head))
        .map(Checkpoints::lastHeard)
        .anyMatch(
            heard -> heard != null && heard.isBefore(upTo) && heard.plus(ALIVE).isAfter(upTo));
  }

  /** Waits for the topology to evaluate what was just read. If it stalls, notes what is left. */
  private void awaitTopology(Sql sql) {
    Map<TopicPartition, Long> before = Map.of();
    for (long movedAt = System.nanoTime(); ; Uninterruptibles.sleepUninterruptibly(POLL)) {
      Map<TopicPartition, Long> applied = offsets.appliedTo(topics);
      sql.update("UPDATE cluster SET unevaluated = NULL WHERE unevaluated NOT NULL");
      boolean behind = false;
      for (TopicPartition partition : topics.allPartitions(Topic.EVENTS)) {
        behind |=
            !sql.list(
                    row -> true,
                    """
            UPDATE cluster SET unevaluated = waiting.time
            FROM (SELECT cluster, min(time) AS time FROM event INDEXED BY event_by_offset WHERE part = ? AND at >= ? GROUP BY cluster) AS waiting
            WHERE name = waiting.cluster RETURNING name""",
                    partition.partition(),
                    applied.getOrDefault(partition, 0L))
                .isEmpty();
      }
      if (!behind) {
        return;
      }
      // Within one large change the offset stands still, and only the trail grows.
      Map<TopicPartition, Long> position = new HashMap<>(applied);
      position.putAll(offsets.ends(topics.allPartitions(Topic.ACCESS)));
      movedAt = position.equals(before) ? movedAt : System.nanoTime();
      before = position;
      if (System.nanoTime() - movedAt > TOPOLOGY_PATIENCE.toNanos()) {
        stalledAt = position;
      }
      if (position.equals(stalledAt)) {
        return;
      }
    }
  }

  /** Reads on from the saved offsets. Commits now and then, so an interrupted run is not wasted. */
  private <T> void read(
      Sql sql,
      Map<TopicPartition, Long> ends,
      Meter meter,
      Runnable flush,
      Function<ConsumerRecord<String, byte[]>, Optional<T>> decode,
      BiConsumer<T, ConsumerRecord<String, byte[]>> action) {
    Map<TopicPartition, Long> next = new HashMap<>();
    String saved = "SELECT next FROM followed WHERE topic = ? AND part = ?";
    long total = 0;
    for (var end : ends.entrySet()) {
      TopicPartition partition = end.getKey();
      long offset =
          sql.first(row -> row.number("next"), saved, partition.topic(), partition.partition())
              .orElse(0L);
      next.put(partition, offset);
      total += end.getValue() - offset;
    }
    Runnable save =
        () -> {
          flush.run();
          String replace = "REPLACE INTO followed VALUES (?, ?, ?)";
          next.forEach((part, at) -> sql.update(replace, part.topic(), part.partition(), at));
        };
    long done = 0;
    long records = 0;
    try (ReadAhead ahead = new ReadAhead()) {
      var unread = ahead.of(reader.records(Map.copyOf(next), ends), decode);
      while (unread.hasNext()) {
        ReadAhead.Decoded<T> read = unread.next();
        ConsumerRecord<String, byte[]> record = read.record();
        if (read.value() != null) {
          action.accept(read.value(), record);
        }
        Long previous =
            next.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
        done += record.offset() + 1 - requireNonNull(previous);
        meter.at(done, total);
        if (++records % RECORDS_PER_COMMIT == 0) {
          save.run();
          sql.script("COMMIT; BEGIN IMMEDIATE");
        }
      }
    }
    ends.forEach((partition, end) -> next.merge(partition, end, Math::max));
    save.run();
    meter.at(total, total);
  }

  @Override
  public Cache cache() {
    return cache;
  }

  @Override
  public void close() {
    reader.close();
    offsets.close();
    cache.close();
  }
}
