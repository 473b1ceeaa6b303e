package dev.grantline.schemas.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RetriableException;

/**
 * The topic of openings, which an installation may lack. Where a Kafka team makes topics and ACLs,
 * an upgrade must not wait for them, so the roles go on without it and say what to ask for.
 */
public final class OpeningsTopic {
  private OpeningsTopic() {}

  /** Creates it if that is allowed, and returns whether this client may use it in some way. */
  public static boolean isUsable(Topics topics, AclOperation operation) {
    Kafka kafka = topics.kafka();
    String name = kafka.openingsTopic();
    try (Admin admin = kafka.admin()) {
      TopicSetup.ensureOpenings(topics);
      var described =
          admin.describeTopics(
              List.of(name), new DescribeTopicsOptions().includeAuthorizedOperations(true));
      Set<AclOperation> allowed =
          requireNonNull(AdminFutures.await(described.allTopicNames()).get(name))
              .authorizedOperations();
      // A service that does not tell gives none.
      return allowed == null || allowed.isEmpty() || allowed.contains(operation);
    } catch (KafkaException | Problem e) {
      if (Throwables.getCausalChain(e).stream().anyMatch(RetriableException.class::isInstance)) {
        throw kafka.explain(e);
      }
      return false;
    }
  }

  public static String howToGet(Topics topics) {
    return "There are no alerts for openings yet. Ask your Kafka team for the topic %s with %d partitions, and for its ACLs: `grantline topics` prints them. All else works."
        .formatted(topics.kafka().openingsTopic(), topics.partitions());
  }
}
