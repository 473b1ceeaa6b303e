package dev.grantline.cli;

import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.topology.AccessTopology;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a process's roles, and starts them over when one of their topics is lost.
 *
 * <p>A role that starts fills whatever it finds empty, so a repair is a start: the roles are
 * closed, the missing topics are created, and new roles take over while the server keeps listening.
 */
final class Supervisor {
  private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration LOOK = Duration.ofSeconds(2);

  /**
   * What a process's roles depend on. The loss of any other topic does not interrupt them.
   *
   * @param topologyDirectory if the topology is among them, and so its changelogs
   * @param mirror whether the topology has a mirror
   */
  record Needs(Set<Topic> topics, Optional<DataDir> topologyDirectory, boolean mirror) {
    static Needs of(Topic... topics) {
      return new Needs(Set.of(topics), Optional.empty(), false);
    }

    static Needs ofTopology(DataDir directory, boolean mirror) {
      return new Needs(Set.of(Topic.values()), Optional.of(directory), mirror);
    }
  }

  private final Kafka kafka;
  private final Node node;
  private final Needs needs;
  private final Consumer<Topics> startRoles;
  private final List<String> changelogs;
  private final List<String> watched;
  private final Optional<SavedTopicIds> saved;
  private final TopicWatch watch;

  Supervisor(Lifetime lifetime, Kafka kafka, Node node, Needs needs, Consumer<Topics> startRoles) {
    this.kafka = kafka;
    this.node = node;
    this.needs = needs;
    this.startRoles = startRoles;
    this.changelogs =
        needs.topologyDirectory().isPresent() ? AccessTopology.changelogs(kafka) : List.of();
    this.watched =
        Stream.concat(needs.topics().stream().map(kafka::name), changelogs.stream()).toList();
    this.saved =
        needs.topologyDirectory().map(directory -> new SavedTopicIds(directory.topicIds()));
    try {
      this.watch = lifetime.own(new TopicWatch(kafka, node.meters(), Clock.systemUTC()));
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  /** Blocks until something fails for good, and throws that. A signal ends the process instead. */
  void run(TopicOptions options) {
    Topics topics;
    try {
      requireLogOfExistingHistory();
      topics = options.ensure(kafka);
      reportLostWhileStopped(topics);
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
    start(topics);
    while (true) {
      topics = repair(topics, awaitLoss());
    }
  }

  /** Otherwise the restart of a process that stopped for a lost log would create an empty one. */
  private void requireLogOfExistingHistory() {
    String checkpoints = kafka.name(Topic.CHECKPOINTS);
    Set<String> found = watch.idsOf(List.of(kafka.name(Topic.EVENTS), checkpoints)).keySet();
    if (found.equals(Set.of(checkpoints))) {
      try (Offsets offsets = new Offsets(kafka)) {
        if (offsets.end(new TopicPartition(checkpoints, 0)) > 0) {
          throw LostHistory.ofLog(kafka);
        }
      }
    }
  }

  private void reportLostWhileStopped(Topics topics) {
    Map<String, String> before = saved.map(SavedTopicIds::read).orElse(Map.of());
    // If all of these differ, the directory last served another installation. A log that was made
    // anew is only reported, since that is also how one comes back from a backup.
    if (Stream.of(Topic.EVENTS, Topic.CHECKPOINTS, Topic.ACCESS)
        .anyMatch(topic -> topics.id(topic).equals(before.get(topics.name(topic))))) {
      watch.expect(before);
      watch.report(watch.lostAmong(watched));
    }
  }

  private void start(Topics topics) {
    watch.expect(TopicSetup.ensureChangelogs(topics, changelogs));
    watch.expect(needs.topics().stream().collect(toMap(topics::name, topics::id)));
    node.startRoles(() -> startRoles.accept(topics));
    saved.ifPresent(file -> file.write(watch.expected()));
  }

  /** Returns the lost topics. A role that fails for any other reason ends the process. */
  private List<String> awaitLoss() {
    while (true) {
      Optional<Problem> failure = node.awaitFailure(LOOK);
      try {
        List<String> lost = watch.lostAmong(watched);
        if (!lost.isEmpty()) {
          return lost;
        }
        reportLostMirror();
      } catch (KafkaException e) {
        // The roles say so themselves when Kafka is away.
        log.debug("Could not ask for the topics' ids", e);
      }
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
  }

  /** The mirror fills its own topic again, and no other role stops for that. */
  private void reportLostMirror() {
    if (needs.mirror()) {
      watch.report(watch.lostAmong(List.of(kafka.mirrorTopic())));
      saved.ifPresent(file -> file.write(watch.expected()));
    }
  }

  private Topics repair(Topics old, List<String> lost) {
    String what = "Lost " + String.join(", ", lost) + ". ";
    String trouble = what + "Starting over.";
    // The loss of history ends the process, so it is believed only at a second look.
    watch.report(lost.stream().filter(name -> !LostHistory.topics(kafka).contains(name)).toList());
    while (true) {
      node.stopRoles(trouble);
      // Whoever deleted a topic may be about to create it, or to delete the log as well.
      Uninterruptibles.sleepUninterruptibly(LOOK);
      watch.stillLost(lost);
      try {
        reportFurtherLosses();
        Topics topics = TopicSetup.ensure(kafka, old.partitions(), old.replicationFactor());
        reportFurtherLosses();
        start(topics);
        log.info("{}Started over, to rebuild what can be rebuilt from the log.", what);
        return topics;
      } catch (LostHistory e) {
        throw e;
      } catch (Problem | KafkaException e) {
        String waiting =
            what
                + "Waiting until it is back as `grantline topics` prints it; if the broker has made it with its own defaults, delete it once more. "
                + kafka.explain(e).getMessage();
        if (!waiting.equals(trouble)) {
          log.warn("{}", waiting);
        }
        trouble = waiting;
      }
    }
  }

  private void reportFurtherLosses() {
    List<String> lost = watch.lostAmong(watched);
    LostHistory.requireNoneAmong(lost, kafka);
    watch.report(lost);
  }
}
