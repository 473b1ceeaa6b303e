package dev.grantline.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Without Leases, so that nothing but Kafka's fencing stops the bridge that wakes. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class FrozenBridgeIT {
  @Test
  void bridgeThatWakesAfterItsSuccessorTookOverWritesNothing(
      Installation grantline, TestCluster hub) {
    grantline.set("GRANTLINE_LEADER_ELECT", "false");
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant crowd = new ReleasesBehindGrant(hub, aftermath, 5);
    GrantlineProcess sleeper = RoleProcesses.start(grantline, hub).awaitReady().bridge();
    aftermath.settles();

    sleeper.freeze();
    // This deletion waits in the sleeper's socket, and is old news by the time that it is read.
    crowd.revoke();
    GrantlineProcess successor = grantline.start("bridge");
    aftermath.settles();
    crowd.regrant();
    aftermath.settles();
    sleeper.thaw();

    sleeper.awaitLog("standing by, as another bridge has taken over");
    assertThat(sleeper.log()).contains("fenced");
    crowd.revoke();
    aftermath.settles();
    assertThat(successor.metric("grantline_bridge_snapshots_total")).isOne();

    successor.kill();
    crowd.regrant();
    aftermath.holds();
    assertThat(grantline.records().reasonsForParking()).isEmpty();
  }
}
