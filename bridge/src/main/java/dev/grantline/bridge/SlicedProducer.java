package dev.grantline.bridge;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.internal.SliceLimits;
import java.time.Duration;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Sends records in transactions of limited size and time, called slices. The caller commits, since
 * only it knows which records belong together.
 */
final class SlicedProducer implements AutoCloseable {
  /**
   * A process that has just started is slow over its first records. So that a small snapshot is
   * still one transaction, a slice with fewer records than this gets more time.
   */
  private static final int FEW_RECORDS = 2_000;

  private static final Duration TIME_FOR_FEW = SliceLimits.TIME.multipliedBy(8);

  private final Producer<String, byte[]> producer;
  private final int maxRecords;
  private int records;
  private long bytes;
  private long began;

  SlicedProducer(Producer<String, byte[]> producer, int maxRecords) {
    this.producer = producer;
    this.maxRecords = maxRecords;
  }

  /** Begins a transaction if none is open. A send that fails makes the commit fail. */
  @CanIgnoreReturnValue
  Future<RecordMetadata> send(ProducerRecord<String, byte[]> record) {
    if (records++ == 0) {
      producer.beginTransaction();
      began = System.nanoTime();
    }
    bytes += record.key().length() + (record.value() == null ? 0L : record.value().length);
    return producer.send(record);
  }

  boolean isFull() {
    Duration time = records < FEW_RECORDS ? TIME_FOR_FEW : SliceLimits.TIME;
    return records > 0
        && (records >= maxRecords
            || bytes >= SliceLimits.BYTES
            || System.nanoTime() - began >= time.toNanos());
  }

  void commit() {
    if (records > 0) {
      producer.commitTransaction();
      records = 0;
      bytes = 0;
    }
  }

  void commitIfFull() {
    if (isFull()) {
      commit();
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
