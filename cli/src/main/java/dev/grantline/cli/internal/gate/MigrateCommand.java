package dev.grantline.cli.internal.gate;

import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.gate.migrate.internal.ManifestRewriter;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "migrate",
    footer = "  grantline migrate --dry-run manifests",
    description =
        "Rewrites flat references as nested ones. With --live, prints the patches that restore what an upgrade dropped.")
public final class MigrateCommand implements Callable<Integer> {
  @Mixin private Invocation invocation;

  @Option(names = "--dry-run", description = "Prints the changes as a diff, and writes nothing.")
  private boolean dryRun;

  @Parameters(paramLabel = "PATH", arity = "0..*", description = "Files and directories.")
  private List<Path> paths = new ArrayList<>();

  @Mixin private LiveInventoryOptions live;

  @Override
  public Integer call() {
    if (live.isWanted() != paths.isEmpty()) {
      throw new Problem(
          "Give either paths, to rewrite files, or --live, to print patches for clusters.");
    }
    if (live.isWanted()) {
      return live.query(sql -> new RepairPatchPrinter(sql, invocation).print(live));
    }
    boolean complete = ManifestRewriter.run(paths, dryRun, invocation.out(), invocation::note);
    return complete ? 0 : ExitStatus.FINDING;
  }
}
