package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.avro.Change;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
@NeedsKubernetes
@Tag("slow")
class StaleSinkIT {
  private static final String VERSION = "ComponentVersionResolved";

  @Test
  void withoutABridgeTheSinkDoesNotUndoAControllerThatKnowsBetter(
      Installation grantline, TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    RoleProcesses roles = RoleProcesses.start(grantline, hub).awaitReady();
    aftermath.settles();
    String resolved = hub.get(rollout.release()).json().path("status").toString();
    hub.delete(rollout.versionGrant());
    aftermath.revoked(rollout.versionGrant(), rollout.release()).settles();

    roles.bridge().kill();
    // By now the sink has read every heartbeat that there was.
    eventually(() -> assertThat(roles.sink().get("/readyz").statusCode()).isEqualTo(503));
    try (WriteHistory history = hub.recordWrites()) {
      rollout.regrantVersions(hub);
      hub.patchStatus(rollout.release(), resolved);
      roles.bridge().restart();

      aftermath.then(List.of(rollout.release()), Change.GRANTED).holds();
      assertThat(history.writes())
          .filteredOn(write -> write.id().equals(rollout.release()))
          .extracting(write -> write.reason(VERSION))
          .containsExactly("Resolved");
    }
  }
}
