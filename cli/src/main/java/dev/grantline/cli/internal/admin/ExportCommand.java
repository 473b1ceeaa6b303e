package dev.grantline.cli.internal.admin;

import dev.grantline.audit.evidence.Export;
import dev.grantline.cli.internal.options.ClusterFilterOption;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    footer = "  grantline audit export grantline.avro",
    description =
        "Writes the log to an Avro container file, which every query, verify and restore can read.")
public final class ExportCommand implements Runnable {
  @Parameters(
      paramLabel = "FILE",
      description = "An existing export is replaced only if the log carries on from it.")
  private Path file;

  @Mixin private ClusterFilterOption clusters;

  @Mixin private OutputOptions output;
  @Mixin private KafkaOptions kafka;

  @Override
  public void run() {
    var heads = kafka.read(topics -> Export.write(topics, clusters.names(), file, Instant.now()));
    HeadTable.print(heads, output);
  }
}
