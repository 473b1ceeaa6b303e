package dev.grantline.cli;

import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.fleet.Fleet;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.kafka.TopicSetup;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description =
        "Shows for each cluster whether it is in sync, when it was last heard, its lag and its unwritten changes.")
final class StatusCommand implements Runnable {
  @Mixin private ClusterFilter clusters;

  @Mixin private AnswerOptions answers;
  @Mixin private KafkaOptions kafka;
  @Mixin private ServerOptions server;

  @Override
  public void run() {
    Terms terms = new Terms(answers.now()).with("cluster", clusters.names());
    List<ClusterStatus> items =
        server.client().map(client -> client.status(terms)).orElseGet(this::fromKafka);
    answers
        .output()
        .print(
            () -> Map.of("items", items),
            Columns.STATUS.header(),
            () -> Columns.STATUS.rows(items, answers::show),
            "No cluster has been heard from.");
  }

  private List<ClusterStatus> fromKafka() {
    List<ClusterStatus> all;
    try (Lifetime lifetime = new Lifetime()) {
      all =
          lifetime
              .own(new Fleet(TopicSetup.existing(kafka.withHistory(lifetime))))
              .status(Clock.systemUTC());
    }
    Names.requireKnownClusters(clusters.names(), all.stream().map(ClusterStatus::cluster).toList());
    return all.stream()
        .filter(status -> clusters.names().isEmpty() || clusters.names().contains(status.cluster()))
        .toList();
  }
}
