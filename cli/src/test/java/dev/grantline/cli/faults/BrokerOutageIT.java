package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Gap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
@NeedsKubernetes
@Tag("slow")
class BrokerOutageIT {
  private static final Duration OUTAGE = Duration.ofMinutes(1);

  @Test
  void changesDuringAnOutageOfOneMinuteAreFoundAndTheGapAdmitted(TestCluster hub) throws Exception {
    int port = Loopback.freePort();
    try (Installation grantline = new Installation(() -> Loopback.HOST + ":" + port)) {
      GrantlineProcess broker =
          grantline.start("broker", "--port", port).awaitLog("Kafka is serving");
      ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
      ReleasesBehindGrant losers = new ReleasesBehindGrant(hub, aftermath, 20);
      ReleasesBehindGrant winners = new ReleasesBehindGrant(hub, aftermath, 20);
      RoleProcesses roles = RoleProcesses.start(grantline, hub).awaitReady();
      winners.revoke();
      aftermath.settles();

      broker.kill();
      Instant killed = Instant.now();
      try (WriteHistory history = hub.recordWrites()) {
        losers.revoke();
        winners.regrant();
        for (GrantlineProcess role : List.of(roles.bridge(), roles.sink())) {
          eventually(() -> assertThat(role.get("/readyz").statusCode()).isEqualTo(503));
        }
        // The fault's length, not a wait for anything.
        Thread.sleep(Math.max(0, Duration.between(Instant.now(), killed.plus(OUTAGE)).toMillis()));
        assertThat(history.writes()).allMatch(write -> Kind.REFERENCE_GRANT.is(write.id()));
      }
      broker.restart().awaitLog("Kafka is serving");

      roles.awaitReady();
      aftermath.holds();
      assertThat(grantline.records().trail(TestCluster.NAME, Gap.class))
          .filteredOn(gap -> gap.getKinds().contains(Kind.REFERENCE_GRANT.qualifiedName()))
          .anyMatch(gap -> !gap.getSince().isAfter(killed));
      assertThat(grantline.records().reasonsForParking()).isEmpty();
    }
  }
}
