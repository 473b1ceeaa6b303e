package dev.grantline.bench;

import com.google.common.base.Verify;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Checks what a revocation announced. */
final class AlertCheck {
  private AlertCheck() {}

  /** Fails unless a grant has exactly one alert, which counts all of its references. */
  static void requireOne(Topics topics, ObjectId grant, long references) throws Exception {
    Measurements.await("an alert", () -> !counts(topics, grant).isEmpty());
    List<Long> counts = counts(topics, grant);
    Verify.verify(
        counts.equals(List.of(references)), "the alerts count %s, not %s", counts, references);
    Measurements.print("references counted by its one alert", (double) counts.get(0), "");
  }

  private static List<Long> counts(Topics topics, ObjectId grant) {
    List<JsonNode> alerts = new ArrayList<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          topics.allPartitions(Topic.REVOCATIONS),
          record -> alerts.add(JsonMapper.shared().readTree(record.value())));
    }
    String subject = grant.getNamespace() + "/" + grant.getName();
    return alerts.stream()
        .filter(alert -> alert.path("subject").asString().equals(subject))
        .map(alert -> alert.at("/data/affected").valueStream().mapToLong(JsonNode::asLong).sum())
        .toList();
  }
}
