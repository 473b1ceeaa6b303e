package dev.grantline.cli.internal.roles;

import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import java.util.List;

/** The log or the actors topic was lost. No other topic can rebuild them, so the process ends. */
final class LostHistoryProblem extends Problem {
  private static final long serialVersionUID = 1L;

  private LostHistoryProblem(String message) {
    super(message);
  }

  static List<String> topics(Kafka kafka) {
    return List.of(kafka.name(Topic.EVENTS), kafka.name(Topic.ACTORS));
  }

  static LostHistoryProblem ofLog(Kafka kafka) {
    return new LostHistoryProblem(
        "Topic %s was lost, and nothing can rebuild the log. Restore an export under another --topic-prefix, or start a new history under one."
            .formatted(kafka.name(Topic.EVENTS)));
  }

  static void requireNoneAmong(List<String> lost, Kafka kafka) {
    if (lost.contains(kafka.name(Topic.EVENTS))) {
      throw ofLog(kafka);
    }
    if (lost.contains(kafka.name(Topic.ACTORS))) {
      throw new LostHistoryProblem(
          "Topic %s was lost, and nothing else says who changed each grant. Restore an export under another --topic-prefix, or start again to go on without those names."
              .formatted(kafka.name(Topic.ACTORS)));
    }
  }
}
