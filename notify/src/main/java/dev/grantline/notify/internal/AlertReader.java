package dev.grantline.notify.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads openings and revocations in the order in which each cluster had them.
 *
 * <p>One task of the topology writes both topics for a cluster, but either may be fetched first. So
 * after seeing a record, this asks where both topics end, and reads the other one far enough to
 * know all that came before. Records carry the task's clock, which bounds how far that is.
 */
final class AlertReader implements ConsumerRebalanceListener, AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration SHORT_POLL = Duration.ofMillis(5);
  private static final int BATCH = 1_000;

  /** Some alerts in order, and the offsets that follow them. */
  record Batch(List<Alert> alerts, Map<TopicPartition, OffsetAndMetadata> next) {}

  private final KafkaConsumer<String, byte[]> consumer;
  private final Offsets offsets;
  private final ListMultimap<TopicPartition, ConsumerRecord<String, byte[]>> fetched =
      ArrayListMultimap.create();
  private final List<String> names;
  private final Topics topics;
  private final String group;
  private boolean joined;
  private boolean rebalanced;

  AlertReader(Topics topics, String group, Set<AlertType> types) {
    this.topics = topics;
    this.group = group;
    this.names = types.stream().map(type -> type.topic(topics.kafka())).toList();
    this.consumer = topics.kafka().groupConsumer(group);
    this.offsets = new Offsets(topics.kafka());
  }

  /**
   * A new group starts at the given time, so that it misses nothing while its process is starting.
   * An older one reads a topic that is new to it from its start.
   */
  void join(Instant start) {
    if (!offsets.hasCommitted(group)) {
      List<TopicPartition> all =
          names.stream()
              .flatMap(
                  name ->
                      IntStream.range(0, topics.partitions())
                          .mapToObj(n -> new TopicPartition(name, n)))
              .toList();
      Map<TopicPartition, Long> first = new HashMap<>(offsets.stableEnds(all));
      Maps.filterValues(
              consumer.offsetsForTimes(Maps.toMap(all, partition -> start.toEpochMilli())),
              Objects::nonNull)
          .forEach((partition, found) -> first.merge(partition, found.offset(), Math::min));
      consumer.commitSync(Map.copyOf(Maps.transformValues(first, OffsetAndMetadata::new)));
    }
    consumer.subscribe(names, this);
  }

  boolean hasJoined() {
    return joined;
  }

  /** Waits briefly, and is empty if nothing came. */
  Batch next() {
    consumer.resume(consumer.assignment());
    consumer.pause(
        fetched.keySet().stream()
            .filter(partition -> fetched.get(partition).size() >= BATCH)
            .toList());
    fetch(fetched.isEmpty() ? POLL : Duration.ZERO);
    rebalanced = false;
    Map<Integer, Long> horizons = new HashMap<>();
    fetched
        .values()
        .forEach(record -> horizons.merge(record.partition(), record.timestamp(), Math::max));
    Set<TopicPartition> both =
        Set.copyOf(
            Sets.filter(consumer.assignment(), each -> horizons.containsKey(each.partition())));
    Map<TopicPartition, Long> ends = both.isEmpty() ? Map.of() : offsets.ends(both);
    while (!rebalanced) {
      both.stream()
          .filter(partition -> fetched.get(partition).size() > BATCH)
          .forEach(
              partition ->
                  horizons.merge(
                      partition.partition(),
                      fetched.get(partition).get(BATCH).timestamp(),
                      Math::min));
      Set<TopicPartition> unread =
          Set.copyOf(Sets.filter(both, each -> !isReadPast(each, ends, horizons)));
      if (unread.isEmpty()) {
        return take(horizons);
      }
      consumer.pause(consumer.assignment());
      consumer.resume(unread);
      fetch(SHORT_POLL);
    }
    return new Batch(List.of(), Map.of());
  }

  /**
   * Waits without losing this member's place in its group.
   *
   * @return false if the last batch is no longer this member's to deliver
   */
  @CanIgnoreReturnValue
  boolean idle(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    do {
      consumer.pause(consumer.assignment());
      fetch(Comparators.min(POLL, Duration.ofNanos(Math.max(0, end - System.nanoTime()))));
    } while (!rebalanced && end - System.nanoTime() > 0);
    return !rebalanced;
  }

  void commit(Batch batch) {
    if (!batch.next().isEmpty() && !rebalanced) {
      consumer.commitSync(batch.next());
    }
  }

  private boolean isReadPast(
      TopicPartition partition, Map<TopicPartition, Long> ends, Map<Integer, Long> horizons) {
    List<ConsumerRecord<String, byte[]>> records = fetched.get(partition);
    return consumer.position(partition) >= requireNonNull(ends.get(partition))
        || (!records.isEmpty()
            && records.get(records.size() - 1).timestamp()
                > requireNonNull(horizons.get(partition.partition())));
  }

  private Batch take(Map<Integer, Long> horizons) {
    List<Alert> alerts = new ArrayList<>();
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
    for (TopicPartition partition : List.copyOf(fetched.keySet())) {
      long horizon = horizons.getOrDefault(partition.partition(), Long.MIN_VALUE);
      List<ConsumerRecord<String, byte[]>> records = fetched.get(partition);
      var due =
          records.subList(
              0, (int) records.stream().takeWhile(record -> record.timestamp() <= horizon).count());
      for (ConsumerRecord<String, byte[]> record : due) {
        Alert.parse(record.value()).ifPresent(alerts::add);
        next.put(partition, new OffsetAndMetadata(record.offset() + 1));
      }
      due.clear();
    }
    // Within a cluster's log, time never runs backwards.
    alerts.sort(
        Comparator.comparing(Alert::time)
            .thenComparingLong(Alert::sequence)
            .thenComparing(Alert::type));
    return new Batch(alerts, next);
  }

  private void fetch(Duration timeout) {
    var records = consumer.poll(timeout);
    records
        .partitions()
        .forEach(partition -> fetched.putAll(partition, records.records(partition)));
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    fetched.clear();
    rebalanced = true;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    joined = true;
  }

  @Override
  public void close() {
    try (offsets) {
      consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
  }
}
