package dev.grantline.cli.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.scan.internal.FleetRevocation;
import dev.grantline.scan.internal.RevokeStep;
import dev.grantline.scan.internal.UndoFile;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "revoke",
    footer = "  grantline revoke --from-namespace provider --undo-file undo.json",
    description =
        "Takes a namespace out of every grant, with your own kubeconfig. Exits with 1 if it still has a permission, or a cluster was not reached.")
public final class RevokeCommand implements Callable<Integer>, FleetRevocation.Operator {
  @Option(
      names = "--from-namespace",
      paramLabel = "NAMESPACE",
      description = "The namespace to cut off.")
  private @Nullable String namespace;

  @Option(
      names = "--undo-file",
      paramLabel = "FILE",
      description = "Saves what is removed, before the first change.")
  private @Nullable Path undoFile;

  @Option(
      names = "--undo",
      paramLabel = "FILE",
      description = "Puts back what such a file holds, in the contexts that it names.")
  private @Nullable Path undo;

  @Option(names = "--dry-run", description = "Shows what would change, and changes nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Does not ask.")
  private boolean yes;

  @Mixin private KubeconfigOptions kubeconfig;
  @Mixin private ApiFamilyOption apis;
  @Mixin private OutputOptions output;
  @Mixin private Invocation invocation;

  private boolean declined;

  @Override
  public Integer call() throws InterruptedException {
    FleetRevocation fleet = new FleetRevocation(this);
    if (undo != null && namespace == null && undoFile == null) {
      fleet.undo(UndoFile.read(undo, "--undo").only(kubeconfig.names()), kubeconfig.kubeconfig());
    } else if (undo != null || namespace == null) {
      throw new Problem("Give either --from-namespace, with or without --undo-file, or --undo.");
    } else if (!Names.isNamespace(namespace)) {
      throw new Problem("--from-namespace: " + Admission.notANamespace(namespace));
    } else {
      Optional<UndoFile> file =
          undoFile == null ? Optional.empty() : Optional.of(new UndoFile(undoFile, namespace));
      fleet.cutOff(kubeconfig.resolve(), namespace, apis.families(), file);
    }
    fleet.failures().forEach(failure -> note("grantline: " + failure));
    return declined || !fleet.failures().isEmpty() ? ExitStatus.FINDING : 0;
  }

  @Override
  public boolean agreesTo(List<RevokeStep> steps) {
    output.printItems(
        steps,
        List.of("cluster", "action", "object", "detail"),
        step -> List.of(step.cluster(), step.action(), step.object(), step.detail()),
        "Nothing to change.");
    if (dryRun || yes || steps.isEmpty()) {
      return !dryRun;
    }
    note(
        undo == null && undoFile == null
            ? "Without --undo-file, this cannot be undone. Go on? [y/N]"
            : "Go on? [y/N]");
    Scanner answer = new Scanner(invocation.in(), UTF_8);
    declined = !answer.hasNextLine() || !answer.nextLine().strip().matches("(?i)y(es)?");
    if (declined) {
      note("Nothing was changed. To go on without being asked, add --yes.");
    }
    return !declined;
  }

  @Override
  public void note(String text) {
    output.note(text);
  }
}
