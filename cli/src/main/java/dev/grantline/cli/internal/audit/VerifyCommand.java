package dev.grantline.cli.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.evidence.Verification;
import dev.grantline.audit.evidence.Verifier;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description =
        "Checks each cluster's chain, replays the log, and compares the result with the trail. Exits with 1 on a finding.")
final class VerifyCommand implements Callable<Integer> {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Judges only records from this time on, to get past a known hole.")
  private @Nullable String since;

  @Option(
      names = "--head",
      paramLabel = "HASH",
      split = ",",
      description =
          "A head that verify printed earlier, and that must still be in the chain. Repeatable.")
  private List<String> heads = new ArrayList<>();

  @Mixin private AnswerOutputOptions answers;
  @Mixin private LogSourceOptions logSource;

  @Override
  public Integer call() {
    Verifier.Scope scope =
        new Verifier.Scope(
            logSource.clusters(), requireNonNullElse(answers.parse(since), Instant.MIN), heads);
    Verification result =
        logSource.exports().isEmpty()
            ? logSource.kafka().read(topics -> Verifier.ofKafka(topics, scope))
            : Verifier.ofExports(logSource.exports(), scope);
    List<String> header = List.of("cluster", "sequence", "trail records", "head", "result");
    answers.output().print(result, header, () -> rows(result), "No cluster.");
    result.notes().forEach(answers.output()::note);
    return result.passed() ? 0 : ExitStatus.FINDING;
  }

  private static List<List<String>> rows(Verification result) {
    List<List<String>> rows = new ArrayList<>();
    for (Verification.Item item : result.items()) {
      String sequence = String.valueOf(item.sequence());
      String trailRecords = String.valueOf(item.trailRecords());
      for (String finding : item.findings().isEmpty() ? List.of("ok") : item.findings()) {
        rows.add(List.of(item.cluster(), sequence, trailRecords, item.head(), finding));
      }
    }
    result.findings().forEach(finding -> rows.add(List.of("", "", "", "", finding)));
    return rows;
  }
}
