package dev.grantline.cli;

import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import java.util.List;

/** The loss of the log or the actors, which no other topic can make up for. */
final class LostHistory extends Problem {
  private static final long serialVersionUID = 1L;

  private LostHistory(String message) {
    super(message);
  }

  static List<String> topics(Kafka kafka) {
    return List.of(kafka.name(Topic.EVENTS), kafka.name(Topic.ACTORS));
  }

  static LostHistory ofLog(Kafka kafka) {
    return new LostHistory(
        "Topic %s was lost, and nothing can rebuild the log. Restore an export under another --topic-prefix, or start a new history under one."
            .formatted(kafka.name(Topic.EVENTS)));
  }

  static void requireNoneAmong(List<String> lost, Kafka kafka) {
    if (lost.contains(kafka.name(Topic.EVENTS))) {
      throw ofLog(kafka);
    }
    if (lost.contains(kafka.name(Topic.ACTORS))) {
      throw new LostHistory(
          "Topic %s was lost, and nothing else says who changed each grant. Restore an export under another --topic-prefix, or start again to go on without those names."
              .formatted(kafka.name(Topic.ACTORS)));
    }
  }
}
