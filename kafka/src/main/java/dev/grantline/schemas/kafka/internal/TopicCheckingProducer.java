package dev.grantline.schemas.kafka.internal;

import com.google.common.util.concurrent.SimpleTimeLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.TimeLimiter;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * A transactional producer that does not commit into a topic that was deleted and made anew.
 *
 * <p>Kafka's own producer carries on under the old name, which would leave the end of a history in
 * a topic that lacks its beginning. A new topic starts its offsets again, so this one asks for ids
 * only after its first write to a partition, and after a write whose offset did not rise.
 */
public class TopicCheckingProducer<K, V> extends KafkaProducer<K, V> {
  private static final TimeLimiter FLUSHES =
      SimpleTimeLimiter.create(
          Executors.newCachedThreadPool(
              new ThreadFactoryBuilder().setDaemon(true).setNameFormat("flush-%d").build()));

  private final Kafka kafka;
  private final Duration maxBlock;
  private final Map<String, String> expectedIds = new HashMap<>();
  private final Map<TopicPartition, Long> lastOffsets = new ConcurrentHashMap<>();
  private final Set<String> doubtful = ConcurrentHashMap.newKeySet();
  private final AtomicLong unanswered = new AtomicLong();

  /** A topic that is not among {@code topics} is held to the id that it has at the first commit. */
  public TopicCheckingProducer(
      Map<String, Object> config, Serializer<K> keys, Serializer<V> values, Topics topics) {
    super(config, keys, values);
    this.kafka = topics.kafka();
    Object maxBlockMs = config.getOrDefault(ProducerConfig.MAX_BLOCK_MS_CONFIG, 60_000);
    this.maxBlock = Duration.ofMillis(Long.parseLong(maxBlockMs.toString().strip()));
    topics.ids().forEach((topic, id) -> expectedIds.put(topics.name(topic), id));
  }

  @Override
  public Future<RecordMetadata> send(ProducerRecord<K, V> record, @Nullable Callback callback) {
    Future<RecordMetadata> sent =
        super.send(
            record,
            (written, failure) -> {
              if (failure == null) {
                note(written);
              }
              unanswered.decrementAndGet();
              if (callback != null) {
                callback.onCompletion(written, failure);
              }
            });
    unanswered.incrementAndGet();
    return sent;
  }

  private void note(RecordMetadata written) {
    Long last =
        lastOffsets.put(new TopicPartition(written.topic(), written.partition()), written.offset());
    if (last == null || written.offset() <= last) {
      doubtful.add(written.topic());
    }
  }

  /** Fails with a {@link Problem} as the cause if a topic was lost, and goes on failing. */
  @Override
  public void commitTransaction() {
    if (unanswered.get() > 0) {
      flushWithinMaxBlock();
    }
    if (!doubtful.isEmpty()) {
      requireSameIds(List.copyOf(doubtful));
    }
    super.commitTransaction();
  }

  /** A commit gives up after max.block.ms, but a flush would wait for as long as Kafka is away. */
  private void flushWithinMaxBlock() {
    try {
      FLUSHES.runWithTimeout(this::flush, maxBlock);
    } catch (java.util.concurrent.TimeoutException e) {
      throw new TimeoutException("A transaction's records were not acknowledged in time.", e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void requireSameIds(List<String> topicNames) {
    Map<String, String> ids = TopicIds.of(kafka, topicNames);
    for (String name : topicNames) {
      String id = ids.get(name);
      if (id == null || !id.equals(expectedIds.computeIfAbsent(name, first -> id))) {
        String lost = "Topic %s was deleted while it was being written.".formatted(name);
        throw new KafkaException(lost, new Problem(lost));
      }
      doubtful.remove(name);
    }
  }
}
