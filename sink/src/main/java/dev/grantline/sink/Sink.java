package dev.grantline.sink;

import dev.grantline.kube.Api;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.Threads;
import dev.grantline.kube.Watches;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.SinkReport;
import dev.grantline.schemas.kafka.Topics;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes desired state to one cluster. After any failure it starts over from new lists. */
public final class Sink implements ClusterLoop.Role {
  public static final int DEFAULT_MAX_IN_FLIGHT = 64;

  /** The kinds that are always watched, to be written to. */
  static final List<Kind> KINDS =
      List.of(Kind.RELEASE, Kind.TARGET, Kind.PROFILE, Kind.RELEASE_BINDING, Kind.REGISTRY_BINDING);

  private static final Duration TICK = Duration.ofMillis(100);

  /** With nothing to write, there is no timed wait to end. A record still ends this one at once. */
  private static final Duration IDLE_TICK = Duration.ofSeconds(2);

  private static final Duration SILENCE = Duration.ofSeconds(5);

  /**
   * What an operator chooses.
   *
   * @param maxInFlight the most writes that one cluster gets at a time
   * @param bindable the ClusterRoles that templates may bind. With none, no RoleBinding is touched
   */
  public record Settings(WriteMode mode, int maxInFlight, Set<String> bindable) {
    boolean allows(Aspect aspect, ObjectId object, Object desired) {
      if (!mode.allows(aspect)) {
        return false;
      }
      if (desired instanceof DesiredGenerated generated
          && generated.getSpec() instanceof RoleBindingSpec binding) {
        return bindable.contains(binding.getClusterRole());
      }
      return !Kind.ROLE_BINDING.is(object) || !bindable.isEmpty();
    }
  }

  private final Topics topics;
  private final String cluster;
  private final Settings settings;
  private final InstantSource clock;
  private final SinkMeters meters;

  public Sink(
      Topics topics,
      String cluster,
      Settings settings,
      InstantSource clock,
      MeterRegistry registry) {
    this.topics = topics;
    this.cluster = cluster;
    this.settings = settings;
    this.clock = clock;
    this.meters = new SinkMeters(cluster, registry);
  }

  /** What a sink cannot work without. */
  public static List<Rbac.Need> needs(WriteMode mode) {
    List<Rbac.Need> needs = new ArrayList<>(Rbac.Need.toWatch(KINDS));
    needs.add(new Rbac.Need("list", Kind.GROUP, Kind.REFERENCE_GRANT.plural()));
    if (mode != WriteMode.NONE) {
      for (Kind kind : KINDS) {
        String resource = kind.plural() + (kind.isBinding() ? "" : "/status");
        needs.add(new Rbac.Need("patch", Kind.GROUP, resource));
      }
    }
    if (mode == WriteMode.ALL) {
      needs.add(new Rbac.Need("create", Kind.GROUP, Kind.RELEASE_BINDING.plural()));
      needs.add(new Rbac.Need("delete", Kind.GROUP, Kind.RELEASE_BINDING.plural()));
    }
    return needs;
  }

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    Source source = api.source();
    Discovery discovery = Discovery.of(api);
    discovery.require(Kind.ESSENTIAL);
    FreshnessTracker freshness = new FreshnessTracker(System::nanoTime);
    ConsistentReads reads = new ConsistentReads(api, System::nanoTime);
    WriteThrottle throttle = new WriteThrottle(settings.maxInFlight(), System::nanoTime);
    Reconciler reconciler =
        new Reconciler(
            freshness,
            new ClusterWriter(api, discovery, new WriteConfirmation(reads), throttle),
            throttle,
            meters,
            clock,
            System::nanoTime,
            Threads.SHARED);
    WatchEventForwarder forwarder = new WatchEventForwarder(reconciler, reconciler::stop);
    try (Watches watches = forwarder.watch(api, KINDS);
        RevocationEvents events = new RevocationEvents(api, reconciler, freshness, clock);
        TemplateWatches templates = new TemplateWatches(cluster, api, reconciler);
        DesiredStateConsumer consumer =
            new DesiredStateConsumer(
                topics, cluster, source, freshness, listener(reconciler, events, templates))) {
      watches.release();
      long first = freshness.ticket();
      long began = System.nanoTime();
      while (true) {
        consumer.poll(reconciler.unwritten() == 0 && freshness.hasPassed(first) ? IDLE_TICK : TICK);
        forwarder.requireUnbroken();
        health.requireMandate();
        reconciler.tick();
        reads.sweep();
        meters.unwritten(reconciler.unwritten());
        consumer.reportIfDue(new SinkReport(reconciler.unwritten(), clock.instant()));
        if (freshness.hasPassed(first)
            || System.nanoTime() - began > SILENCE.multipliedBy(3).toNanos()) {
          report(freshness, health);
        }
      }
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    } finally {
      reconciler.stop();
    }
  }

  private void report(FreshnessTracker freshness, ClusterLoop.Health health) {
    if (!freshness.wasHeardWithin(SILENCE)) {
      health.notReady(
          "No heartbeat from the bridge. Check that it runs for this cluster, and that Kafka is up.");
    } else if (!freshness.isCurrent()) {
      health.notReady("Waiting for the topology to catch up with the log.");
    } else {
      health.ready(
          settings.mode() == WriteMode.NONE ? "in sync, and writing nothing" : "enforcing");
    }
  }

  private DesiredStateConsumer.Listener listener(
      Reconciler reconciler, RevocationEvents events, TemplateWatches templates) {
    meters.forgetDesired();
    return new DesiredStateConsumer.Listener() {
      @Override
      public void desire(Aspect aspect, ObjectId object, @Nullable Desired desired) {
        if (Kind.GRANT_TEMPLATE.is(object)) {
          meters.desired(object, desired);
        }
        Desired allowed =
            desired != null && settings.allows(aspect, object, desired.getBody()) ? desired : null;
        if (allowed != null) {
          Kind.of(object).filter(kind -> !KINDS.contains(kind)).ifPresent(templates::need);
        }
        reconciler.desire(aspect, object, allowed);
      }

      @Override
      public void revoked(Revocation revocation, Instant time) {
        if (settings.mode() != WriteMode.NONE) {
          events.add(revocation, time);
        }
      }
    };
  }
}
