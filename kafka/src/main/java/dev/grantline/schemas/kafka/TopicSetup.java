package dev.grantline.schemas.kafka;

import static dev.grantline.schemas.kafka.internal.AdminFutures.await;
import static dev.grantline.schemas.kafka.internal.AdminFutures.awaitExisting;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** Creates the topics that are missing, and rejects settings that would lose history. */
public final class TopicSetup {
  public static final int DEFAULT_PARTITIONS = 6;
  public static final int DEFAULT_REPLICATION_FACTOR = 3;

  private static final Duration PROPAGATION = Duration.ofMillis(100);

  private static final List<Topic> ALL = List.of(Topic.values());

  /** What commands read, and so all that they need the right to describe. */
  public static final List<Topic> READ =
      List.of(Topic.EVENTS, Topic.CHECKPOINTS, Topic.DESIRED, Topic.ACCESS, Topic.ACTORS);

  private final Kafka kafka;
  private final Admin admin;

  private TopicSetup(Kafka kafka, Admin admin) {
    this.kafka = kafka;
    this.admin = admin;
  }

  /**
   * For roles that write.
   *
   * @param partitions null for the count that exists, or else the default
   * @param replicationFactor null for the default, or as many brokers as there are
   */
  public static Topics ensure(
      Kafka kafka, @Nullable Integer partitions, @Nullable Integer replicationFactor) {
    return with(kafka, setup -> setup.createAndCheck(partitions, replicationFactor));
  }

  /** For commands that only read. Creates nothing. */
  public static Topics existing(Kafka kafka) {
    return with(
        kafka,
        setup -> {
          Map<Topic, TopicDescription> found = setup.describe(READ);
          for (Topic topic : READ) {
            if (!found.containsKey(topic)) {
              throw new Problem(
                  "Kafka at %s has no topic %s. Start `grantline run` there first, or check --kafka and --topic-prefix."
                      .formatted(kafka.servers(), kafka.name(topic)));
            }
          }
          return setup.topics(found);
        });
  }

  /** Streams creates its changelogs compacted, but takes those that exist as they are. */
  public static void requireCompacted(Kafka kafka, List<String> changelogs) {
    with(
        kafka, setup -> setup.requireRetention(Maps.toMap(changelogs, any -> Retention.COMPACTED)));
  }

  /** The mirror resumes from its own last records, so it is kept like the trail. */
  public static void ensureMirror(Topics topics) {
    Map<String, Retention> mirror = Map.of(topics.kafka().mirrorTopic(), Retention.FOREVER);
    with(topics.kafka(), setup -> setup.createAndCheckBeside(topics, mirror));
  }

  public static void ensureOpenings(Topics topics) {
    Map<String, Retention> openings = Map.of(topics.kafka().openingsTopic(), Retention.THIRTY_DAYS);
    with(topics.kafka(), setup -> setup.createAndCheckBeside(topics, openings));
  }

  /**
   * Creates the changelogs ahead of Streams, which would give up if a setting were rejected.
   *
   * @return their ids by name
   */
  @CanIgnoreReturnValue
  public static Map<String, String> ensureChangelogs(Topics topics, List<String> changelogs) {
    Map<String, Retention> compacted = Maps.toMap(changelogs, any -> Retention.COMPACTED);
    return changelogs.isEmpty()
        ? Map.of()
        : with(topics.kafka(), setup -> setup.createAndCheckBeside(topics, compacted));
  }

  private interface Work<T> {
    T run(TopicSetup setup) throws InterruptedException;
  }

