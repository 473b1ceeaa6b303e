package dev.grantline.cli.internal.roles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.api.internal.AuditWebhookEndpoint;
import dev.grantline.audit.api.internal.HttpServer;
import dev.grantline.audit.api.internal.ReloadingCertificate;
import dev.grantline.audit.fleet.FleetMeters;
import dev.grantline.audit.mirror.Mirror;
import dev.grantline.audit.mirror.SchemaRegistry;
import dev.grantline.bridge.Bridge;
import dev.grantline.bridge.actors.ActorWriter;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.ClusterLoop.Role;
import dev.grantline.kube.Elected;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.WhereSolarIsServed;
import dev.grantline.notify.internal.Notifier;
import dev.grantline.notify.internal.NotifierSettings;
import dev.grantline.notify.internal.Receiver;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import dev.grantline.sink.Sink;
import dev.grantline.sink.internal.GrantExpirer;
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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops the roles of one process, and collects their metrics and readiness. */
public final class RoleRunner {
  private static final Logger logger = LoggerFactory.getLogger(RoleRunner.class);

  /** How this replica competes for Leases. Their namespace is null for the default. */
  record Election(@Nullable String namespace, String identity) {}

  private final Clock clock = Clock.systemUTC();
  private final ResourceScope resources;
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<Supplier<Optional<String>>> probes = new CopyOnWriteArrayList<>();
  private Optional<Election> election = Optional.empty();
  private ResourceScope roles;
  private volatile Optional<String> idleBecause = Optional.of("starting");

  public RoleRunner(ResourceScope resources) {
    this.resources = resources;
    this.roles = resources;
  }

  MeterRegistry meters() {
    return meters;
  }

  /** Starts the HTTP server, and returns its URL. */
  @CanIgnoreReturnValue
  public String listen(
      HttpServerOptions http, Optional<AuditApi> api, Optional<AuditWebhookEndpoint> webhook) {
    new JvmMemoryMetrics().bindTo(meters);
    new UptimeMetrics().bindTo(meters);
    ReloadingCertificate tls = http.certificate(resources);
    var server = new HttpServer(http.address(), tls, api, webhook, meters::scrape, this::troubles);
    return resources.own(server).url();
  }

  /** Applies to the bridges and sinks that are started afterwards. */
  void useElection(Optional<Election> how) {
    election = how;
  }

  public void startTopology(Topics topics, DataDir directory, String instance) {
    TopologyRole role = roles.own(new TopologyRole(topics, directory.topology(), instance, meters));
    roles.failOn(role.failed());
    probes.add(role::trouble);
  }

  public void startBridges(
      Topics topics,
      List<Cluster> clusters,
      Set<ApiFamily> families,
      Normaliser normaliser,
      @Nullable SigningKey key) {
    Function<String, Role> bridge =
        name -> new Bridge(topics, name, normaliser, Rule.VERSION, clock, meters, families, key);
    startPerCluster(
        "bridge",
        clusters,
        cluster -> elected(bridge.apply(cluster.name()), "bridge", topics, cluster));
  }

  /** Starts none unless SolAr is among the families. */
  public void startSinks(
      Topics topics, List<Cluster> clusters, Set<ApiFamily> families, Sink.Settings settings) {
    if (families.contains(ApiFamily.SOLAR)) {
      startPerCluster(
          "sink",
          clusters,
          cluster -> {
            Role sink =
                elected(
                    new Sink(topics, cluster.name(), settings, clock, meters),
                    "sink",
                    topics,
                    cluster);
            return families.size() > 1 ? new WhereSolarIsServed(sink) : sink;
          });
    }
  }

  /** Its deletions are guarded, so replicas need no Lease. */
  void startExpiry(Topics topics, List<Cluster> clusters, Set<ApiFamily> families) {
    startPerCluster(
        "expiry",
        clusters,
        cluster -> {
          Role expiry = new GrantExpirer(topics, cluster.name(), clock, meters);
          return families.size() > 1 ? new WhereSolarIsServed(expiry) : expiry;
        });
  }

  void startNotifier(Topics topics, Receiver receiver, NotifierSettings settings) {
    probes.add(roles.own(new Notifier(topics, receiver, settings, meters, clock))::trouble);
  }

