package dev.grantline.schemas.kafka.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Waits for the admin client's answers. Every failure becomes a {@link KafkaException}. */
public final class AdminFutures {
  private AdminFutures() {}

  public static <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Waits for one answer for each topic, and leaves out the topics that do not exist. */
  public static <K, V> Map<K, V> awaitExisting(Map<K, KafkaFuture<V>> answers) {
    Map<K, V> existing = new HashMap<>();
    for (var answer : answers.entrySet()) {
      try {
        existing.put(answer.getKey(), await(answer.getValue()));
      } catch (KafkaException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
          throw e;
        }
      }
    }
    return existing;
  }
}
