package dev.grantline.schemas.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.grantline.schemas.kafka.internal.AdminFutures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/**
 * Creates topics with as many of their settings as a Kafka allows.
 *
 * <p>A managed service rejects a whole topic for one setting that it keeps to itself, and names
 * that setting only in prose. So a rejected topic is asked for again with fewer settings. {@link
 * TopicSetup} then checks that what the service chose in their place is safe.
 */
record TopicCreator(Admin admin, int partitions, int replicas) {
  void create(Map<String, Retention> topics) {
    Map<String, List<Map<String, String>>> untried =
        new HashMap<>(Maps.transformValues(topics, retention -> retention.choices(replicas)));
    while (!untried.isEmpty()) {
      List<NewTopic> requests =
          untried.entrySet().stream()
              .map(
                  topic ->
                      new NewTopic(topic.getKey(), partitions, (short) replicas)
                          .configs(topic.getValue().get(0)))
              .toList();
      var answers = admin.createTopics(requests).values();
      for (String name : Set.copyOf(untried.keySet())) {
        List<Map<String, String>> choices = requireNonNull(untried.remove(name));
        try {
          AdminFutures.await(requireNonNull(answers.get(name)));
        } catch (KafkaException e) {
          if (rejectsASetting(e.getCause()) && choices.size() > 1) {
            untried.put(name, choices.subList(1, choices.size()));
          } else if (!(e.getCause() instanceof TopicExistsException)) {
            // It exists if another role, starting at the same time, was first.
            throw e;
          }
        }
      }
    }
  }

  /** By exact class, since Kafka files a failed sign-in under invalid configuration too. */
  private static boolean rejectsASetting(@Nullable Throwable failure) {
    return failure != null
        && Set.of(
                PolicyViolationException.class,
                InvalidConfigurationException.class,
                InvalidRequestException.class)
            .contains(failure.getClass());
  }
}
