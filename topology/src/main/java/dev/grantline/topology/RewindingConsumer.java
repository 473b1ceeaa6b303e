package dev.grantline.topology;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A stream thread's consumer, which starts every task at its committed offset.
 *
 * <p>When Streams restarts a task, after a transaction timed out or for a rebuild, it notes in the
 * task that the consumer must go back. If the rebalance that follows replaces the task, that note
 * is lost, and the records that were read since the last commit would be skipped.
 */
final class RewindingConsumer extends KafkaConsumer<byte[], byte[]> {
  private final RunningTasks tasks;

  RewindingConsumer(Map<String, Object> config, RunningTasks tasks) {
    super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    this.tasks = tasks;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    for (TopicPartition partition : assignment()) {
      TaskState task = tasks.reading(partition.partition());
      if (task == null) {
        // Streams resumes the partition once its task has started.
        pause(Set.of(partition));
      } else {
        task.beforeFirstRead(() -> rewind(partition));
      }
    }
    return super.poll(timeout);
  }

  private void rewind(TopicPartition partition) {
    OffsetAndMetadata committed = committed(Set.of(partition)).get(partition);
    if (committed == null) {
      seekToBeginning(Set.of(partition));
    } else {
      seek(partition, committed);
    }
  }
}
