package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.closely;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random changes among random kills, with slices of one to three steps. A role that was killed is
 * killed once more, as soon as it has taken its work up again. A round changes each tenant at most
 * once, so no gap can hide a change and the whole trail is known. Set {@code -Dsoak.seed} and
 * {@code -Dsoak.kills} for more.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class SoakIT {
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final int KILLS = Integer.getInteger("soak.kills", 24);
  private static final int STEPS = 1 + Math.floorMod(SEED, 3);
  private static final List<String> ROLES = List.of("bridge", "topology", "sink");
  private static final int BACKLOG = 24;

  private final Random random = new Random(SEED);
  private final Multiset<String> kills = TreeMultiset.create();
  private final Set<String> revocationsCutShort = new HashSet<>();
  private TestCluster hub;
  private TopicContents records;
  private Offsets offsets;
  private Map<String, GrantlineProcess> processes;
  private List<ReleasesBehindGrant> tenants;

  /** Changes after the kills of a round, so that the topology and the sink return to some work. */
  private ReleasesBehindGrant latecomer;

  /** Change while the bridge is dead, so that its snapshot has many slices. */
  private List<ObjectId> versions;

  @Test
  @Timeout(value = 12, unit = TimeUnit.HOURS)
  void everyChangeIsEnforcedAndRecordedOnce(TestCluster shared) throws Exception {
    hub = shared;
    int port = Loopback.freePort();
    try (Installation grantline = new Installation(() -> Loopback.HOST + ":" + port)) {
      GrantlineProcess broker =
          grantline.start("broker", "--port", port).awaitLog("Kafka is serving");
      ExpectedOutcome aftermath = new ExpectedOutcome(grantline.slicedInto(STEPS), hub);
      fillTheCluster(aftermath);
      RoleProcesses roles = RoleProcesses.start(grantline, hub).awaitReady();
      processes =
          Map.of(
              "broker", broker,
              "bridge", roles.bridge(),
              "topology", roles.topology(),
              "sink", roles.sink());
      records = grantline.records();
      aftermath.settles();

      try (Offsets opened = new Offsets(grantline.kafka())) {
        offsets = opened;
        for (int round = 1; kills.size() < KILLS; round++) {
          play(round);
          roles.awaitReady();
          aftermath.settles();
          System.out.printf("Seed %d, after round %d: killed %s%n", SEED, round, kills);
        }
      }

      report();
      // This also holds the alerts to the trail: one for each revocation, and in its order.
      aftermath.holds();
      assertThat(records.reasonsForParking()).isEmpty();
    }
  }

  private void fillTheCluster(ExpectedOutcome aftermath) {
    tenants =
        Stream.generate(() -> new ReleasesBehindGrant(hub, aftermath, 1 + random.nextInt(12)))
            .limit(5)
            .toList();
    latecomer = new ReleasesBehindGrant(hub, aftermath, BACKLOG);
    String catalog = hub.namespace("catalog");
    versions =
        IntStream.range(0, BACKLOG)
            .mapToObj(n -> hub.create(SolarObjects.componentVersion(catalog, "v" + n)))
            .toList();
  }

  private void play(int round) throws InterruptedException {
    List<String> victims = ROLES.stream().filter(role -> random.nextInt(4) > 0).toList();
    boolean brokerToo = victims.isEmpty() || random.nextInt(8) == 0;
    changeAndKill(
        brokerToo ? Stream.concat(victims.stream(), Stream.of("broker")).toList() : victims);
    // A role that starts without a broker ends with an error.
    if (brokerToo) {
      processes.get("broker").restart().awaitLog("Kafka is serving");
    }
    Map<String, Callable<Boolean>> atWork =
        Map.of(
            "bridge",
            hasGrown(Topic.EVENTS),
            "topology",
            random.nextInt(3) == 0 ? hasReadOn() : hasGrown(Topic.ACCESS),
            "sink",
            () -> latecomer.settled() > 0);
    latecomer.toggle();
    if (victims.contains("bridge")) {
      versions.forEach(id -> hub.patch(id, "{metadata: {labels: {round: '%d'}}}".formatted(round)));
    }
    victims.forEach(victim -> processes.get(victim).restart());
    for (String victim : victims) {
      closely(victim + " has resumed its work", atWork.get(victim));
      kill(victim);
      processes.get(victim).restart();
      if (victim.equals("topology")) {
        noteRevocationCutShort();
      }
    }
  }

  private void changeAndKill(List<String> victims) throws InterruptedException {
    List<Runnable> steps = new ArrayList<>();
    for (ReleasesBehindGrant tenant : tenants) {
      List<Runnable> changes =
          List.of(tenant::toggle, tenant::toggle, tenant::grow, tenant::shrink);
      steps.add(changes.get(random.nextInt(changes.size())));
    }
    victims.forEach(victim -> steps.add(() -> kill(victim)));
    Collections.shuffle(steps, random);
    for (Runnable step : steps) {
      step.run();
      // Spreads the kills over the stages that a change goes through.
      Thread.sleep(random.nextInt(60));
    }
  }

  private void kill(String victim) {
    GrantlineProcess process = processes.get(victim);
    assertThat(process.handle().isAlive()).as(process::log).isTrue();
    process.kill();
    kills.add(victim);
  }

  /** Holds once a topic has gained some part of the backlog. */
  private Callable<Boolean> hasGrown(Topic topic) {
    TopicPartition partition = records.topics().partition(topic, TestCluster.NAME);
    long goal = offsets.end(partition) + BACKLOG / 3 + random.nextInt(BACKLOG * 2 / 3);
    return () -> offsets.end(partition) >= goal;
  }

  /** Holds once the topology has committed any progress, even within a snapshot. */
  private Callable<Boolean> hasReadOn() {
    Map<TopicPartition, Long> before = offsets.applied();
    return () -> !offsets.applied().equals(before);
  }

  /** A revocation is under way while the trail has some of its effects, and not yet its record. */
  private void noteRevocationCutShort() {
    List<AccessChange> changes = records.trail(TestCluster.NAME, AccessChange.class);
    Set<String> finished =
        records.trail(TestCluster.NAME, Revocation.class).stream()
            .map(Revocation::getId)
            .collect(toSet());
    changes.stream()
        .map(AccessChange::getRevocation)
        .filter(id -> id != null && !finished.contains(id))
        .forEach(revocationsCutShort::add);
  }

  private void report() {
    int began = records.log(TestCluster.NAME, SnapshotBegan.class).size();
    System.out.printf(
        "Seed %d, slices of %d: %d kills %s. Cut short: %d of %d snapshots, and at least %d of %d revocations. Alerts: %d.%n",
        SEED,
        STEPS,
        kills.size(),
        kills,
        began - records.log(TestCluster.NAME, SnapshotEnded.class).size(),
        began,
        revocationsCutShort.size(),
        records.trail(TestCluster.NAME, Revocation.class).size(),
        records.alerts().size());
  }
}
