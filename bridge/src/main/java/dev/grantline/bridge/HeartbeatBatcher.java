package dev.grantline.bridge;

import dev.grantline.kube.Threads;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** Gathers the heartbeats of a process's clusters, and sends one record for each partition. */
final class HeartbeatBatcher implements AutoCloseable {
  /** Clusters beat at the same moments, so this is enough for their threads to wake. */
  private static final Duration GATHERING = Duration.ofMillis(25);

  private record Batch(SortedMap<String, Heartbeat> clusters, CompletableFuture<Void> sent) {}

  private final Topics topics;
  private final Producer<String, byte[]> producer;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("heartbeats"));
  private final Map<TopicPartition, Batch> waiting = new HashMap<>();

  HeartbeatBatcher(Topics topics) {
    this.topics = topics;
    this.producer = topics.kafka().heartbeatProducer();
  }

  /** Never waits. The result completes when Kafka has the heartbeat, or will never get it. */
  synchronized CompletableFuture<Void> send(String cluster, Heartbeat heartbeat) {
    if (waiting.isEmpty()) {
      var unused = timer.schedule(this::flush, GATHERING.toMillis(), TimeUnit.MILLISECONDS);
    }
    Batch batch =
        waiting.computeIfAbsent(
            topics.partition(Topic.CHECKPOINTS, cluster),
            partition -> new Batch(new TreeMap<>(), new CompletableFuture<>()));
    batch.clusters().put(cluster, heartbeat);
    return batch.sent();
  }

  private void flush() {
    for (Batch batch : takeWaiting()) {
      try {
        var unused =
            producer.send(
                Heartbeat.record(topics, batch.clusters()),
                (written, failure) -> {
                  if (failure == null) {
                    batch.sent().complete(null);
                  } else {
                    batch.sent().completeExceptionally(failure);
                  }
                });
      } catch (RuntimeException e) {
        batch.sent().completeExceptionally(e);
      }
    }
  }

  private synchronized List<Batch> takeWaiting() {
    List<Batch> batches = List.copyOf(waiting.values());
    waiting.clear();
    return batches;
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close(Duration.ZERO);
  }
}
