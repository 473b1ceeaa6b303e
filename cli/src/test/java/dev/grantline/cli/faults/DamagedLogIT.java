package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Progress;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * What does not belong in the log, and what is missing from it. A hole stays, so those are last.
 */
@EndToEnd
@NeedsKubernetes
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class DamagedLogIT {
  private ExpectedOutcome aftermath;
  private ReleasesBehindGrant crowd;
  private ReleasesBehindGrant bystanders;
  private FaultyBridge bridge;
  private GrantlineProcess topology;
  private TopicContents records;

  @BeforeAll
  void start(Installation grantline, TestCluster hub) {
    grantline.set("KUBECONFIG", hub.kubeconfig().toString());
    aftermath = new ExpectedOutcome(grantline, hub);
    crowd = new ReleasesBehindGrant(hub, aftermath, 3);
    bystanders = new ReleasesBehindGrant(hub, aftermath, 1);
    bridge = new FaultyBridge(grantline, hub);
    topology = grantline.start("topology");
    grantline.start("sink");
    records = grantline.records();
    aftermath.settles();
  }

  @AfterAll
  void stop() {
    bridge.close();
  }

  @Test
  @Order(1)
  void timesNeverRunBackwardsWhenTheClockDoes() {
    bridge.setClockOffBy(Duration.ofHours(-1));
    crowd.toggle();
    aftermath.settles();
    bridge.setClockOffBy(Duration.ZERO);
    Instant corrected = Instant.now().minusMillis(1);
    crowd.toggle();
    aftermath.settles();

    List<Instant> times = records.log(TestCluster.NAME).stream().map(Event::getTime).toList();
    assertThat(times).isSorted();
    assertThat(Iterables.getLast(times)).isAfterOrEqualTo(corrected);
  }

  @Test
  @Order(2)
  void foreignRecordsAreParkedAndCountedAndChangeNothing() {
    ConsumerRecord<String, byte[]> grantAsCreated = Iterables.getLast(grantRecords());
    crowd.revoke();
    aftermath.settles();

    records.append(Topic.EVENTS, 0, null, "hello".getBytes(UTF_8));
    records.append(Topic.EVENTS, 0, "another/", null);
    records.append(Topic.EVENTS, 0, grantAsCreated.key(), grantAsCreated.value());

    eventually(() -> assertThat(records.raw(Topic.DEAD_LETTERS)).hasSize(3));
    assertThat(records.raw(Topic.DEAD_LETTERS))
        .extracting(ConsumerRecord::value)
        .containsExactly("hello".getBytes(UTF_8), null, grantAsCreated.value());
    assertThat(topology.metric("grantline_dead_letters_total")).isEqualTo(3);
    bystanders.grow();
    aftermath.holds();
    assertThat(fullSnapshots()).isOne();
  }

  @Test
  @Order(3)
  void revocationThatCannotBeReadIsFoundByFullSnapshot() {
    prepareRevocation();
    long before = fullSnapshots();
    bridge.garbleNextGrant();
    crowd.revoke();

    aftermath.withHole().holds();
    assertThat(fullSnapshots()).isEqualTo(before + 1);
    assertThat(Iterables.getLast(records.alerts()).at("/data/inSnapshot").asBoolean()).isTrue();
  }

  @Test
  @Order(4)
  void revocationLostAtTheEndOfTheLogIsFoundByFullSnapshot() throws Exception {
    prepareRevocation();
    long before = fullSnapshots();
    bridge.loseNextGrant();
    crowd.revoke();

    aftermath.withHole().holds();
    assertThat(fullSnapshots()).isEqualTo(before + 1);
  }

  @Test
  @Order(5)
  void holeMakesTheClusterUnknownUntilFullSnapshotAndVerifyReportsIt() throws Exception {
    prepareRevocation();
    long before = fullSnapshots();
    int reported = progress().size();
    bridge.loseNextGrant();
    crowd.revoke();
    bridge.awaitDamage();
    bystanders.grow();

    aftermath.withHole().holds();
    assertThat(records.reasonsForParking()).contains("follows a hole in its cluster's log");
    assertThat(progress().stream().skip(reported).map(Progress::getKnown))
        .containsSubsequence(false, true);
    assertThat(fullSnapshots()).isEqualTo(before + 1);
  }

  private void prepareRevocation() {
    if (!crowd.isGranted()) {
      crowd.regrant();
      aftermath.settles();
    }
  }

  private List<ConsumerRecord<String, byte[]>> grantRecords() {
    String prefix = Keys.of(TestCluster.NAME, Kind.REFERENCE_GRANT.toString());
    return records.raw(Topic.EVENTS).stream()
        .filter(record -> record.key().startsWith(prefix))
        .toList();
  }

  private List<Progress> progress() {
    return records.read(Topic.DESIRED, TestCluster.NAME, Codec.DESIRED::decode).stream()
        .map(Desired::getBody)
        .filter(Progress.class::isInstance)
        .map(Progress.class::cast)
        .toList();
  }

  private long fullSnapshots() {
    return records.read(Topic.EVENTS, TestCluster.NAME, Codec.EVENT::tryDecode).stream()
        .flatMap(Optional::stream)
        .filter(
            event ->
                event.getBody() instanceof SnapshotBegan began
                    && began.getFull()
                    && began.getKinds().contains(Kind.REFERENCE_GRANT.qualifiedName()))
        .count();
  }
}
