package dev.grantline.cli.internal.roles;

import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.NewTopicOptions;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.OpeningsTopic;
import dev.grantline.topology.AccessTopology;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a process's roles, and starts them over when one of their topics is lost.
 *
 * <p>A role that starts refills whatever topic it finds empty. So a repair is a restart: the roles
 * are closed, the missing topics are created, and new roles take over while the server keeps
 * listening.
 */
final class RoleSupervisor {
  private static final Logger logger = LoggerFactory.getLogger(RoleSupervisor.class);
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);
  private static final int CHECKS_PER_LOOK_FOR_OPENINGS = 10;

  /**
   * The topics that a process's roles depend on. The loss of any other does not interrupt them.
   *
   * @param topologyDirectory present if the topology is a role, whose changelogs then count too
   * @param onOpenings what a role does with the topic of openings, if there is one
   */
  record WatchedTopics(
      Set<Topic> topics,
      Optional<DataDir> topologyDirectory,
      boolean hasMirror,
      Optional<AclOperation> onOpenings) {
    static WatchedTopics of(Topic... topics) {
      return new WatchedTopics(Set.of(topics), Optional.empty(), false, Optional.empty());
    }

    static WatchedTopics ofNotifier() {
      return new WatchedTopics(
          Set.of(Topic.REVOCATIONS, Topic.ACTORS),
          Optional.empty(),
          false,
          Optional.of(AclOperation.READ));
    }

    static WatchedTopics ofTopology(DataDir directory, boolean hasMirror) {
      return new WatchedTopics(
          Set.of(Topic.values()),
          Optional.of(directory),
          hasMirror,
          Optional.of(AclOperation.WRITE));
    }
  }

  private final Kafka kafka;
  private final RoleRunner runner;
  private final WatchedTopics watched;
  private final Consumer<Topics> startRoles;
  private final List<String> changelogs;
  private final Set<String> topicNames = new TreeSet<>();
  private final Optional<SavedTopicIds> saved;
  private final TopicLossDetector losses;

  RoleSupervisor(
      ResourceScope resources,
      Kafka kafka,
      RoleRunner runner,
      WatchedTopics watched,
      Consumer<Topics> startRoles) {
    this.kafka = kafka;
    this.runner = runner;
    this.watched = watched;
    this.startRoles = startRoles;
    this.changelogs =
        watched.topologyDirectory().isPresent() ? AccessTopology.changelogs(kafka) : List.of();
    watched.topics().forEach(topic -> topicNames.add(kafka.name(topic)));
    topicNames.addAll(changelogs);
    this.saved = watched.topologyDirectory().map(DataDir::topicIds).map(SavedTopicIds::new);
    try {
      this.losses = resources.own(new TopicLossDetector(kafka, runner.meters(), Clock.systemUTC()));
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  /** Blocks until something fails for good, and throws that. A signal ends the process instead. */
  void run(NewTopicOptions options) {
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
      topics = repair(topics, awaitLoss(topics));
    }
  }

  /**
   * Fails if there are checkpoints but no log. A process that stopped because the log was lost
   * would otherwise create an empty log when it is restarted.
   */
  private void requireLogOfExistingHistory() {
    String checkpoints = kafka.name(Topic.CHECKPOINTS);
    Set<String> found = losses.idsOf(List.of(kafka.name(Topic.EVENTS), checkpoints)).keySet();
    if (found.equals(Set.of(checkpoints))) {
      try (Offsets offsets = new Offsets(kafka)) {
        if (offsets.end(new TopicPartition(checkpoints, 0)) > 0) {
          throw LostHistoryProblem.ofLog(kafka);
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
      losses.expect(before);
      losses.report(losses.lostAmong(topicNames));
    }
  }

  private void start(Topics topics) {
    losses.expect(TopicSetup.ensureChangelogs(topics, changelogs));
    losses.expect(watched.topics().stream().collect(toMap(topics::name, topics::id)));
    if (mayUseOpenings(topics)) {
      topicNames.add(kafka.openingsTopic());
      losses.report(losses.lostAmong(List.of(kafka.openingsTopic())));
      losses.expect(losses.idsOf(List.of(kafka.openingsTopic())));
    } else if (watched.onOpenings().isPresent()) {
      topicNames.remove(kafka.openingsTopic());
      logger.warn("{}", OpeningsTopic.howToGet(topics));
    }
    runner.startRoles(() -> startRoles.accept(topics));
    saved.ifPresent(file -> file.write(losses.expected()));
  }

  /**
   * Returns the lost topics, or none if the topic of openings has come. A role that fails for any
   * other reason ends the process.
   */
  private List<String> awaitLoss(Topics topics) {
    for (long checks = 1; ; checks++) {
      Optional<Problem> failure = runner.awaitFailure(CHECK_INTERVAL);
      try {
        List<String> lost = losses.lostAmong(topicNames);
        if (!lost.isEmpty()) {
          return lost;
        }
        reportLostMirror();
        if (checks % CHECKS_PER_LOOK_FOR_OPENINGS == 0
            && !topicNames.contains(kafka.openingsTopic())
            && mayUseOpenings(topics)) {
          return List.of();
        }
      } catch (KafkaException | Problem e) {
        // The roles say so themselves when Kafka is away.
        logger.debug("Could not ask for the topics' ids", e);
      }
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
  }

  private boolean mayUseOpenings(Topics topics) {
    return watched
        .onOpenings()
        .filter(operation -> OpeningsTopic.isUsable(topics, operation))
        .isPresent();
  }

  /** The mirror fills its own topic again, and no other role stops for that. */
  private void reportLostMirror() {
    if (watched.hasMirror()) {
      losses.report(losses.lostAmong(List.of(kafka.mirrorTopic())));
      saved.ifPresent(file -> file.write(losses.expected()));
    }
  }

  private Topics repair(Topics old, List<String> lost) {
    String what =
        lost.isEmpty()
            ? "Found %s. ".formatted(kafka.openingsTopic())
            : "Lost " + String.join(", ", lost) + ". ";
    String trouble = what + "Starting over.";
    // A lost log or actors topic ends the process, so it is reported only if the next check agrees.
    losses.report(
        lost.stream().filter(name -> !LostHistoryProblem.topics(kafka).contains(name)).toList());
    while (true) {
      runner.stopRoles(trouble);
      // Whoever deleted a topic may be about to create it, or to delete the log as well.
      Uninterruptibles.sleepUninterruptibly(CHECK_INTERVAL);
      losses.stillLost(lost);
      try {
        reportFurtherLosses();
        Topics topics = TopicSetup.ensure(kafka, old.partitions(), old.replicationFactor());
        reportFurtherLosses();
        start(topics);
        logger.info("{}Started over, to rebuild what can be rebuilt from the log.", what);
        return topics;
      } catch (LostHistoryProblem e) {
        throw e;
      } catch (Problem | KafkaException e) {
        String waiting =
            what
                + "Waiting until it is back as `grantline topics` prints it; if the broker has made it with its own defaults, delete it once more. "
                + kafka.explain(e).getMessage();
        if (!waiting.equals(trouble)) {
          logger.warn("{}", waiting);
        }
        trouble = waiting;
      }
    }
  }

  private void reportFurtherLosses() {
    List<String> lost = losses.lostAmong(topicNames);
    LostHistoryProblem.requireNoneAmong(lost, kafka);
    losses.report(lost);
  }
}
