package dev.grantline.cli.internal.admin;

import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Plan;
import dev.grantline.sink.WriteMode;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Shows the writes that the sink would make now, and makes none.")
public final class PlanCommand implements Callable<Integer> {
  private record Item(
      String cluster,
      String action,
      String kind,
      String namespace,
      String name,
      String detail,
      String write) {
    static Item of(String cluster, Plan.Step step) {
      ObjectId id = step.object();
      String action = step.action();
      String write = step.needs().name().toLowerCase(Locale.ROOT);
      return new Item(
          cluster, action, id.getKind(), id.getNamespace(), id.getName(), step.detail(), write);
    }

    List<String> row() {
      return List.of(cluster, action, kind, namespace, name, detail, write);
    }
  }

  @Option(
      names = "--write",
      paramLabel = "status|all",
      description =
          "Only the writes of this mode. Default: all, each marked with the mode that makes it.")
  private WriteMode mode = WriteMode.ALL;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "Only writes in this namespace.")
  private @Nullable String namespace;

  @Mixin private OutputOptions output;
  @Mixin private KubeconfigOptions kubeconfig;
  @Mixin private KafkaOptions kafka;

  @Override
  public Integer call() throws InterruptedException {
    List<Cluster> clusters = kubeconfig.resolve();
    List<Item> items = new ArrayList<>();
    try (ResourceScope resources = new ResourceScope()) {
      Topics topics = kafka.existingTopics(resources);
      for (Cluster cluster : clusters) {
        plan(topics, cluster).steps().stream()
            .filter(step -> namespace == null || namespace.equals(step.object().getNamespace()))
            .forEach(step -> items.add(Item.of(cluster.name(), step)));
      }
    }
    var header = List.of("cluster", "action", "kind", "namespace", "name", "detail", "write");
    output.printItems(items, header, Item::row, "Nothing to write.");
    return 0;
  }

  private Plan plan(Topics topics, Cluster cluster) throws InterruptedException {
    try (Api api = cluster.connect()) {
      // A trial sets GRANTLINE_WRITE=none, and wants to see what a sink would write without it.
      WriteMode planned = mode == WriteMode.NONE ? WriteMode.ALL : mode;
      Plan plan = Plan.of(topics, cluster.name(), api, planned, Clock.systemUTC());
      if (!plan.current()) {
        output.note(
            "Warning: no bridge and topology are at work on %s, so this plan may be out of date. A sink would wait for them."
                .formatted(cluster.name()));
      }
      return plan;
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }
}
