package dev.grantline.cli.internal.roles;

import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.api.internal.AuditWebhookEndpoint;
import dev.grantline.audit.mirror.SchemaRegistry;
import dev.grantline.bridge.Bridge;
import dev.grantline.bridge.actors.AuditReader;
import dev.grantline.bridge.actors.ClusterTokens;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.ApiFamilyOption;
import dev.grantline.cli.internal.options.GrantAnnotationOption;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.cli.internal.options.NewTopicOptions;
import dev.grantline.cli.internal.options.SigningKeyOption;
import dev.grantline.cli.internal.roles.RoleSupervisor.WatchedTopics;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.internal.ClusterAccessCheck;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import dev.grantline.sink.Sink;
import dev.grantline.sink.WriteMode;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that keep running: each role alone, and all of them together. */
public final class RoleCommands {
  private RoleCommands() {}

  /** The topics that a command's roles depend on, and how to start them, which may be repeated. */
  record Startup(WatchedTopics watched, BiConsumer<RoleRunner, Topics> start) {}

  /** What every role does: check, listen, find the topics, start, and wait. */
  abstract static class RoleCommand implements Runnable {
    @Mixin KafkaOptions kafka;
    @Mixin ApiFamilyOption apis;
    @Mixin private NewTopicOptions topicOptions;

    @Mixin private HttpServerOptions http;

    /** Checks what can be checked without Kafka, and returns how to start. */
    abstract Startup prepare(ResourceScope resources);

    Optional<AuditApi> api() {
      return Optional.empty();
    }

    Kafka connect(ResourceScope resources) {
      return kafka.running().orElseThrow(kafka::noBroker);
    }

    Optional<AuditWebhookEndpoint> webhook() {
      return Optional.empty();
    }

    @Override
    public final void run() {
      try (ResourceScope resources = new ResourceScope()) {
        Optional<AuditWebhookEndpoint> webhook = webhook();
        Startup startup = prepare(resources);
        RoleRunner runner = new RoleRunner(resources);
        Optional<AuditApi> api = api().map(resources::own);
        runner.listen(http, api, webhook);
        Consumer<Topics> start =
            topics -> {
              webhook.ifPresent(hook -> runner.openWebhook(hook, topics));
              api.ifPresent(served -> runner.openApi(served, topics, kafka.dataDir()));
              startup.start().accept(runner, topics);
            };
        new RoleSupervisor(resources, connect(resources), runner, startup.watched(), start)
            .run(topicOptions);
      }
    }
  }

  /** A role that API servers can send their Kubernetes audit events to. */
  abstract static class RoleWithWebhook extends RoleCommand {
    @Option(
        names = "--audit-tokens",
        paramLabel = "FILE|DIR",
        description =
            "Takes audit events at /webhooks/audit/CLUSTER from whoever has the cluster's token: CLUSTER=TOKEN lines, or a file per cluster.")
    private @Nullable Path tokens;

    @Override
    Optional<AuditWebhookEndpoint> webhook() {
      return Optional.ofNullable(tokens)
          .map(ClusterTokens::new)
          .map(known -> new AuditWebhookEndpoint(known::vouchFor, this::parse));
    }

    private AuditWebhookEndpoint.Batch parse(String cluster, InputStream body) {
      AuditReader reader = new AuditReader(cluster, apis.families());
      reader.readBatch(body);
      return new AuditWebhookEndpoint.Batch(reader.records(), reader.warnings());
    }
  }

  @Command(
      name = "run",
      footer = "  grantline run --write none",
      description =
          "Runs the bridge, topology, sink and API in one process. Without --kafka, it starts the embedded broker.")
  public static final class Run extends RoleWithWebhook {
    @Mixin private KubeconfigOptions kubeconfig;
    @Mixin private SchemaRegistryOptions mirror;
    @Mixin private SinkOptions sink;
    @Mixin private GrantAnnotationOption annotations;
    @Mixin private SigningKeyOption signing;
    @Mixin private LeaderElectionOptions elections;
    @Mixin private ApiAuthOptions auth;

    @Override
    Optional<AuditApi> api() {
      return Optional.of(auth.api(kubeconfig, apis.families()));
    }

    @Override
    Startup prepare(ResourceScope resources) {
      List<Cluster> clusters = kubeconfig.resolve();
      Sink.Settings settings = sink.settings();
      Optional<SchemaRegistry> registry = mirror.registry();
      SigningKey key = signing.key();
      WriteMode mode = apis.isWritten() ? settings.mode() : WriteMode.NONE;
      List<Rbac.Need> needs = new ArrayList<>(Bridge.needs(apis.families()));
      needs.addAll(apis.isWritten() ? Sink.needs(mode) : List.of());
      needs.addAll(sink.expiryNeeds());
      ClusterAccessCheck.requireAny(clusters, needs);
      String instance = kafka.dataDir().claim(resources);
      return new Startup(
          WatchedTopics.ofTopology(kafka.dataDir(), registry.isPresent()),
          (runner, topics) -> {
            runner.startFleetMeters(topics);
            runner.useElection(elections.election(mode, () -> instance));
            runner.startBridges(topics, clusters, apis.families(), annotations.normaliser(), key);
            runner.startTopology(topics, kafka.dataDir(), instance);
            runner.startSinks(topics, clusters, apis.families(), settings);
            sink.startExpiry(runner, topics, clusters, apis.families());
            registry.ifPresent(to -> runner.startMirror(topics, to));
          });
    }

