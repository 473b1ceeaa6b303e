package dev.grantline.cli.internal.audit;

import dev.grantline.bridge.actors.ActorWriter;
import dev.grantline.bridge.actors.AuditReader;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.NewTopicOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "actors",
    footer = "  grantline audit actors --cluster hub audit.log",
    description =
        "Records who changed grants, from an API server's audit logs. Reading a log twice does no harm.")
final class ActorsCommand implements Callable<Integer> {
  private record Receipt(String cluster, long events, int changes, int recorded, long otherLines) {}

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      required = true,
      description = "The cluster's name in the log.")
  private String cluster;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "Audit logs in JSON, or the API server's pod logs, plain or .gz, in any order; - for standard input.")
  private List<Path> files;

  @Mixin private Invocation invocation;
  @Mixin private ApiFamilyOption apis;
  @Mixin private OutputOptions output;
  @Mixin private KafkaOptions kafka;
  @Mixin private NewTopicOptions topicOptions;

  @Override
  public Integer call() throws InterruptedException {
    // Read them through first: a bad file must not leave half of the actors recorded.
    AuditReader reader = new AuditReader(Names.requireCluster(cluster), apis.families());
    files.forEach(file -> reader.readLog(file, invocation.in()));
    List<ActorRecord> records = reader.records();
    try (ResourceScope resources = new ResourceScope()) {
      Topics topics = topicOptions.ensure(kafka.orEmbedded(resources));
      warnIfUnknown(topics);
      int recorded = resources.own(new ActorWriter(topics)).writeNew(cluster, records);
      output.printItems(
          List.of(
              new Receipt(cluster, reader.events(), records.size(), recorded, reader.otherLines())),
          List.of("cluster", "events", "changes to grants", "newly recorded", "other lines"),
          item ->
              List.of(
                  item.cluster(),
                  item.events(),
                  item.changes(),
                  item.recorded(),
                  item.otherLines()),
          "");
    }
    reader.warnings().forEach(warning -> output.note("Warning: " + warning));
    reader.skipped().forEach(family -> output.note(family.skipped()));
    return 0;
  }

  private void warnIfUnknown(Topics topics) {
    try {
      if (Checkpoints.head(topics, cluster) == null) {
        output.note(
            "Warning: the log has no cluster \"%s\" yet. Check --cluster.".formatted(cluster));
      }
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }
}
