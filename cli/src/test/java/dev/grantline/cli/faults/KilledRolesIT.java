package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.closely;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** {@code kill -9} of each role, with proof that only some slices of its work were done. */
@EndToEnd
@NeedsKubernetes
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KilledRolesIT {
  private static final int RELEASES = 200;

  private Installation grantline;
  private ExpectedOutcome aftermath;
  private ReleasesBehindGrant crowd;
  private TopicContents records;
  private ProducerThrottle bridgeTrickle;
  private ProducerThrottle topologyTrickle;
  private GrantlineProcess bridge;
  private GrantlineProcess topology;
  private GrantlineProcess sink;

  @BeforeAll
  void fillTheCluster(Installation installation, TestCluster hub) {
    grantline = installation.set("KUBECONFIG", hub.kubeconfig().toString()).slicedInto(4);
    aftermath = new ExpectedOutcome(grantline, hub);
    crowd = new ReleasesBehindGrant(hub, aftermath, RELEASES);
    records = new TopicContents(TopicSetup.ensure(grantline.kafka(), 1, 1));
    bridgeTrickle = new ProducerThrottle(grantline, "bridge");
    topologyTrickle = new ProducerThrottle(grantline, "topology");
  }

  @Test
  @Order(1)
  void eachRoleKilledWithinTheSnapshotLosesAndDoublesNothing() throws Exception {
    bridgeTrickle.begin();
    topologyTrickle.begin();
    bridge = grantline.start("bridge", "--kafka-config", bridgeTrickle.config());
    eventually(() -> assertThat(records.loggedObjects(TestCluster.NAME)).isNotEmpty());
    bridge.kill();
    assertThat(records.loggedObjects(TestCluster.NAME)).hasSizeLessThan(RELEASES);
    bridgeTrickle.end();
    bridge.restart().awaitReady();

    List<ConsumerRecord<String, byte[]>> snapshot = records.raw(Topic.EVENTS);
    long began = snapshot.get(0).offset();
    topology = grantline.start("topology", "--kafka-config", topologyTrickle.config());
    eventually(() -> assertThat(applied()).isGreaterThan(began));
    topology.kill();
    assertThat(applied()).isLessThan(snapshot.get(RELEASES).offset());
    assertThat(records.raw(Topic.DESIRED))
        .noneMatch(record -> record.key().startsWith(Aspect.STATUS.key(TestCluster.NAME)));
    topologyTrickle.end();
    topology.restart();

    sink = grantline.start("sink", "--max-in-flight", 1);
    killTheSinkHalfway();
    aftermath.settles();
    assertThat(records.log(TestCluster.NAME, SnapshotBegan.class))
        .as("snapshots, with the one that was cut short")
        .hasSizeGreaterThan(records.log(TestCluster.NAME, SnapshotEnded.class).size());
    assertThat(records.reasonsForParking()).isEmpty();
  }

  @Test
  @Order(2)
  void eachRoleKilledWithinTheRevocationLosesAndDoublesNothing() throws Exception {
    TopicPartition trail = records.topics().partition(Topic.ACCESS, TestCluster.NAME);
    try (Offsets offsets = new Offsets(grantline.kafka())) {
      long someSlices = offsets.end(trail) + RELEASES / 5;
      crowd.revoke();
      closely("the revocation is under way", () -> offsets.end(trail) > someSlices);
    }
    topology.kill();
    bridge.kill();
    assertThat(revoked()).isStrictlyBetween(0L, (long) RELEASES);
    assertThat(records.alerts()).isEmpty();
    // The sink can have written no more than what the first slices refused.
    sink.kill();
    assertThat(crowd.settled()).isLessThan(RELEASES);
    List.of(topology, bridge, sink).forEach(GrantlineProcess::restart);

    aftermath.holds();
    assertThat(records.alerts())
        .extracting(alert -> alert.at("/data/affected/Release").asInt())
        .containsExactly(RELEASES);
    assertThat(records.reasonsForParking()).isEmpty();
  }

  private void killTheSinkHalfway() {
    eventually(() -> assertThat(crowd.settled()).as(topology::log).isPositive());
    sink.kill();
    assertThat(crowd.settled()).isLessThan(RELEASES);
    sink.restart();
  }

  private long applied() {
    try (Offsets offsets = new Offsets(grantline.kafka())) {
      return offsets
          .applied()
          .getOrDefault(records.topics().partition(Topic.EVENTS, TestCluster.NAME), 0L);
    }
  }

  private long revoked() {
    return records.trail(TestCluster.NAME, AccessChange.class).stream()
        .filter(access -> access.getChange() == Change.REVOKED)
        .count();
  }
}
