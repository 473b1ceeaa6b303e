package dev.grantline.cli;

import dev.grantline.bridge.actors.ActorWriter;
import dev.grantline.bridge.actors.AuditReader;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "actors",
    description =
        "Records who changed grants, from an API server's audit logs. Reading a log twice does no harm.")
final class ActorsCommand implements Callable<Integer> {
  private record Receipt(String cluster, long events, int changes, int recorded) {}

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      required = true,
      description = "The cluster's name in the log.")
  private String cluster;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Audit logs in JSON, plain or .gz, in any order; - for standard input.")
  private List<Path> files;

  @Mixin private Invocation invocation;
  @Mixin private OutputOptions output;
  @Mixin private KafkaOptions kafka;
  @Mixin private TopicOptions topicOptions;

  @Override
  public Integer call() throws InterruptedException {
    // Read them through first: a bad file must not leave half of the story behind.
    AuditReader reader = new AuditReader(Names.requireCluster(cluster));
    files.forEach(file -> reader.readLog(file, invocation.in()));
    List<ActorRecord> records = reader.records();
    try (Lifetime lifetime = new Lifetime()) {
      Topics topics = topicOptions.ensure(kafka.orEmbedded(lifetime));
      warnIfUnknown(topics);
      int recorded = lifetime.own(new ActorWriter(topics)).writeNew(cluster, records);
      print(new Receipt(cluster, reader.events(), records.size(), recorded));
    }
    reader.warnings().forEach(warning -> output.note("Warning: " + warning));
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

  private void print(Receipt receipt) {
    output.print(
        () -> Map.of("items", List.of(receipt)),
        List.of("cluster", "events", "changes to grants", "newly recorded"),
        () ->
            List.of(
                List.of(
                    receipt.cluster(),
                    String.valueOf(receipt.events()),
                    String.valueOf(receipt.changes()),
                    String.valueOf(receipt.recorded()))),
        "");
  }
}
