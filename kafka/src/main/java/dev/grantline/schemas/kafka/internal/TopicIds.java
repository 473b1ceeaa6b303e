package dev.grantline.schemas.kafka.internal;

import com.google.common.collect.Maps;
import dev.grantline.schemas.kafka.Kafka;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;

/** Asks for topics' ids. A topic that is deleted and made anew keeps its name but not its id. */
public final class TopicIds {
  private TopicIds() {}

  /**
   * The ids of those topics that exist, by name.
   *
   * @throws KafkaException if Kafka cannot say, so that an outage is never taken for a loss
   */
  public static Map<String, String> of(Kafka kafka, Collection<String> topicNames) {
    Admin admin = kafka.admin();
    try {
      return of(admin, topicNames);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** The same, for a caller that asks often and keeps its connection. */
  public static Map<String, String> of(Admin admin, Collection<String> topicNames) {
    var found = AdminFutures.awaitExisting(admin.describeTopics(topicNames).topicNameValues());
    return Map.copyOf(Maps.transformValues(found, topic -> topic.topicId().toString()));
  }
}
