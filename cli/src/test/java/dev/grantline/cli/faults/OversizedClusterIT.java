package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.TopicSetup;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tiny slices make a few hundred objects too many for one transaction, on any machine. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class OversizedClusterIT {
  @Test
  void aSnapshotThatIsCutShortCountsForNothingAndTheNextIsEnforced(
      Installation grantline, TestCluster hub) throws Exception {
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant crowd = new ReleasesBehindGrant(hub, aftermath, 400);
    TopicContents records = new TopicContents(TopicSetup.ensure(grantline.kafka(), 1, 1));
    grantline
        .set("KUBECONFIG", hub.kubeconfig().toString())
        .set("GRANTLINE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dgrantline.slice.steps=10");
    ProducerThrottle trickle = new ProducerThrottle(grantline, "bridge");
    trickle.begin();

    GrantlineProcess bridge = grantline.start("bridge", "--kafka-config", trickle.config());
    eventually(() -> assertThat(records.loggedObjects(TestCluster.NAME)).isNotEmpty());
    bridge.kill();
    trickle.end();

    assertThat(records.log(TestCluster.NAME, SnapshotEnded.class)).isEmpty();
    assertThat(Checkpoints.lastHeard(Checkpoints.head(records.topics(), TestCluster.NAME)))
        .isNull();

    bridge.restart().awaitReady();
    grantline.start("topology");
    grantline.start("sink");
    aftermath.settles();
    assertThat(records.log(TestCluster.NAME, SnapshotBegan.class))
        .allMatch(began -> began.getFull() && began.getGapSince() == null);

    crowd.revoke();
    aftermath.holds();
  }
}
