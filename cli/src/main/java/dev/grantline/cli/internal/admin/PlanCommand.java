package dev.grantline.cli.internal.admin;

import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.gate.internal.TemplateFiles;
import dev.grantline.gate.internal.TemplatePreview;
import dev.grantline.gate.internal.TemplateStep;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.scan.internal.TemplatePlan;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Plan;
import dev.grantline.sink.WriteMode;
import java.nio.file.Path;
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
    footer = "  grantline plan --write status",
    description =
        "Shows the writes that the sink would make now, or what applying a GrantTemplate would do. It makes none.")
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

    boolean isIn(String wanted) {
      return wanted.equals(kind.equals(Kind.NAMESPACE.toString()) ? name : namespace);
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

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description =
          "GrantTemplates to try on the live cluster, or - for standard input. Needs no Kafka. Repeatable.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--bind-role",
      paramLabel = "NAME",
      split = ",",
      description = "With -f, a ClusterRole that the sink may bind. Repeatable. Default: any.")
  private List<String> bindable = new ArrayList<>();

  @Mixin private Invocation invocation;
  @Mixin private OutputOptions output;
  @Mixin private KubeconfigOptions kubeconfig;
  @Mixin private KafkaOptions kafka;

  @Override
  public Integer call() throws InterruptedException {
    List<Cluster> clusters = kubeconfig.resolve();
    List<String> remarks = new ArrayList<>();
    List<Item> items = files.isEmpty() ? writes(clusters) : previews(clusters, remarks);
    var header = List.of("cluster", "action", "kind", "namespace", "name", "detail", "write");
    output.printItems(
        items.stream().filter(item -> namespace == null || item.isIn(namespace)).toList(),
        header,
        Item::row,
        "Nothing to write.");
    remarks.forEach(output::note);
    return 0;
  }

  private List<Item> writes(List<Cluster> clusters) throws InterruptedException {
    List<Item> items = new ArrayList<>();
    try (ResourceScope resources = new ResourceScope()) {
      Topics topics = kafka.existingTopics(resources);
      for (Cluster cluster : clusters) {
        plan(topics, cluster).steps().forEach(step -> items.add(Item.of(cluster.name(), step)));
      }
    }
    return items;
  }

  private List<Item> previews(List<Cluster> clusters, List<String> remarks)
      throws InterruptedException {
    List<ObjectState> templates = TemplateFiles.read(files, invocation.in());
    List<Item> items = new ArrayList<>();
    for (Cluster cluster : clusters) {
      for (TemplatePreview preview :
          TemplatePlan.of(
              cluster, templates, role -> bindable.isEmpty() || bindable.contains(role))) {
        for (TemplateStep step : preview.steps()) {
          items.add(
              Item.of(
                  cluster.name(),
                  new Plan.Step(
                      step.object(), step.action().toString(), step.detail(), WriteMode.ALL)));
        }
        remarks.add(
            "%s in %s: %s; accesses revoked: %d. Ready would be %s: %s"
                .formatted(
                    Names.describe(preview.template()),
                    cluster.name(),
                    preview.summary(),
                    preview.count(TemplateStep.Action.REVOKE),
                    preview.ready().getReason(),
                    preview.ready().getMessage()));
      }
    }
    return items;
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