  /** Exports how the whole fleet stands, whichever processes serve it. */
  void startFleetMeters(Topics topics) {
    probes.add(roles.own(new FleetMeters(topics, meters, clock))::trouble);
  }

  /** Has no probe: a registry that is down must not take a process out of service. */
  void startMirror(Topics topics, SchemaRegistry registry) {
    roles.own(new Mirror(topics, registry, meters));
  }

  /** Call once every role has been started. From then on, readiness is up to their probes. */
  public void markStarted() {
    idleBecause = Optional.empty();
  }

  /** Starts roles that can be stopped while the process goes on. */
  void startRoles(Runnable starting) {
    roles = resources.child();
    starting.run();
    markStarted();
  }

  /** Closes what {@link #startRoles} started. The readiness probe then answers with the reason. */
  void stopRoles(String why) {
    idleBecause = Optional.of(why);
    roles.close();
    probes.clear();
    // A gauge would go on reading the closed role. Counters are taken up by the next one.
    meters.getMeters().stream()
        .filter(meter -> meter instanceof Gauge && meter.getId().getName().startsWith("grantline."))
        .filter(gauge -> !gauge.getId().getName().equals(TopicLossDetector.METER))
        .forEach(meters::remove);
  }

  /** Waits for a role to fail for good, and is empty if none does in time. */
  Optional<Problem> awaitFailure(Duration timeout) {
    return roles.awaitFailure(timeout);
  }

  /** Lets the API answer from some topics. */
  void openApi(AuditApi api, Topics topics, DataDir directory) {
    api.open(topics, directory.cache());
    roles.<AutoCloseable>own(api::pause);
  }

  /** Lets the webhook write to some topics. */
  void openWebhook(AuditWebhookEndpoint webhook, Topics topics) {
    webhook.writeTo(roles.own(new ActorWriter(topics))::write);
    roles.<AutoCloseable>own(webhook::pause);
  }

  /** Gives each cluster a loop. The process fails only when all of them have halted. */
  private void startPerCluster(
      String role, List<Cluster> clusters, Function<Cluster, Role> create) {
    AtomicInteger running = new AtomicInteger(clusters.size());
    CompletableFuture<Problem> allHalted = new CompletableFuture<>();
    roles.failOn(allHalted);
    List<ClusterLoop> loops = new CopyOnWriteArrayList<>();
    // All loops are told to stop before any is waited for, so that they stop at the same time.
    roles.<AutoCloseable>own(
        () -> {
          loops.forEach(ClusterLoop::stop);
          loops.forEach(ClusterLoop::close);
        });
    for (Cluster cluster : clusters) {
      ClusterLoop loop = new ClusterLoop(role, cluster, create.apply(cluster));
      loops.add(loop);
      probes.add(loop::trouble);
      Gauge.builder("grantline.ready", () -> loop.trouble().isEmpty() ? 1 : 0)
          .description("Whether a role is doing its work for a cluster")
          .tags("role", role, "cluster", cluster.name())
          .register(meters);
      Consumer<Problem> onHalt =
          halt -> {
            if (running.decrementAndGet() == 0) {
              allHalted.complete(halt);
            } else {
              logger.error("{} of {} has halted: {}", role, cluster.name(), halt.getMessage());
            }
          };
      var unused = loop.halted().thenAccept(onHalt);
    }
  }

  /** The Lease is named after the log too, so that two installations never wait for each other. */
  private Role elected(Role work, String role, Topics topics, Cluster cluster) {
    if (election.isEmpty()) {
      return work;
    }
    byte[] log = Keys.of(topics.id(Topic.EVENTS), cluster.name()).getBytes(UTF_8);
    String lease = "grantline-" + role + "-" + Hashes.hex(Hashes.of(log)).substring(0, 10);
    String namespace =
        requireNonNullElse(election.get().namespace(), cluster.kubeconfig().ownNamespace());
    return new Elected(work, namespace, lease, election.get().identity());
  }

  /** Why the process is not in sync and enforcing. Empty if it is. */
  public List<String> troubles() {
    return idleBecause
        .map(List::of)
        .orElseGet(() -> probes.stream().flatMap(probe -> probe.get().stream()).toList());
  }
}
