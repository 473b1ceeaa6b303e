package dev.grantline.cli.internal.roles;

import com.google.common.collect.Maps;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.internal.TopicIds;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices by its id that a topic was deleted or made anew, and warns of it in output and metrics.
 */
final class TopicLossDetector implements AutoCloseable {
  static final String METER = "grantline.topic.lost.timestamp";

  private static final Logger logger = LoggerFactory.getLogger(TopicLossDetector.class);

  private final Admin admin;
  private final MeterRegistry meters;
  private final InstantSource clock;
  private final Map<String, String> knownIds = new HashMap<>();
  private final Map<String, Long> lostAt = new ConcurrentHashMap<>();

  TopicLossDetector(Kafka kafka, MeterRegistry meters, InstantSource clock) {
    this.admin = kafka.admin();
    this.meters = meters;
    this.clock = clock;
  }

  /** The ids that some topics have now. Throws a {@link KafkaException} if Kafka cannot say. */
  Map<String, String> idsOf(Collection<String> names) {
    return TopicIds.of(admin, names);
  }

  /** From now on, these topics must keep these ids. */
  void expect(Map<String, String> ids) {
    knownIds.putAll(ids);
    for (String name : ids.keySet()) {
      Gauge.builder(METER, () -> lostAt.getOrDefault(name, 0L))
          .baseUnit("seconds")
          .description("When a topic was last found deleted or made anew; 0 if never")
          .tag("topic", name)
          .register(meters);
    }
  }

  Map<String, String> expected() {
    return Map.copyOf(knownIds);
  }

  /** Those of some topics that lack their expected id. Throws if Kafka cannot say. */
  List<String> lostAmong(Collection<String> names) {
    Map<String, String> ids = idsOf(names);
    expect(Map.copyOf(Maps.filterKeys(ids, name -> !knownIds.containsKey(name))));
    return names.stream()
        .filter(name -> knownIds.containsKey(name) && !knownIds.get(name).equals(ids.get(name)))
        .sorted()
        .toList();
  }

  /**
   * Warns of a loss. Each of the topics is then expected to keep the next id that it is seen with.
   */
  void report(List<String> lost) {
    for (String name : lost) {
      logger.warn("Topic {} was lost: it was deleted, or deleted and made anew.", name);
      knownIds.remove(name);
    }
    stillLost(lost);
  }

  /** Keeps the alert firing while some topics cannot be repaired. */
  void stillLost(List<String> lost) {
    lost.forEach(name -> lostAt.put(name, clock.instant().getEpochSecond()));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
