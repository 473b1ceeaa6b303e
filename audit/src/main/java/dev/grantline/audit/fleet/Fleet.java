package dev.grantline.audit.fleet;

import com.google.common.collect.Maps;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.internal.UnreadableCheckpointKeys;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.SinkReport;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads every cluster's status from its head and the topology's progress. Not thread-safe. */
public final class Fleet implements AutoCloseable {
  /** What follows the cluster in the key of a GrantTemplate's status. */
  private static final String TEMPLATE_STATUS =
      Aspect.STATUS.key("") + Keys.of(Keys.kindPart(Kind.GRANT_TEMPLATE));

  private final Topics topics;
  private final TopicReader reader;
  private final Offsets offsets;
  private final Map<TopicPartition, Long> next = new HashMap<>();
  private final SortedMap<String, Head> heads = new TreeMap<>();
  private final Map<String, TopologyProgress> progress = new HashMap<>();

  private final SortedMap<String, HeldTemplate> heldTemplates = new ConcurrentSkipListMap<>();

  /** By cluster, then by key. */
  private final Map<String, SortedMap<String, ObjectId>> unreadable = new HashMap<>();

  /** Hears of the revocations that a refresh reads. */
  interface RevocationListener {
    void add(String cluster, Revocation revocation, Instant time);
  }

  public Fleet(Topics topics) {
    this.topics = topics;
    this.reader = new TopicReader(topics.kafka());
    this.offsets = new Offsets(topics.kafka());
  }

  /** Every cluster, with what its sink reports. */
  public List<ClusterStatus> status(InstantSource clock) {
    try {
      // The first pass can take long. The second is quick, so its heartbeats are recent.
      refresh((cluster, revocation, time) -> {});
      refresh((cluster, revocation, time) -> {});
      Instant now = clock.instant();
      Map<String, SinkReport> sinks =
          Maps.filterValues(
              offsets.sinkReports(heads.keySet()),
              report -> report.time().plus(ClusterStatus.SILENCE.multipliedBy(3)).isAfter(now));
      return statuses(Maps.transformValues(sinks, SinkReport::unwritten), now);
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  /** As of the last {@link #status}. Any thread may call this. */
  public List<HeldTemplate> heldTemplates() {
    return List.copyOf(heldTemplates.values());
  }

  /** Reads the heads before the progress, so that a topology that keeps up shows no lag. */
  void refresh(RevocationListener revocations) {
    follow(
        Topic.CHECKPOINTS,
        this::noteCheckpoint,
        () -> {
          heads.clear();
          unreadable.clear();
        });
    follow(
        Topic.DESIRED,
        record -> noteDesired(record, revocations),
        () -> {
          progress.clear();
          heldTemplates.clear();
        });
  }

  private void noteDesired(ConsumerRecord<String, byte[]> record, RevocationListener revocations) {
    String key = record.key();
    if (key == null
        || !(Aspect.isAboutCluster(key) || key.startsWith(TEMPLATE_STATUS, key.indexOf('/')))) {
      return;
    }
    String cluster = Keys.parts(key).get(0);
    Desired desired = Codec.DESIRED.tryDecode(record.value()).orElse(null);
    if (!Aspect.isAboutCluster(key)) {
      Optional.ofNullable(desired)
          .flatMap(status -> HeldTemplate.in(cluster, status))
          .ifPresentOrElse(held -> heldTemplates.put(key, held), () -> heldTemplates.remove(key));
    } else if (record.value() == null && key.equals(Aspect.PROGRESS.key(cluster))) {
      progress.remove(cluster);
    } else if (desired != null && desired.getBody() instanceof Revocation revocation) {
      revocations.add(cluster, revocation, desired.getTime());
    } else if (desired != null) {
      TopologyProgress.in(desired).ifPresent(latest -> progress.put(cluster, latest));
    }
  }

  private void noteCheckpoint(ConsumerRecord<String, byte[]> record) {
    Heartbeat.updateHeads(heads, record);
    String key = record.key();
    if (key != null) {
      UnreadableCheckpointKeys.objectIn(key)
          .ifPresent(
              id ->
                  unreadable
                      .computeIfAbsent(Keys.parts(key).get(0), cluster -> new TreeMap<>())
                      .compute(key, (same, old) -> record.value() == null ? null : id));
    }
  }

  private UnreadableObjects unreadableIn(String cluster) {
    SortedMap<String, ObjectId> objects = unreadable.get(cluster);
    return objects == null
        ? UnreadableObjects.NONE
        : UnreadableObjects.of(List.copyOf(objects.values()));
  }

  List<ClusterStatus> statuses(Map<String, Long> unwritten, Instant now) {
    return heads.values().stream()
        .map(
            head ->
                ClusterStatus.of(
                    head,
                    progress.get(head.getCluster()),
                    unwritten.get(head.getCluster()),
                    unreadableIn(head.getCluster()),
                    now))
        .toList();
  }

  /** Reads on in a topic. If a partition shrank, the topic was made anew and is read again. */
  private void follow(
      Topic topic, Consumer<ConsumerRecord<String, byte[]>> action, Runnable forget) {
    Map<TopicPartition, Long> ends = offsets.stableEnds(topics.allPartitions(topic));
    if (ends.entrySet().stream()
        .anyMatch(end -> end.getValue() < next.getOrDefault(end.getKey(), 0L))) {
      next.keySet().removeAll(ends.keySet());
      forget.run();
    }
    reader.read(
        Map.copyOf(next),
        ends,
        record -> {
          action.accept(record);
          next.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
        });
    next.putAll(ends);
  }

  @Override
  public void close() {
    reader.close();
    offsets.close();
  }
}
