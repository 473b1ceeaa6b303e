package dev.grantline.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grantline.bridge.Ingest;
import dev.grantline.bridge.Listing;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.Times;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description =
        "Publishes a `kubectl get -o yaml` dump, or manifests, as a snapshot of a cluster that is fed from files.")
final class IngestCommand implements Callable<Integer> {
  /** Two machines' clocks may differ by this much. */
  private static final Duration SKEW = Duration.ofMinutes(1);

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

  @Mixin private AnnotationOption annotations;
  @Mixin private LogFilling log;

  @Override
  public Integer call() throws InterruptedException {
    Instant time = Times.instant(asOf, Instant.now(), ZoneId.systemDefault());
    if (time.isAfter(Instant.now().plus(SKEW))) {
      throw new Problem(
          "--as-of %s is in the future, and no later dump could follow it. Give the time that the dump was taken."
              .formatted(time));
    }
    Names.requireCluster(cluster);
    Set<Kind> confirmed = emptied.stream().map(Kind::require).collect(toSet());
    try (Listing objects = new Listing()) {
      Dump.read(paths, invocation.in(), namespace, annotations.normaliser(), objects::add);
      publish(objects, time, confirmed);
    }
    return 0;
  }

  private void publish(Listing objects, Instant time, Set<Kind> confirmed)
      throws InterruptedException {
    int count = objects.size();
    if (count == 0 && confirmed.isEmpty()) {
      throw new Problem(
          "There is no object of %s in %s. Check the dump."
              .formatted(Kind.GROUP, paths.stream().map(Path::toString).collect(joining(", "))));
    }
    Ingest.Receipt receipt =
        log.write(
            topics -> {
              // Closed at once, since a topology may run next and needs the memory.
              try (objects) {
                return Ingest.publish(topics, cluster, Rule.VERSION, objects, time, confirmed);
              }
            },
            written -> List.of(written.head()));
    invocation
        .out()
        .printf(
            "%s as of %s: %d objects, %d logged as new, changed or gone%n",
            Names.inert(cluster), receipt.head().getTime(), count, receipt.records());
  }
}
