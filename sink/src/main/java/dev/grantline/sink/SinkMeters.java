package dev.grantline.sink;

import com.google.common.util.concurrent.RateLimiter;
import dev.grantline.rules.Conditions;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metrics of one cluster's sink, and its warnings about writes that fail. */
final class SinkMeters {
  private static final Logger logger = LoggerFactory.getLogger(SinkMeters.class);

  private final String cluster;
  private final Counter writes;
  private final Counter failures;
  private final Counter unconfirmed;
  private final Counter disagreements;
  private final Timer latency;
  private final AtomicLong unwritten = new AtomicLong();
  private final Set<ObjectId> heldTemplates = ConcurrentHashMap.newKeySet();
  private final RateLimiter complaints = RateLimiter.create(0.1);

  SinkMeters(String cluster, MeterRegistry registry) {
    this.cluster = cluster;
    Tags tags = Tags.of("cluster", cluster);
    BiFunction<String, String, Counter> counter =
        (name, help) -> Counter.builder(name).description(help).tags(tags).register(registry);
    writes = counter.apply("grantline.sink.writes", "Writes that the API server accepted");
    failures =
        counter.apply("grantline.sink.failures", "Writes that failed and will be tried again");
    unconfirmed =
        counter.apply(
            "grantline.sink.unconfirmed",
            "Writes held back because a consistent read contradicted the log");
    disagreements =
        counter.apply("grantline.sink.disagreements", "Changes by another writer that were undone");
    latency =
        Timer.builder("grantline.enforcement")
            .description("From observing a change to writing its effect")
            .tags(tags)
            .serviceLevelObjectives(
                Stream.of(25, 50, 100, 250, 1000, 2500, 10_000, 60_000)
                    .map(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);
    Gauge.builder("grantline.sink.unwritten", unwritten::get)
        .description("Differences that are not yet written")
        .tags(tags)
        .register(registry);
    Gauge.builder("grantline.held.templates", heldTemplates::size)
        .description("GrantTemplates with an edit that is being held back")
        .tags(tags)
        .register(registry);
  }

  void desired(ObjectId template, @Nullable Desired status) {
    boolean held =
        status != null
            && status.getBody() instanceof DesiredStatus body
            && body.getConditions().stream()
                .anyMatch(each -> each.getType().equals(Conditions.HELD) && each.getStatus());
    if (held) {
      heldTemplates.add(template);
    } else {
      heldTemplates.remove(template);
    }
  }

  /** A sink that starts over reads all desired state again. */
  void forgetDesired() {
    heldTemplates.clear();
  }

  void written(boolean repair, Duration sinceObserved) {
    writes.increment();
    if (repair) {
      disagreements.increment();
    } else {
      latency.record(sinceObserved);
    }
  }

  void failed(ApiWrite write, RuntimeException failure) {
    if (failure instanceof WriteConfirmation.Contradicted) {
      unconfirmed.increment();
      return;
    }
    failures.increment();
    if (complaints.tryAcquire()) {
      logger.warn(
          "sink of {}: cannot write {}. {}",
          cluster,
          Names.describe(write.id()),
          failure instanceof Problem ? failure.getMessage() : failure);
    }
  }

  void unwritten(int count) {
    unwritten.set(count);
  }
}
