package dev.grantline.schemas.kafka.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.SinkReport;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Follows one cluster's committed records in some partitions. Near their ends the records come from
 * the {@link SharedConsumer}, so a quiet cluster needs no connection of its own. A subscription
 * that starts far behind, or falls behind, catches up with its own consumer and then joins again.
 */
public final class Subscription implements AutoCloseable {
  private static final SharedClients<SharedConsumer> CONSUMERS =
      new SharedClients<>(SharedConsumer::new, SharedConsumer::close);

  /** Going back over this many offsets delays the other subscribers by a few milliseconds. */
  private static final int NEAR_END = 1_000;

  private static final int RECORDS_PER_POLL = 5_000;
  private static final int CAPACITY_BYTES = 8 << 20;
  private static final int BYTES_PER_RECORD = 256;

  private final Topics topics;
  private final String cluster;
  private final String keyPrefix;
  private final Predicate<ConsumerRecord<String, byte[]>> wanted;
  private final SharedConsumer shared;

  // These are used by the shared consumer's thread too.
  private final Map<TopicPartition, Long> next = new HashMap<>();
  private final List<ConsumerRecord<String, byte[]>> queue = new ArrayList<>();
  private long queuedBytes;
  private boolean joined;
  private @Nullable RuntimeException failure;
  private volatile boolean closed;

  private @Nullable TopicReader reader;
  private Iterator<ConsumerRecord<String, byte[]>> backlog = Collections.emptyIterator();
  private Map<TopicPartition, Long> backlogEnds = Map.of();

  /**
   * Follows nothing until {@link #start}.
   *
   * @param wanted picks among the records that have the cluster's key or its heartbeat. It must be
   *     quick, since it runs on a thread that all clusters share
   */
  public Subscription(
      Topics topics, String cluster, Predicate<ConsumerRecord<String, byte[]>> wanted) {
    this.topics = topics;
    this.cluster = cluster;
    this.keyPrefix = Keys.of(cluster);
    this.wanted = wanted;
    this.shared = CONSUMERS.acquire(topics);
  }

  /** A client that all subscriptions share. It must not be closed. */
  public Offsets offsets() {
    return shared.offsets();
  }

  /** Leaves a sink's report in its group, without waiting. */
  public void report(SinkReport report, TopicPartition desired) {
    shared.commit(topics.kafka().sinkGroup(cluster), desired, report.at(position(desired)));
  }

  public void start(Map<TopicPartition, Long> from) {
    synchronized (this) {
      next.putAll(from);
    }
    joinIfNearEnd();
  }

  /** The next records, in the order of each partition. Waits for some only if it has caught up. */
  public List<ConsumerRecord<String, byte[]>> poll(Duration patience) throws InterruptedException {
    synchronized (this) {
      if (joined && queue.isEmpty() && failure == null) {
        TimeUnit.NANOSECONDS.timedWait(this, patience.toNanos());
      }
      if (failure != null) {
        throw failure;
      }
      if (joined || !queue.isEmpty()) {
        return takeQueue();
      }
    }
    return readBacklog();
  }

  /** The offset before which {@link #poll} has returned every wanted record of a partition. */
  public synchronized long position(TopicPartition partition) {
    return queue.stream()
        .filter(record -> partitionOf(record).equals(partition))
        .mapToLong(ConsumerRecord::offset)
        .findFirst()
        .orElse(requireNonNull(next.get(partition)));
  }

  private List<ConsumerRecord<String, byte[]>> readBacklog() {
    for (int read = 0; read < RECORDS_PER_POLL && backlog.hasNext(); read++) {
      ConsumerRecord<String, byte[]> record = backlog.next();
      skipTo(partitionOf(record), record.offset() + 1);
      if (keyPrefixesOf(record).contains(keyPrefix)) {
        addIfWanted(record);
      }
    }
    if (!backlog.hasNext()) {
      backlogEnds.forEach(this::skipTo);
      joinIfNearEnd();
    }
    return takeQueue();
  }

  private void joinIfNearEnd() {
    Map<TopicPartition, Long> from = nextOffsets();
    Map<TopicPartition, Long> ends = offsets().stableEnds(from.keySet());
    if (from.entrySet().stream()
        .allMatch(at -> requireNonNull(ends.get(at.getKey())) - at.getValue() <= NEAR_END)) {
      closeReader();
      synchronized (this) {
        joined = true;
      }
      shared.join(this);
    } else {
      reader = reader != null ? reader : new TopicReader(topics.kafka());
      backlog = reader.records(from, ends);
      backlogEnds = ends;
    }
  }

  /** Takes this cluster's part of what was read. Returns false if the queue has no room for all. */
  synchronized boolean offer(
      TopicPartition partition, List<ConsumerRecord<String, byte[]>> records, long end) {
    long from = requireNonNull(next.get(partition));
    for (ConsumerRecord<String, byte[]> record : records) {
      if (queuedBytes >= CAPACITY_BYTES) {
        joined = false;
        break;
      }
      if (record.offset() >= from) {
        addIfWanted(record);
        skipTo(partition, record.offset() + 1);
      }
    }
    if (joined) {
      skipTo(partition, end);
    }
    if (!queue.isEmpty()) {
      notifyAll();
    }
    return joined;
  }

  String keyPrefix() {
    return keyPrefix;
  }

  /** The key prefixes of the clusters that a record is about. */
  static List<String> keyPrefixesOf(ConsumerRecord<String, byte[]> record) {
    List<String> beating = Heartbeat.clustersIn(record);
    return beating.isEmpty()
        ? List.of(Keys.clusterPrefix(requireNonNullElse(record.key(), "")))
        : beating.stream().map(name -> Keys.of(name)).toList();
  }

  private synchronized void addIfWanted(ConsumerRecord<String, byte[]> record) {
    if (wanted.test(record)) {
      queue.add(record);
      queuedBytes += BYTES_PER_RECORD + Math.max(0, record.serializedValueSize());
    }
  }

  private synchronized List<ConsumerRecord<String, byte[]>> takeQueue() {
    List<ConsumerRecord<String, byte[]>> taken = List.copyOf(queue);
    queue.clear();
    queuedBytes = 0;
    return taken;
  }

  private synchronized void skipTo(TopicPartition partition, long offset) {
    next.merge(partition, offset, Math::max);
  }

  synchronized void rewind(TopicPartition partition, long offset) {
    next.merge(partition, offset, Math::min);
  }

  synchronized Map<TopicPartition, Long> nextOffsets() {
    return Map.copyOf(next);
  }

  synchronized void fail(RuntimeException cause) {
    failure = cause;
    notifyAll();
  }

  boolean isClosed() {
    return closed;
  }

  private static TopicPartition partitionOf(ConsumerRecord<String, byte[]> record) {
    return new TopicPartition(record.topic(), record.partition());
  }

  private void closeReader() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
    backlog = Collections.emptyIterator();
    backlogEnds = Map.of();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      shared.noteClosed();
      CONSUMERS.release(topics);
      closeReader();
    }
  }
}
