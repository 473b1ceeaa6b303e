package dev.grantline.cli.internal.gate;

import static java.util.stream.Collectors.toSet;

import dev.grantline.audit.question.Csv;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.gate.Options;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.JsonReport;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.TextReport;
import dev.grantline.gate.tree.Programs;
import dev.grantline.schemas.avro.Spelling;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that {@code gate} and {@code lint} share, and their report. */
final class CheckOptions {
  enum Format {
    TABLE,
    MARKDOWN,
    JSON,
    CSV
  }

  enum KeptSpelling {
    FLAT,
    NESTED
  }

  @Mixin private Invocation invocation;
  @Mixin private ApiFamilyOption apis;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "For objects that name none, if their source does not either.")
  private @Nullable String namespace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "table|markdown|json|csv",
      description = "The form of the report. Default: table.")
  private Format format = Format.TABLE;

  @Option(
      names = "--allow",
      paramLabel = "FINDING-ID",
      split = ",",
      description = "Lets an intended finding through. It stays in the report. Repeatable.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--block",
      paramLabel = "TYPE",
      split = ",",
      description = "Makes a type of finding block, such as NotCovered. Repeatable.")
  private List<String> blocking = new ArrayList<>();

  @Option(
      names = "--spelling",
      paramLabel = "flat|nested",
      description = "The spelling of references that the clusters keep.")
  private @Nullable KeptSpelling spelling;

  @Option(
      names = "--fetch",
      description = "Lets helm and kustomize fetch what the files name. For trusted changes only.")
  private boolean fetch;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "For each run of git, helm or kustomize. Default: 60s.")
  private Duration timeout = Duration.ofSeconds(60);

  Options options(List<String> clusters) {
    return new Options(
        namespace,
        new TreeSet<>(clusters),
        spelling == null ? null : Spelling.valueOf(spelling.name()),
        blocking.stream().map(FindingType::require).collect(toSet()),
        allowed.stream().map(String::strip).filter(id -> !id.isEmpty()).collect(toSet()),
        fetch,
        Programs.onPath(invocation.variable("PATH"), timeout),
        apis.families());
  }

  /** Prints a report, and returns the exit status that it calls for. */
  int print(Report report) {
    PrintWriter out = invocation.out();
    switch (format) {
      case TABLE -> out.print(TextReport.terminal(report));
      case MARKDOWN -> out.print(TextReport.markdown(report));
      case JSON -> JsonReport.write(report, out);
      case CSV -> Csv.write(out, report.table());
    }
    out.flush();
    return report.blocks() ? ExitStatus.FINDING : 0;
  }
}