    @Override
    Kafka connect(ResourceScope resources) {
      return kafka.orEmbedded(resources);
    }
  }

  @Command(
      name = "bridge",
      footer = "  grantline bridge --kafka kafka:9092 --cluster edge-7",
      description = "Publishes every change in some clusters to the log.")
  public static final class BridgeOnly extends RoleWithWebhook {
    @Mixin private KubeconfigOptions kubeconfig;
    @Mixin private GrantAnnotationOption annotations;
    @Mixin private SigningKeyOption signing;
    @Mixin private LeaderElectionOptions elections;

    @Option(
        names = "--write",
        paramLabel = "none|status|all",
        description = "With none, it holds no Lease, and so only reads the cluster.")
    private WriteMode mode = WriteMode.STATUS;

    @Override
    Startup prepare(ResourceScope resources) {
      List<Cluster> clusters = kubeconfig.resolve();
      SigningKey key = signing.key();
      ClusterAccessCheck.requireAny(clusters, Bridge.needs(apis.families()));
      var election =
          elections.election(
              apis.isWritten() ? mode : WriteMode.NONE,
              () -> kafka.dataDir().identity("bridge", resources));
      return new Startup(
          WatchedTopics.of(Topic.EVENTS, Topic.ACTORS, Topic.CHECKPOINTS, Topic.DESIRED),
          (runner, topics) -> {
            runner.useElection(election);
            runner.startBridges(topics, clusters, apis.families(), annotations.normaliser(), key);
          });
    }
  }

  @Command(
      name = "topology",
      footer = "  grantline topology --kafka kafka:9092",
      description = "Turns the log into desired state, the trail and alerts.")
  public static final class TopologyOnly extends RoleCommand {
    @Mixin private SchemaRegistryOptions mirror;

    @Override
    Startup prepare(ResourceScope resources) {
      Optional<SchemaRegistry> registry = mirror.registry();
      String instance = kafka.dataDir().claim(resources);
      return new Startup(
          WatchedTopics.ofTopology(kafka.dataDir(), registry.isPresent()),
          (runner, topics) -> {
            runner.startFleetMeters(topics);
            runner.startTopology(topics, kafka.dataDir(), instance);
            registry.ifPresent(to -> runner.startMirror(topics, to));
          });
    }
  }

  @Command(
      name = "sink",
      footer = "  grantline sink --kafka kafka:9092 --cluster edge-7 --write status",
      description = "Writes desired state to some clusters.")
  public static final class SinkOnly extends RoleCommand {
    @Mixin private KubeconfigOptions kubeconfig;
    @Mixin private SinkOptions sink;
    @Mixin private LeaderElectionOptions elections;

    @Override
    Startup prepare(ResourceScope resources) {
      List<Cluster> clusters = kubeconfig.resolve();
      Sink.Settings settings = sink.settings();
      if (!apis.isWritten()) {
        throw new Problem(
            "Nothing of Gateway API is written, so it needs no sink. Leave the sink out, or add --api solar.");
      }
      List<Rbac.Need> needs = new ArrayList<>(Sink.needs(settings.mode()));
      needs.addAll(sink.expiryNeeds());
      ClusterAccessCheck.requireAny(clusters, needs);
      var election =
          elections.election(settings.mode(), () -> kafka.dataDir().identity("sink", resources));
      return new Startup(
          WatchedTopics.of(Topic.EVENTS, Topic.CHECKPOINTS, Topic.DESIRED),
          (runner, topics) -> {
            runner.useElection(election);
            runner.startSinks(topics, clusters, apis.families(), settings);
            sink.startExpiry(runner, topics, clusters, apis.families());
          });
    }
  }

  @Command(
      name = "serve",
      footer = "  grantline serve --kafka kafka:9092",
      description =
          "Serves the API, the page and the fleet's metrics from Kafka. Clusters only sign callers in.")
  public static final class Serve extends RoleWithWebhook {
    @Mixin private ApiAuthOptions auth;
    @Mixin private KubeconfigOptions kubeconfig;

    @Override
    Optional<AuditApi> api() {
      return Optional.of(auth.api(kubeconfig, apis.families()));
    }

    @Override
    Startup prepare(ResourceScope resources) {
      return new Startup(WatchedTopics.of(Topic.values()), RoleRunner::startFleetMeters);
    }
  }
}