  @CanIgnoreReturnValue
  private static <T> T with(Kafka kafka, Work<T> work) {
    try (Admin admin = kafka.admin()) {
      return work.run(new TopicSetup(kafka, admin));
    } catch (KafkaException e) {
      throw kafka.explain(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw kafka.explain(e);
    }
  }

  private Topics createAndCheck(@Nullable Integer wanted, @Nullable Integer replicationFactor)
      throws InterruptedException {
    Map<Topic, TopicDescription> found = describe(ALL);
    int partitions =
        wanted != null
            ? wanted
            : found.values().stream()
                .map(topic -> topic.partitions().size())
                .findFirst()
                .orElse(DEFAULT_PARTITIONS);
    requireCount(found.values(), partitions);
    // A broker may not have heard of a new topic's settings yet, or the topic is gone again.
    while (found.size() < ALL.size() || !requireRetention(retentions(ALL))) {
      if (found.size() < ALL.size()) {
        create(
            retentions(Sets.difference(EnumSet.allOf(Topic.class), found.keySet())),
            partitions,
            replicationFactor);
      }
      Thread.sleep(PROPAGATION.toMillis());
      found = describe(ALL);
      requireCount(found.values(), partitions);
    }
    Topics topics = topics(found);
    Checkpoints.requireSameLayout(topics);
    return topics;
  }

  /** Creates or checks topics that are not a {@link Topic}, and returns their ids by name. */
  private Map<String, String> createAndCheckBeside(Topics topics, Map<String, Retention> others)
      throws InterruptedException {
    while (true) {
      Map<String, TopicDescription> found = describeNamed(others.keySet());
      Map<String, Retention> missing = Maps.filterKeys(others, name -> !found.containsKey(name));
      if (!missing.isEmpty()) {
        create(missing, topics.partitions(), topics.replicationFactor());
      } else if (requireRetention(others)) {
        requireCount(found.values(), topics.partitions());
        return Map.copyOf(Maps.transformValues(found, topic -> topic.topicId().toString()));
      }
      Thread.sleep(PROPAGATION.toMillis());
    }
  }

  private Topics topics(Map<Topic, TopicDescription> found) {
    TopicDescription log = requireNonNull(found.get(Topic.EVENTS));
    Map<Topic, String> ids =
        Map.copyOf(Maps.transformValues(found, topic -> topic.topicId().toString()));
    return new Topics(
        kafka, ids, log.partitions().size(), log.partitions().get(0).replicas().size());
  }

  private Map<Topic, TopicDescription> describe(List<Topic> topics) {
    Map<String, TopicDescription> named = describeNamed(topics.stream().map(kafka::name).toList());
    Map<Topic, TopicDescription> found = new EnumMap<>(Topic.class);
    for (Topic topic : topics) {
      Optional.ofNullable(named.get(kafka.name(topic))).ifPresent(one -> found.put(topic, one));
    }
    return found;
  }

  private Map<String, TopicDescription> describeNamed(Collection<String> names) {
    return new TreeMap<>(awaitExisting(admin.describeTopics(names).topicNameValues()));
  }

  private Map<String, Retention> retentions(Collection<Topic> topics) {
    return topics.stream().collect(toMap(kafka::name, Topic::retention));
  }

  private void create(
      Map<String, Retention> missing, int partitions, @Nullable Integer replicationFactor) {
    int replicas =
        replicationFactor != null
            ? replicationFactor
            : Math.min(DEFAULT_REPLICATION_FACTOR, await(admin.describeCluster().nodes()).size());
    new TopicCreator(admin, partitions, replicas).create(missing);
  }

  private static void requireCount(Collection<TopicDescription> found, int partitions) {
    found.forEach(
        description -> {
          int count = description.partitions().size();
          if (count != partitions) {
            throw new Problem(
                "Topic %s has %d partitions, not %d. All of Grantline's topics need one count, and it cannot change: use that count, or start anew under another --topic-prefix."
                    .formatted(description.name(), count, partitions));
          }
        });
  }

  /** Checks the retention of each topic that exists, and returns whether all of them exist. */
  private boolean requireRetention(Map<String, Retention> retentions) {
    List<ConfigResource> topics =
        retentions.keySet().stream()
            .sorted()
            .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
            .toList();
    Map<ConfigResource, Config> configs = awaitExisting(admin.describeConfigs(topics).values());
    for (ConfigResource topic : topics) {
      Config config = configs.get(topic);
      if (config != null) {
        require(topic.name(), config, requireNonNull(retentions.get(topic.name())));
      }
    }
    return configs.size() == topics.size();
  }

  private static void require(String topic, Config config, Retention retention) {
    new TreeMap<>(retention.required())
        .forEach(
            (setting, required) -> {
              ConfigEntry actual = config.get(setting);
              // A service that hides a setting leaves it out, or gives it no value.
              if (actual != null && actual.value() != null && !required.equals(actual.value())) {
                throw new Problem(
                    "Topic %s has %s=%s, which would lose records. Set it to %s."
                        .formatted(topic, setting, actual.value(), required));
              }
            });
  }
}
