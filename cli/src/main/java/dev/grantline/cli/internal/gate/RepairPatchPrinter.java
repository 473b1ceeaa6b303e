package dev.grantline.cli.internal.gate;

import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.model.State;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.migrate.Repair;
import dev.grantline.gate.report.Report;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;

/**
 * Finds in the log the references that an upgrade of SolAr made local, and prints their patches.
 */
record RepairPatchPrinter(Sql sql, Invocation invocation) {
  /** Returns the exit status. */
  int print(LiveInventoryOptions live) {
    Names.requireKnownClusters(
        live.clusters(), ClusterLog.all(sql).stream().map(ClusterLog::name).toList());
    Inventory inventory = live.inventory(sql, ApiFamily.DEFAULT);
    if (inventory.clusters().isEmpty()) {
      throw new Problem("The log has no cluster. Check --kafka or --from.");
    }
    for (var doubt : inventory.doubts().entrySet()) {
      invocation.note(
          "Warning: the inventory of cluster %s is stale: %s"
              .formatted(doubt.getKey(), doubt.getValue()));
    }
    inventory.clusters().forEach(this::printCluster);
    return 0;
  }

  private void printCluster(String cluster, List<ObjectState> objects) {
    List<Repair> repairs =
        objects.stream()
            .filter(object -> !object.getTerminating() && Rule.of(object.getId()).isPresent())
            .map(object -> State.versions(sql, cluster, object.getId(), Repair.Version::new))
            .flatMap(versions -> Repair.of(cluster, versions).stream())
            .toList();
    repairs.forEach(repair -> invocation.out().println(repair.command()));
    int certain = (int) repairs.stream().filter(Repair::certain).count();
    invocation.note("%s: %s to restore.".formatted(cluster, Report.count(certain, "reference")));
    if (certain < repairs.size()) {
      invocation.note(
          "%s: %d more turned local in an edit, which may have been meant. Their patches are comments."
              .formatted(cluster, repairs.size() - certain));
    }
    long flat =
        objects.stream()
            .flatMap(object -> object.getReferences().stream())
            .filter(reference -> reference.getSpelling() == Spelling.FLAT)
            .count();
    if (flat > 0) {
      invocation.note(
          "%s: %d still flat. Run this again after the upgrade.".formatted(cluster, flat));
    }
  }
}
