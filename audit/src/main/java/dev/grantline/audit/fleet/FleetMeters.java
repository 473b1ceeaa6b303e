package dev.grantline.audit.fleet;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.kafka.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exports each cluster's status as metrics. It reads only Kafka, so a live process can report a
 * dead bridge. Only committed records are counted, so an aborted transaction raises no alert.
 */
public final class FleetMeters implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(FleetMeters.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Fleet fleet;
  private final MeterRegistry registry;
  private final InstantSource clock;
  private final Instant started;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("fleet").build());
  private final Map<String, ClusterGauges> exported = new HashMap<>();
  private final Map<List<String>, AtomicLong> lastRevocations = new HashMap<>();
  private volatile boolean current;
  private boolean readBacklog;

  public FleetMeters(Topics topics, MeterRegistry registry, InstantSource clock) {
    this.fleet = new Fleet(topics);
    this.registry = registry;
    this.clock = clock;
    this.started = clock.instant();
    var unused =
        timer.scheduleWithFixedDelay(this::update, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Why the meters may be out of date, if they may. */
  public Optional<String> trouble() {
    return current ? Optional.empty() : Optional.of("metrics: Kafka has not answered");
  }

  private void update() {
    try {
      fleet.refresh(this::revoked);
      readBacklog = true;
      current = true;
    } catch (RuntimeException e) {
      current = false;
      logger.debug("Could not read the fleet's standing", e);
    }
    for (ClusterStatus status : fleet.statuses(Map.of(), clock.instant())) {
      if (status.state().equals("Retired")) {
        Optional.ofNullable(exported.remove(status.cluster())).ifPresent(ClusterGauges::remove);
        forgetRevocations(status.cluster());
      } else {
        exported.computeIfAbsent(status.cluster(), name -> new ClusterGauges(status)).status =
            status;
      }
    }
  }

  private void revoked(String cluster, Revocation revocation, Instant time) {
    String inUse = String.valueOf(!revocation.getAffected().isEmpty());
    if (readBacklog || !time.isBefore(started)) {
      counter(cluster, inUse).increment();
    }
    lastRevocations
        .computeIfAbsent(
            List.of(cluster, inUse),
            key -> {
              AtomicLong seconds = new AtomicLong();
              Gauge.builder("grantline.last.revocation.timestamp", seconds::get)
                  .baseUnit("seconds")
                  .description("When a permission was last taken away")
                  .tags("cluster", cluster, "in_use", inUse)
                  .register(registry);
              return seconds;
            })
        .set(time.getEpochSecond());
  }

  private void forgetRevocations(String cluster) {
    lastRevocations.keySet().removeIf(key -> key.get(0).equals(cluster));
    Stream.of("grantline.revocations", "grantline.last.revocation.timestamp")
        .flatMap(name -> registry.find(name).tag("cluster", cluster).meters().stream())
        .forEach(registry::remove);
  }

  private Counter counter(String cluster, String inUse) {
    return Counter.builder("grantline.revocations")
        .description("Changes that took a permission away")
        .tags("cluster", cluster, "in_use", inUse)
        .register(registry);
  }

  /** One cluster's gauges. */
  private final class ClusterGauges {
    private final List<Gauge> gauges;
    private volatile ClusterStatus status;

    ClusterGauges(ClusterStatus first) {
      status = first;
      // At zero from the start, or rate() would miss the first revocation.
      Stream.of("true", "false").forEach(inUse -> counter(first.cluster(), inUse));
      gauges =
          Stream.of(
                  Gauge.builder("grantline.refused.references", () -> status.refusedReferences())
                      .description("Cross-namespace references that no grant covers"),
                  Gauge.builder("grantline.unreadable.objects", () -> status.unreadable().total())
                      .description("Objects that could not be understood, and so permit nothing"),
                  Gauge.builder("grantline.lag.records", () -> status.lag())
                      .description("Log records that the topology has yet to apply"),
                  Gauge.builder(
                          "grantline.file.fed", () -> status.state().equals("FileFed") ? 1 : 0)
                      .description(
                          "Whether the cluster is fed from dumps, and so has no heartbeat"),
                  Gauge.builder("grantline.last.heard", this::silence)
                      .baseUnit("seconds")
                      .description("Time since the log last matched the cluster"))
              .map(gauge -> gauge.tag("cluster", first.cluster()).register(registry))
              .toList();
    }

    private double silence() {
      return Duration.between(requireNonNullElse(status.lastHeard(), started), clock.instant())
              .toMillis()
          / 1000.0;
    }

    void remove() {
      gauges.forEach(registry::remove);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    if (Uninterruptibles.awaitTerminationUninterruptibly(timer, PERIOD)) {
      fleet.close();
    }
  }
}
