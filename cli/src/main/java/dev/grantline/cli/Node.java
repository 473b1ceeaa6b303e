package dev.grantline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.fleet.FleetMeters;
import dev.grantline.audit.mirror.Mirror;
import dev.grantline.audit.mirror.SchemaRegistry;
import dev.grantline.bridge.Bridge;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Elected;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Sink;
import dev.grantline.topology.TopologyRole;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The roles that one process plays, and whether they are ready. */
final class Node {
  private static final Logger log = LoggerFactory.getLogger(Node.class);

  /**
   * How this replica contends with others.
   *
   * @param namespace of the Leases; null for the default
   */
  record Election(@Nullable String namespace, String identity) {}

  private final Lifetime lifetime;
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<Supplier<Optional<String>>> probes = new CopyOnWriteArrayList<>();
  private Optional<Election> election = Optional.empty();
  private Lifetime roles;
  private volatile Optional<String> idleBecause = Optional.of("starting");

  Node(Lifetime lifetime) {
    this.lifetime = lifetime;
    this.roles = lifetime;
  }

  MeterRegistry meters() {
    return meters;
  }

  /** Applies to the bridges and sinks that are added afterwards. */
  void contend(Optional<Election> how) {
    election = how;
  }

  /** Returns the server's URL. */
  @CanIgnoreReturnValue
  String listen(
      @Nullable String address,
      @Nullable Tls tls,
      Optional<AuditApi> api,
      Optional<AuditWebhook> webhook) {
    new JvmMemoryMetrics().bindTo(meters);
    new UptimeMetrics().bindTo(meters);
    return lifetime.own(new HttpServer(address, tls, api, webhook, meters, this::troubles)).url();
  }

  void topology(Topics topics, DataDir directory, String instance) {
    TopologyRole role = roles.own(new TopologyRole(topics, directory.topology(), instance, meters));
    roles.endsOn(role.failed());
    probes.add(role::trouble);
  }

  void bridges(Topics topics, List<Cluster> clusters, Normaliser normaliser) {
    start(
        "bridge",
        topics,
        clusters,
        cluster ->
            new Bridge(
                topics, cluster.name(), normaliser, Rule.VERSION, Clock.systemUTC(), meters));
  }

  void sinks(Topics topics, List<Cluster> clusters, Sink.Settings settings) {
    start(
        "sink",
        topics,
        clusters,
        cluster -> new Sink(topics, cluster.name(), settings, Clock.systemUTC(), meters));
  }

  /** Exports how the whole fleet stands, whichever processes serve it. */
  void fleetMeters(Topics topics) {
    probes.add(roles.own(new FleetMeters(topics, meters, Clock.systemUTC()))::trouble);
  }

  /** Has no probe: a registry that is down must not take a process out of service. */
  void mirror(Topics topics, SchemaRegistry registry) {
    roles.own(new Mirror(topics, registry, meters));
  }

  /** Call when every role is added. */
  void started() {
    idleBecause = Optional.empty();
  }

  /** Adds roles that can be stopped while the process goes on. */
  void startRoles(Runnable adding) {
    roles = lifetime.part();
    adding.run();
    started();
  }

  /** Closes what {@link #startRoles} added, and gives the probes a reason. */
  void stopRoles(String why) {
    idleBecause = Optional.of(why);
    roles.close();
    probes.clear();
    // A gauge would go on reading the closed role. Counters are taken up by the next one.
    meters.getMeters().stream()
        .filter(meter -> meter instanceof Gauge && meter.getId().getName().startsWith("grantline."))
        .filter(gauge -> !gauge.getId().getName().equals(TopicWatch.METER))
        .forEach(meters::remove);
  }

  /** Waits so long for a role to give up. */
  Optional<Problem> awaitFailure(Duration patience) {
    return roles.awaitFailure(patience);
  }

  /** Lets the API answer from some topics. */
  void serve(AuditApi api, Topics topics, DataDir directory) {
    api.open(topics, directory.cache());
    roles.<AutoCloseable>own(api::pause);
  }

  /** Lets the webhook write to some topics. */
  void receive(AuditWebhook webhook, Topics topics) {
    roles.own(webhook).writeTo(topics);
  }

  private void start(
      String role,
      Topics topics,
      List<Cluster> clusters,
      Function<Cluster, ClusterLoop.Role> create) {
    AtomicInteger running = new AtomicInteger(clusters.size());
    CompletableFuture<Problem> allHalted = new CompletableFuture<>();
    roles.endsOn(allHalted);
    List<ClusterLoop> loops = new CopyOnWriteArrayList<>();
    // All are told first, so that shutting down takes as long as the slowest and not as their sum.
    roles.<AutoCloseable>own(
        () -> {
          loops.forEach(ClusterLoop::stop);
          loops.forEach(ClusterLoop::close);
        });
    for (Cluster cluster : clusters) {
      ClusterLoop loop =
          new ClusterLoop(role, cluster, elected(create.apply(cluster), role, topics, cluster));
      loops.add(loop);
      probes.add(loop::trouble);
      Gauge.builder("grantline.ready", () -> loop.trouble().isEmpty() ? 1 : 0)
          .description("Whether a role is doing its work for a cluster")
          .tags("role", role, "cluster", cluster.name())
          .register(meters);
      var unused =
          loop.halted()
              .thenAccept(
                  halt -> {
                    if (running.decrementAndGet() == 0) {
                      allHalted.complete(halt);
                    } else {
                      log.error("{} of {} has halted: {}", role, cluster.name(), halt.getMessage());
                    }
                  });
    }
  }

  /** The Lease is named after the log too, so that two installations never wait for each other. */
  private ClusterLoop.Role elected(
      ClusterLoop.Role work, String role, Topics topics, Cluster cluster) {
    String suffix =
        Hashes.hex(Hashes.of(Keys.of(topics.id(Topic.EVENTS), cluster.name()).getBytes(UTF_8)))
            .substring(0, 10);
    return election
        .<ClusterLoop.Role>map(
            how ->
                new Elected(
                    work,
                    requireNonNullElse(how.namespace(), cluster.kubeconfig().ownNamespace()),
                    "grantline-" + role + "-" + suffix,
                    how.identity()))
        .orElse(work);
  }

  /** Why the process is not in sync and enforcing. Empty if it is. */
  List<String> troubles() {
    return idleBecause
        .map(List::of)
        .orElseGet(() -> probes.stream().flatMap(probe -> probe.get().stream()).toList());
  }
}
