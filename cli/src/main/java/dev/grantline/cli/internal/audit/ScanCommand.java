package dev.grantline.cli.internal.audit;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.scan.internal.FleetScan;
import dev.grantline.scan.internal.ScanResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    footer = "  grantline scan --all-contexts -n catalog",
    description =
        "Lists clusters as they are now: which permissions are used, unused or missing, and what lint says of the grants. Needs only the right to list.")
public final class ScanCommand implements Callable<Integer> {
  private static final List<String> HEADER =
      List.of("cluster", "state", "from", "to", "grants", "references", "objects", "expires");

  private static final int OBJECTS_IN_TABLE = 3;

  private enum Failure {
    REFUSED,
    UNUSED,
    FINDINGS
  }

  @Mixin private KubeconfigOptions kubeconfig;
  @Mixin private ApiFamilyOption apis;
  @Mixin private QueryFilterOptions filters;

  @Option(
      names = "--fail-on",
      paramLabel = "refused|unused|findings",
      split = ",",
      description =
          "Exits with 1 if an item has this state, or if lint finds anything. Repeatable.")
  private List<Failure> failures = new ArrayList<>();

  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws InterruptedException {
    Terms terms = new Terms(Instant.now());
    filters.addTo(terms);
    ScanResult result = FleetScan.of(kubeconfig.resolve(), apis.families(), terms.filter());
    print(result);
    if (result.items().isEmpty() && !terms.filter().equals(Filter.NONE)) {
      output.note("Warning: nothing matches the filters. Check their spelling.");
    }
    if (!result.unread().isEmpty()) {
      return ExitStatus.COULD_NOT_RUN;
    }
    return failures.stream().anyMatch(failure -> shows(failure, result)) ? ExitStatus.FINDING : 0;
  }

  private static boolean shows(Failure failure, ScanResult result) {
    return switch (failure) {
      case REFUSED -> result.has(ScanResult.REFUSED);
      case UNUSED -> result.has(ScanResult.UNUSED);
      case FINDINGS -> !result.findings().isEmpty();
    };
  }

  private void print(ScanResult result) {
    output.print(
        result,
        HEADER,
        () -> Lists.transform(result.items(), this::row),
        result.unread().isEmpty()
            ? "No permission, and no refused reference."
            : "Nothing in what could be read.");
    for (ScanResult.GrantFinding finding : result.findings()) {
      output.remark("%s in %s: %s".formatted(finding.type(), finding.cluster(), finding.message()));
    }
    result.notes().forEach(output::note);
    for (ScanResult.Unread unread : result.unread()) {
      output.note(
          "grantline: could not list %s in %s. %s"
              .formatted(String.join(", ", unread.kinds()), unread.cluster(), unread.cause()));
    }
  }

  private List<String> row(ScanResult.Item item) {
    int listed = output.isTable() ? OBJECTS_IN_TABLE : Integer.MAX_VALUE;
    int more = item.objects().size() - listed;
    return List.of(
        item.cluster(),
        item.state(),
        item.from().toString(),
        item.to().toString(),
        String.join(",", item.grants()),
        String.valueOf(item.references()),
        item.objects().stream().limit(listed).map(End::name).collect(joining(","))
            + (more > 0 ? " and " + more + " more" : ""),
        Objects.toString(item.expires(), ""));
  }
}
