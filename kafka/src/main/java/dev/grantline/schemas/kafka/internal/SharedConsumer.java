package dev.grantline.schemas.kafka.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One consumer that follows the ends of partitions for all {@link Subscription}s of a process. Its
 * thread only hands records over, so no subscriber can hold up another.
 */
final class SharedConsumer implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Kafka kafka;
  private final Offsets offsets;
  private final KafkaConsumer<String, byte[]> consumer;
  private final BlockingQueue<Subscription> joining = new LinkedBlockingQueue<>();
  private final SetMultimap<TopicPartition, Subscription> subscriptions = HashMultimap.create();

  /** The offset that the consumer reads next in each assigned partition. */
  private final Map<TopicPartition, Long> positions = new HashMap<>();

  /** An Admin sends one request at a time, so commits have their own, where nobody waits. */
  private @Nullable Admin committer;

  private volatile boolean anyLeft;
  private volatile boolean closed;

  SharedConsumer(Topics topics) {
    kafka = topics.kafka();
    consumer = kafka.consumer();
    offsets = new Offsets(kafka);
    Thread thread = new Thread(this::run, "shared consumer");
    thread.setDaemon(true);
    thread.start();
  }

  Offsets offsets() {
    return offsets;
  }

  /** Commits an offset for a group that has no members. */
  synchronized void commit(String group, TopicPartition partition, OffsetAndMetadata offset) {
    committer = committer != null ? committer : kafka.admin();
    var unused = committer.alterConsumerGroupOffsets(group, Map.of(partition, offset));
  }

  /** The consumer goes back to where the subscription stands, so that should be near the end. */
  void join(Subscription subscription) {
    joining.add(subscription);
  }

  /** Tells that some subscription was closed. */
  void noteClosed() {
    anyLeft = true;
  }

  private void run() {
    while (!closed) {
      try {
        if (anyLeft || !joining.isEmpty()) {
          reassign();
        }
        if (subscriptions.isEmpty()) {
          Uninterruptibles.sleepUninterruptibly(POLL);
        } else {
          deliver(consumer.poll(POLL));
        }
      } catch (RuntimeException e) {
        subscriptions.values().forEach(subscription -> subscription.fail(e));
        subscriptions.clear();
        positions.clear();
      }
    }
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void reassign() {
    anyLeft = false;
    Map<TopicPartition, Long> wanted = new HashMap<>();
    for (Subscription added = joining.poll(); added != null; added = joining.poll()) {
      for (var start : added.nextOffsets().entrySet()) {
        subscriptions.put(start.getKey(), added);
        wanted.merge(start.getKey(), start.getValue(), Math::min);
      }
    }
    subscriptions.values().removeIf(Subscription::isClosed);
    positions.keySet().retainAll(subscriptions.keySet());
    wanted.keySet().retainAll(subscriptions.keySet());
    consumer.assign(Set.copyOf(subscriptions.keySet()));
    wanted.forEach(
        (partition, offset) -> {
          if (offset < positions.getOrDefault(partition, Long.MAX_VALUE)) {
            consumer.seek(partition, offset);
            positions.put(partition, offset);
          }
        });
  }

  private void deliver(ConsumerRecords<String, byte[]> polled) {
    // Transaction markers move the position too, without being records.
    for (TopicPartition partition :
        Sets.union(polled.partitions(), polled.nextOffsets().keySet())) {
      List<ConsumerRecord<String, byte[]>> records = polled.records(partition);
      OffsetAndMetadata reported = polled.nextOffsets().get(partition);
      long next =
          reported != null ? reported.offset() : records.get(records.size() - 1).offset() + 1;
      long first = records.isEmpty() ? next : records.get(0).offset();
      // The consumer goes back by itself when a partition has lost its last records.
      boolean truncated = first < requireNonNull(positions.put(partition, next));
      ListMultimap<String, ConsumerRecord<String, byte[]>> byCluster = ArrayListMultimap.create();
      for (ConsumerRecord<String, byte[]> record : records) {
        Subscription.keyPrefixesOf(record).forEach(prefix -> byCluster.put(prefix, record));
      }
      for (Subscription subscription : List.copyOf(subscriptions.get(partition))) {
        if (truncated) {
          subscription.rewind(partition, first);
        }
        if (!subscription.offer(partition, byCluster.get(subscription.keyPrefix()), next)) {
          subscriptions.values().removeIf(subscription::equals);
          anyLeft = true;
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (committer != null) {
      committer.close(Duration.ZERO);
    }
    offsets.close();
  }
}
