package dev.grantline.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Follows one cluster's committed records in a topic, from now on. */
final class TopicFollower implements AutoCloseable {
  private final KafkaConsumer<String, byte[]> consumer;
  private final TopicPartition partition;
  private final Deque<ConsumerRecord<String, byte[]>> fetched = new ArrayDeque<>();

  TopicFollower(Topics topics, Topic topic, String cluster) {
    partition = topics.partition(topic, cluster);
    consumer = topics.kafka().consumer();
    consumer.assign(List.of(partition));
    consumer.seek(
        partition, requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)));
  }

  /** Reads until so many keys have started with a prefix. */
  void read(String prefix, int count) {
    for (int left = count; ; ) {
      if (fetched.isEmpty()) {
        consumer.poll(Duration.ofMinutes(1)).forEach(fetched::add);
      }
      Verify.verify(!fetched.isEmpty(), "a transaction was aborted, or a minute brought no record");
      ConsumerRecord<String, byte[]> record = fetched.remove();
      if (record.key().startsWith(prefix) && --left == 0) {
        return;
      }
    }
  }

  /** Hands over all records before an offset. */
  void drain(long end, Consumer<ConsumerRecord<String, byte[]>> action) {
    fetched.forEach(action);
    fetched.clear();
    while (consumer.position(partition) < end) {
      consumer.poll(Duration.ofMillis(10)).forEach(action);
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
