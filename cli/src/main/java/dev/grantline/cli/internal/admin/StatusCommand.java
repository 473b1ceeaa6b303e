package dev.grantline.cli.internal.admin;

import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.fleet.Fleet;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.ApiClientOptions;
import dev.grantline.cli.internal.options.ClusterFilterOption;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import dev.grantline.schemas.Names;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    footer = "  grantline status --kafka kafka:9092",
    description =
        "Shows for each cluster whether it is in sync, when it was last heard, its lag and its unwritten changes.")
public final class StatusCommand implements Runnable {
  @Mixin private ClusterFilterOption clusters;

  @Mixin private AnswerOutputOptions answers;
  @Mixin private KafkaOptions kafka;
  @Mixin private ApiClientOptions server;

  @Override
  public void run() {
    Terms terms = new Terms(answers.now()).with("cluster", clusters.names());
    List<ClusterStatus> items =
        server.client().map(client -> client.status(terms)).orElseGet(this::fromKafka);
    Supplier<List<List<String>>> rows = () -> Columns.STATUS.rows(items, answers::show);
    String ifEmpty = "No cluster has been heard from.";
    answers.output().print(Map.of("items", items), Columns.STATUS.header(), rows, ifEmpty);
  }

  private List<ClusterStatus> fromKafka() {
    List<ClusterStatus> all;
    try (ResourceScope resources = new ResourceScope()) {
      all = resources.own(new Fleet(kafka.existingTopics(resources))).status(Clock.systemUTC());
    }
    Names.requireKnownClusters(clusters.names(), all.stream().map(ClusterStatus::cluster).toList());
    return all.stream()
        .filter(status -> clusters.names().isEmpty() || clusters.names().contains(status.cluster()))
        .toList();
  }
}
