package dev.grantline.cli.internal.admin;

import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.sink.OwnConditions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "uninstall",
    footer = "  grantline uninstall --dry-run",
    description =
        "Removes the conditions that only Grantline writes, and nothing else. Stop the sinks first.")
public final class UninstallCommand implements Callable<Integer> {
  private record Item(
      String cluster, String kind, String namespace, String name, String condition) {
    static final Comparator<Item> ORDER =
        Comparator.comparing(Item::cluster)
            .thenComparing(Item::kind)
            .thenComparing(Item::namespace)
            .thenComparing(Item::name);

    static Item of(Cluster cluster, OwnConditions.Found found) {
      ObjectId id = found.object();
      return new Item(cluster.name(), id.getKind(), id.getNamespace(), id.getName(), found.type());
    }

    List<String> row() {
      return List.of(cluster, kind, namespace, name, condition);
    }
  }

  @Option(names = "--dry-run", description = "Lists the conditions, and removes none.")
  private boolean dryRun;

  @Mixin private OutputOptions output;
  @Mixin private KubeconfigOptions kubeconfig;

  @Override
  public Integer call() throws InterruptedException {
    Set<Item> items = new ConcurrentSkipListSet<>(Item.ORDER);
    List<String> failures = new ArrayList<>();
    for (Cluster cluster : kubeconfig.resolve()) {
      try {
        clean(cluster, found -> items.add(Item.of(cluster, found)));
      } catch (Problem e) {
        failures.add("Cluster %s: %s".formatted(cluster.name(), e.getMessage()));
      }
    }
    if (failures.isEmpty() || !items.isEmpty()) {
      List<String> header = List.of("cluster", "kind", "namespace", "name", "condition");
      output.printItems(items, header, Item::row, "Nothing to remove.");
    }
    if (!items.isEmpty()) {
      output.note(
          (dryRun ? "Conditions that would be removed: " : "Conditions removed: ") + items.size());
    }
    if (!failures.isEmpty()) {
      throw new Problem(String.join(" ", failures));
    }
    return 0;
  }

  private void clean(Cluster cluster, Consumer<OwnConditions.Found> report)
      throws InterruptedException {
    try (Api api = cluster.connect()) {
      OwnConditions conditions = new OwnConditions(api);
      List<OwnConditions.Found> found = conditions.find();
      if (dryRun) {
        found.forEach(report);
      } else {
        conditions.remove(found, report);
      }
    }
  }
}
