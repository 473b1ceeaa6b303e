package dev.grantline.schemas.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads the committed records of some partitions, between fixed offsets. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);

  private final Kafka kafka;
  private final KafkaConsumer<String, byte[]> consumer;

  public TopicReader(Kafka kafka) {
    this.kafka = kafka;
    this.consumer = kafka.boundedConsumer();
  }

  /** Where a reader of committed records must stop: before the first open transaction. */
  public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
    return consumer.endOffsets(partitions);
  }

  /** Reads whole partitions, up to their stable ends. */
  public void readAll(
      Collection<TopicPartition> partitions, Consumer<ConsumerRecord<String, byte[]>> action) {
    read(Map.of(), stableEnds(partitions), action);
  }

  /** Reads one partition from an offset to its stable end, and returns that end. */
  public long read(
      TopicPartition partition, long from, Consumer<ConsumerRecord<String, byte[]>> action) {
    long end = requireNonNull(stableEnds(List.of(partition)).get(partition));
    read(partition, from, end, action);
    return end;
  }

  public void read(
      TopicPartition partition,
      long from,
      long end,
      Consumer<ConsumerRecord<String, byte[]>> action) {
    read(Map.of(partition, from), Map.of(partition, end), action);
  }

  public void read(
      Map<TopicPartition, Long> from,
      Map<TopicPartition, Long> ends,
      Consumer<ConsumerRecord<String, byte[]>> action) {
    records(from, ends).forEachRemaining(action);
  }

  /**
   * The records before some ends, waiting for any open transaction among them. Good until the next
   * read.
   *
   * @param from a partition that is not in it is read from its beginning
   */
  public Iterator<ConsumerRecord<String, byte[]>> records(
      Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> positions = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          if (from.getOrDefault(partition, 0L) < end) {
            positions.put(partition, from.getOrDefault(partition, 0L));
          }
        });
    consumer.assign(positions.keySet());
    consumer.resume(positions.keySet());
    positions.forEach(consumer::seek);
    return Iterators.concat(new Batches(positions, ends));
  }

  private final class Batches extends AbstractIterator<Iterator<ConsumerRecord<String, byte[]>>> {
    private final Map<TopicPartition, Long> positions;
    private final Map<TopicPartition, Long> ends;

    Batches(Map<TopicPartition, Long> positions, Map<TopicPartition, Long> ends) {
      this.positions = positions;
      this.ends = ends;
    }

    @Override
    protected @Nullable Iterator<ConsumerRecord<String, byte[]>> computeNext() {
      // A broker looks for expired transactions every ten seconds.
      long deadline =
          System.nanoTime()
              + kafka.transactionTimeout().plus(Kafka.PATIENCE.multipliedBy(2)).toNanos();
      while (!positions.isEmpty()) {
        ConsumerRecords<String, byte[]> polled = consumer.poll(POLL);
        List<ConsumerRecord<String, byte[]>> batch = new ArrayList<>();
        boolean moved = false;
        for (TopicPartition partition : List.copyOf(positions.keySet())) {
          long end = requireNonNull(ends.get(partition));
          polled.records(partition).stream()
              .filter(record -> record.offset() < end)
              .forEach(batch::add);
          Long position = consumer.position(partition);
          moved |= !position.equals(positions.put(partition, position));
          if (position >= end) {
            positions.remove(partition);
            consumer.pause(List.of(partition));
          }
        }
        if (moved) {
          return batch.iterator();
        }
        if (System.nanoTime() - deadline > 0) {
          throw new TimeoutException("no progress in " + positions.keySet());
        }
      }
      return endOfData();
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
