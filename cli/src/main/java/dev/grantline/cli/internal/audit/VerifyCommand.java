package dev.grantline.cli.internal.audit;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.audit.evidence.Verification;
import dev.grantline.audit.evidence.Verifier;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import dev.grantline.schemas.Problem;
import dev.grantline.signing.internal.VerifyingKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    footer = "  grantline audit verify --from grantline.avro --key hub=hub.pub",
    description =
        "Checks each cluster's chain and signatures, replays the log, and compares the result with the trail. Exits with 1 on a finding.")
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

  @Option(
      names = "--key",
      paramLabel = "CLUSTER=FILE",
      description =
          "A public key in PEM that the cluster must be signed by. Repeatable, also for one cluster's old and new keys.")
  private List<String> keys = new ArrayList<>();

  @Mixin private AnswerOutputOptions answers;
  @Mixin private LogSourceOptions logSource;

  @Override
  public Integer call() {
    Verifier.Scope scope =
        new Verifier.Scope(
            logSource.clusters(),
            requireNonNullElse(answers.parse(since), logSource.verifySince()),
            heads);
    SetMultimap<String, VerifyingKey> trusted = trustedKeys();
    Verification result =
        logSource.exports().isEmpty()
            ? logSource.kafka().read(topics -> Verifier.ofKafka(topics, scope, trusted))
            : Verifier.ofExports(logSource.exports(), scope, trusted);
    List<String> header =
        List.of("cluster", "sequence", "trail records", "head", "result", "signed");
    answers.output().print(result, header, () -> rows(result), "No cluster.");
    result.notes().forEach(answers.output()::note);
    return result.passed() ? 0 : ExitStatus.FINDING;
  }

  private SetMultimap<String, VerifyingKey> trustedKeys() {
    SetMultimap<String, VerifyingKey> trusted = HashMultimap.create();
    for (String given : keys) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(given);
      if (parts.size() < 2 || parts.contains("")) {
        throw new Problem("--key takes a cluster and a file, as in hub=hub.pub.");
      }
      trusted.put(parts.get(0), VerifyingKey.read(Path.of(parts.get(1))));
    }
    return trusted;
  }

  private String describe(Verification.@Nullable Signed signed) {
    return signed == null
        ? ""
        : "records %d to %d, actors: %d, as of %s"
            .formatted(signed.from(), signed.to(), signed.actors(), answers.show(signed.time()));
  }

  private List<List<String>> rows(Verification result) {
    List<List<String>> rows = new ArrayList<>();
    for (Verification.Item item : result.items()) {
      String sequence = String.valueOf(item.sequence());
      String trailRecords = String.valueOf(item.trailRecords());
      for (String finding : item.findings().isEmpty() ? List.of("ok") : item.findings()) {
        rows.add(
            List.of(
                item.cluster(),
                sequence,
                trailRecords,
                item.head(),
                finding,
                describe(item.signed())));
      }
    }
    result.findings().forEach(finding -> rows.add(List.of("", "", "", "", finding, "")));
    return rows;
  }
}
