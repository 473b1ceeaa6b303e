package dev.grantline.topology;

import com.google.common.collect.Maps;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicCheckingProducer;
import dev.grantline.schemas.kafka.internal.TrailIdMetadata;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * The clients of Streams: a {@link RewindingConsumer}, and a producer that keeps the committed
 * offset truthful.
 *
 * <p>Streams commits the offset of the last record that it handed over, even if that record is only
 * queued. Audits and lag monitors take the committed offset to mean that all results before it are
 * written, so it is held back to the first record that is unfinished.
 */
final class StreamsClientSupplier implements KafkaClientSupplier {
  private final Topics topics;
  private final RunningTasks tasks;

  StreamsClientSupplier(Topics topics, RunningTasks tasks) {
    this.topics = topics;
    this.tasks = tasks;
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new TopicCheckingProducer<>(
        config, new ByteArraySerializer(), new ByteArraySerializer(), topics) {
      @Override
      public void sendOffsetsToTransaction(
          Map<TopicPartition, OffsetAndMetadata> read, ConsumerGroupMetadata group) {
        super.sendOffsetsToTransaction(heldBack(read), group);
      }
    };
  }

  private Map<TopicPartition, OffsetAndMetadata> heldBack(
      Map<TopicPartition, OffsetAndMetadata> read) {
    Map<TopicPartition, Long> offsets =
        new HashMap<>(Maps.transformValues(read, OffsetAndMetadata::offset));
    tasks
        .unfinishedOffsets()
        .forEach(
            (partition, unfinished) ->
                offsets.merge(
                    new TopicPartition(topics.name(Topic.EVENTS), partition),
                    unfinished,
                    Math::min));
    return Map.copyOf(Maps.transformValues(offsets, offset -> TrailIdMetadata.at(offset, topics)));
  }

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return Admin.create(config);
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return new RewindingConsumer(config, tasks);
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
    return getRestoreConsumer(config);
  }
}
