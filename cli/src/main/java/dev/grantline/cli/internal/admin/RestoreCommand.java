package dev.grantline.cli.internal.admin;

import dev.grantline.audit.evidence.Verifier;
import dev.grantline.bridge.Restore;
import dev.grantline.cli.internal.options.VerifySinceOption;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.avro.Head;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    footer = "  grantline restore --kafka kafka:9092 grantline.avro",
    description =
        "Fills empty topics from exports. No old alert is sent again, and no old state is written to a cluster.")
public final class RestoreCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Exports, one per site.")
  private List<Path> files;

  @Mixin private VerifySinceOption verifySince;
  @Mixin private OutputOptions output;
  @Mixin private LogWriteOptions log;

  @Override
  public Integer call() throws InterruptedException {
    // Check them first: a truncated or altered file must not leave half a log behind.
    Verifier.requireSound(files, verifySince.time());
    Collection<Head> heads = ExportFile.heads(files).values();
    HeadTable.print(
        log.write(topics -> Restore.run(topics.get(), files, heads), restored -> restored), output);
    return 0;
  }
}
