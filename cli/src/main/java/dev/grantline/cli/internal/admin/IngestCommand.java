package dev.grantline.cli.internal.admin;

import dev.grantline.bridge.Ingest;
import dev.grantline.bridge.internal.FileIngest;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.cli.internal.options.GrantAnnotationOption;
import dev.grantline.cli.internal.options.SigningKeyOption;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Times;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    footer = "  grantline ingest --cluster plant --as-of 2d dump.yaml",
    description =
        "Publishes a `kubectl get -o yaml` dump, or manifests, as a snapshot of a cluster that is fed from files.")
public final class IngestCommand implements Callable<Integer> {
  @Mixin private Invocation invocation;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      required = true,
      description = "The cluster's name in the log.")
  private String cluster;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "When the dump was taken. Default: now.")
  private String asOf = "now";

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "For objects that name none.")
  private @Nullable String namespace;

  @Option(
      names = "--allow-missing",
      paramLabel = "KIND",
      split = ",",
      description = "Confirms that the cluster has no objects of a kind left. Repeatable.")
  private List<String> emptied = new ArrayList<>();

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description =
          "Files, directories, or - for standard input. Together they are the whole cluster.")
  private List<Path> paths;

  @Mixin private ApiFamilyOption apis;
  @Mixin private GrantAnnotationOption annotations;
  @Mixin private SigningKeyOption signing;
  @Mixin private LogWriteOptions log;

  @Override
  public Integer call() throws InterruptedException {
    Instant time = Times.instant(asOf, Instant.now(), ZoneId.systemDefault());
    var files =
        new FileIngest(
            paths,
            invocation.in(),
            namespace,
            annotations.normaliser(),
            apis.families(),
            signing.key());
    FileIngest.Result result =
        log.write(
            topics -> files.publish(topics, cluster, Rule.VERSION, time, emptied),
            written -> List.of(written.receipt().head()));
    Ingest.Receipt receipt = result.receipt();
    String summary =
        "%s as of %s: %d objects, %d logged as new, changed or gone"
            .formatted(cluster, receipt.head().getTime(), result.objects(), receipt.records());
    invocation.out().println(Names.inert(summary));
    result.skipped().forEach(family -> invocation.note(family.skipped()));
    return 0;
  }
}
