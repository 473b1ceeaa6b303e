package dev.grantline.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.model.State;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.migrate.Migration;
import dev.grantline.gate.migrate.Repair;
import dev.grantline.gate.report.Report;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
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
    description =
        "Rewrites flat references as nested ones. With --live, prints the patches that restore what an upgrade dropped.")
final class MigrateCommand implements Callable<Integer> {
  @Mixin private Invocation invocation;

  @Option(names = "--dry-run", description = "Prints the changes as a diff, and writes nothing.")
  private boolean dryRun;

  @Parameters(paramLabel = "PATH", arity = "0..*", description = "Files and directories.")
  private List<Path> paths = new ArrayList<>();

  @Mixin private LiveOptions live;

  @Override
  public Integer call() {
    if (live.isWanted() != paths.isEmpty()) {
      throw new Problem(
          "Give either paths, to rewrite files, or --live, to print patches for clusters.");
    }
    return live.isWanted() ? live.read(this::printRepairs) : rewrite();
  }

  private int rewrite() {
    Migration migration = new Migration(paths);
    int references = 0;
    for (Migration.Rewrite rewrite : migration.rewrites()) {
      references += rewrite.references();
      if (dryRun) {
        rewrite
            .diff()
            .forEach(
                line ->
                    print(
                        Splitter.on('\t')
                            .splitToStream(line)
                            .map(Names::inert)
                            .collect(joining("\t"))));
      } else {
        rewrite.save();
        print(Names.inert(rewrite.name()) + ": " + Report.count(rewrite.references(), "reference"));
      }
    }
    migration.left().forEach(left -> note("Left as it is: " + left));
    note(
        "%s %s in %s."
            .formatted(
                dryRun ? "Would rewrite" : "Rewrote",
                Report.count(references, "reference"),
                Report.count(migration.rewrites().size(), "file")));
    return migration.left().isEmpty() ? 0 : Grantline.FINDING;
  }

  private int printRepairs(Sql sql) {
    Names.requireKnownClusters(
        live.clusters(), ClusterLog.all(sql).stream().map(ClusterLog::name).toList());
    Inventory inventory = live.inventory(sql);
    if (inventory.clusters().isEmpty()) {
      throw new Problem("The log has no cluster. Check --kafka or --from.");
    }
    inventory
        .doubts()
        .forEach(
            (cluster, doubt) ->
                note(
                    "Warning: the inventory of cluster %s is stale: %s".formatted(cluster, doubt)));
    inventory.clusters().forEach((cluster, objects) -> printRepairs(sql, cluster, objects));
    return 0;
  }

  private void printRepairs(Sql sql, String cluster, List<ObjectState> objects) {
    List<Repair> repairs =
        objects.stream()
            .filter(object -> !object.getTerminating() && Rule.of(object.getId()).isPresent())
            .flatMap(
                object ->
                    Repair.of(
                        cluster, State.versions(sql, cluster, object.getId(), Repair.Version::new))
                        .stream())
            .toList();
    repairs.forEach(repair -> print(repair.command()));
    long certain = repairs.stream().filter(Repair::certain).count();
    note("%s: %s to restore.".formatted(cluster, Report.count((int) certain, "reference")));
    if (certain < repairs.size()) {
      note(
          "%s: %d more turned local in an edit, which may have been meant. Their patches are comments."
              .formatted(cluster, repairs.size() - certain));
    }
    long flat =
        objects.stream()
            .flatMap(object -> object.getReferences().stream())
            .filter(reference -> reference.getSpelling() == Spelling.FLAT)
            .count();
    if (flat > 0) {
      note("%s: %d still flat. Run this again after the upgrade.".formatted(cluster, flat));
    }
  }

  private void print(String line) {
    invocation.out().println(line);
  }

  private void note(String text) {
    invocation.err().println(Names.inert(text));
  }
}
