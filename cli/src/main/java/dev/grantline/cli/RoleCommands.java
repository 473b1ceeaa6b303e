package dev.grantline.cli;

import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.mirror.SchemaRegistry;
import dev.grantline.bridge.Bridge;
import dev.grantline.cli.Supervisor.Needs;
import dev.grantline.kube.Cluster;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Sink;
import dev.grantline.sink.WriteMode;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that keep running: each role alone, and all of them together. */
final class RoleCommands {
  private RoleCommands() {}

  /** The topics that a command's roles depend on, and how to start them, which may be repeated. */
  record Plan(Needs needs, BiConsumer<Node, Topics> start) {}

  /** What every role does: check, listen, find the topics, start, and wait. */
  abstract static class RoleCommand implements Runnable {
    @Mixin KafkaOptions kafka;
    @Mixin private TopicOptions topicOptions;

    @Option(
        names = "--http",
        paramLabel = "HOST:PORT",
        description =
            "Where to serve /healthz, /readyz, /metrics and any API. Default: 127.0.0.1:9464.")
    private @Nullable String http;

    @Mixin private TlsOptions tls;

    /** Checks what can be checked without Kafka, and returns how to start. */
    abstract Plan prepare(Lifetime lifetime);

    Optional<AuditApi> api() {
      return Optional.empty();
    }

    Kafka connect(Lifetime lifetime) {
      return kafka.running().orElseThrow(kafka::noBroker);
    }

    Optional<AuditWebhook> webhook() {
      return Optional.empty();
    }

    @Override
    public final void run() {
      try (Lifetime lifetime = new Lifetime()) {
        Optional<AuditWebhook> webhook = webhook();
        Plan plan = prepare(lifetime);
        Node node = new Node(lifetime);
        Optional<AuditApi> api = api().map(lifetime::own);
        node.listen(http, tls.tls(lifetime), api, webhook);
        Consumer<Topics> start =
            topics -> {
              webhook.ifPresent(hook -> node.receive(hook, topics));
              api.ifPresent(served -> node.serve(served, topics, kafka.dataDir()));
              plan.start().accept(node, topics);
            };
        new Supervisor(lifetime, connect(lifetime), node, plan.needs(), start).run(topicOptions);
      }
    }
  }

  /** A role that API servers can send their audit events to. */
  abstract static class AuditedRole extends RoleCommand {
    @Mixin private WebhookOption option;

    @Override
    Optional<AuditWebhook> webhook() {
      return option.webhook();
    }
  }

  @Command(
      name = "run",
      description =
          "Runs the bridge, topology, sink and API in one process. Without --kafka, it starts the embedded broker.")
  static final class Run extends AuditedRole {
    @Mixin private ClusterOptions clusterOptions;
    @Mixin private RegistryOptions registryOptions;
    @Mixin private SinkOptions sink;
    @Mixin private AnnotationOption annotations;
    @Mixin private ElectionOptions elections;
    @Mixin private AuthOptions auth;

    @Override
    Optional<AuditApi> api() {
      return Optional.of(auth.api(clusterOptions));
    }

    @Override
    Plan prepare(Lifetime lifetime) {
      List<Cluster> clusters = clusterOptions.resolve();
      Sink.Settings settings = sink.settings();
      Optional<SchemaRegistry> registry = registryOptions.registry();
      Preflight.requireAny(
          clusters,
          Stream.concat(Bridge.NEEDS.stream(), Sink.needs(settings.mode()).stream()).toList());
      String instance = kafka.dataDir().claim(lifetime);
      return new Plan(
          Needs.ofTopology(kafka.dataDir(), registry.isPresent()),
          (node, topics) -> {
            node.fleetMeters(topics);
            node.contend(elections.election(settings.mode(), () -> instance));
            node.bridges(topics, clusters, annotations.normaliser());
            node.topology(topics, kafka.dataDir(), instance);
            node.sinks(topics, clusters, settings);
            registry.ifPresent(to -> node.mirror(topics, to));
          });
    }

    @Override
    Kafka connect(Lifetime lifetime) {
      return kafka.orEmbedded(lifetime);
    }
  }

  @Command(name = "bridge", description = "Publishes every change in some clusters to the log.")
  static final class BridgeOnly extends AuditedRole {
    @Mixin private ClusterOptions clusterOptions;
    @Mixin private AnnotationOption annotations;
    @Mixin private ElectionOptions elections;

    @Option(
        names = "--write",
        paramLabel = "none|status|all",
        description = "With none, it holds no Lease, and so only reads the cluster.")
    private WriteMode mode = WriteMode.STATUS;

    @Override
    Plan prepare(Lifetime lifetime) {
      List<Cluster> clusters = clusterOptions.resolve();
      Preflight.requireAny(clusters, Bridge.NEEDS);
      var election = elections.election(mode, () -> kafka.dataDir().identity("bridge", lifetime));
      return new Plan(
          Needs.of(Topic.EVENTS, Topic.ACTORS, Topic.CHECKPOINTS, Topic.DESIRED),
          (node, topics) -> {
            node.contend(election);
            node.bridges(topics, clusters, annotations.normaliser());
          });
    }
  }

  @Command(
      name = "topology",
      description = "Turns the log into desired state, the trail and alerts.")
  static final class TopologyOnly extends RoleCommand {
    @Mixin private RegistryOptions registryOptions;

    @Override
    Plan prepare(Lifetime lifetime) {
      Optional<SchemaRegistry> registry = registryOptions.registry();
      String instance = kafka.dataDir().claim(lifetime);
      return new Plan(
          Needs.ofTopology(kafka.dataDir(), registry.isPresent()),
          (node, topics) -> {
            node.fleetMeters(topics);
            node.topology(topics, kafka.dataDir(), instance);
            registry.ifPresent(to -> node.mirror(topics, to));
          });
    }
  }

  @Command(name = "sink", description = "Writes desired state to some clusters.")
  static final class SinkOnly extends RoleCommand {
    @Mixin private ClusterOptions clusterOptions;
    @Mixin private SinkOptions sink;
    @Mixin private ElectionOptions elections;

    @Override
    Plan prepare(Lifetime lifetime) {
      List<Cluster> clusters = clusterOptions.resolve();
      Sink.Settings settings = sink.settings();
      Preflight.requireAny(clusters, Sink.needs(settings.mode()));
      var election =
          elections.election(settings.mode(), () -> kafka.dataDir().identity("sink", lifetime));
      return new Plan(
          Needs.of(Topic.EVENTS, Topic.CHECKPOINTS, Topic.DESIRED),
          (node, topics) -> {
            node.contend(election);
            node.sinks(topics, clusters, settings);
          });
    }
  }

  @Command(
      name = "serve",
      description =
          "Serves the API, the page and the fleet's metrics from Kafka. Clusters only sign callers in.")
  static final class Serve extends AuditedRole {
    @Mixin private AuthOptions auth;
    @Mixin private ClusterOptions clusterOptions;

    @Override
    Optional<AuditApi> api() {
      return Optional.of(auth.api(clusterOptions));
    }

    @Override
    Plan prepare(Lifetime lifetime) {
      return new Plan(Needs.of(Topic.values()), Node::fleetMeters);
    }
  }
}
