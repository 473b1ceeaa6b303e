package dev.grantline.cli.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.internal.review.AccessReview;
import dev.grantline.audit.internal.review.ReviewFolder;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.options.SigningKeyOption;
import dev.grantline.schemas.Times;
import dev.grantline.signing.internal.SigningKey;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    footer = "  grantline audit report -n catalog --since 90d review",
    description =
        "Writes the access review of one namespace as HTML, CSV and JSON, with their hashes.")
final class ReportCommand implements Runnable {
  @Parameters(paramLabel = "FOLDER", description = "A new or empty folder.")
  private Path folder;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      required = true,
      description = "The namespace to review.")
  private String namespace;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      required = true,
      description = "From this time on: " + TimeRangeOptions.FORMS)
  private String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Up to, and not including, this time. Default: now, or where an export ends.")
  private @Nullable String until;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "For times that name none. The review is in UTC. Default: this machine's.")
  private ZoneId zone = ZoneId.systemDefault();

  @Mixin private SigningKeyOption signing;
  @Mixin private LogSourceOptions logSource;
  @Mixin private Invocation invocation;

  @Override
  public void run() {
    SigningKey key = signing.key();
    Instant now = invocation.startTime().get();
    Instant start = Times.instant(since, now, zone);
    Instant end = Times.instant(requireNonNullElse(until, "now"), now, zone);
    boolean toEndOfExport = until == null && !logSource.exports().isEmpty();
    AccessReview review =
        logSource.query(
            () -> end,
            sql ->
                AccessReview.of(
                    sql,
                    logSource.clusters(),
                    namespace,
                    start,
                    toEndOfExport ? AccessReview.endOfLog(sql) : end,
                    now));
    ReviewFolder.write(review, key, folder);
    invocation.out().println(folder.resolve("report.html"));
    if (!review.gaps().isEmpty()) {
      invocation.note("Warning: the log has gaps in this period. The review lists them.");
    }
  }
}
