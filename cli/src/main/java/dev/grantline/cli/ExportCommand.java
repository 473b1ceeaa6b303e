package dev.grantline.cli;

import dev.grantline.audit.evidence.Export;
import dev.grantline.schemas.kafka.TopicSetup;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description =
        "Writes the log to an Avro container file, which every query, verify and restore can read.")
final class ExportCommand implements Runnable {
  @Parameters(
      paramLabel = "FILE",
      description = "An existing export is replaced only if the log carries on from it.")
  private Path file;

  @Mixin private ClusterFilter clusters;

  @Mixin private OutputOptions output;
  @Mixin private KafkaOptions kafka;

  @Override
  public void run() {
    try (Lifetime lifetime = new Lifetime()) {
      HeadItem.print(
          Export.write(
              TopicSetup.existing(kafka.withHistory(lifetime)),
              clusters.names(),
              file,
              Instant.now()),
          output);
    }
  }
}
