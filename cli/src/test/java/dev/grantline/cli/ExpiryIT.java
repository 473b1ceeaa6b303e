package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

/** Grants that carry the time at which they end. */
@EndToEnd
@NeedsKubernetes
class ExpiryIT {
  @Test
  void aGrantIsDeletedOnlyWithTheFlagAndOnlyOnceItsTimeHasPassed(
      TestCluster hub, Installation grantline) {
    ThreeTenants tenants = ThreeTenants.in(hub);
    Instant soon = Instant.now().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
    expire(hub, tenants.versionGrant(), "2020-01-01T00:00:00Z");
    expire(hub, tenants.targetGrant(), soon.toString());
    expire(hub, tenants.registryGrant(), "next Friday");

    GrantlineProcess without = grantline.run(hub);
    tenants.awaitResolved(hub);
    assertThat(
            grantline
                .command("audit", "permissions", "-n", tenants.user(), "-o", "json")
                .succeeded())
        .contains(soon.toString().replace("Z", ".000Z"));
    assertThat(grantline.command("scan", "-n", tenants.user(), "-o", "json").succeeded())
        .contains(soon.toString().replace("Z", ".000Z"));
    without.stop();

    Path kubeconfig =
        hub.kubeconfigWith("grantline-read", "grantline-write-status", "grantline-expire");
    GrantlineProcess run =
        grantline
            .start("run", "--expire-grants", "--write", "status", "--kubeconfig", kubeconfig)
            .awaitReady();

    hub.await(tenants.release(), "ComponentVersionResolved", "NotGranted");
    eventually(
        () -> {
          assertThat(run.metric("grantline_expired_grants_total")).isOne();
          assertThat(run.metric("grantline_invalid_expiries")).isOne();
          assertThat(run.metric("grantline_expiring_grants_in_use")).isOne();
          assertThat(hub.events(tenants.provider()).toString()).contains("InvalidExpiry");
        });
    assertThat(grantline.command("audit", "history", "-n", tenants.catalog()).succeeded())
        .contains("expired at 2020-01-01");
    assertThat(hub.list(Kind.REFERENCE_GRANT, tenants.provider())).hasSize(1);
    assertThat(hub.list(Kind.REFERENCE_GRANT, tenants.user())).hasSize(1);

    expire(hub, tenants.targetGrant(), Instant.now().plusSeconds(2).toString());
    hub.await(tenants.binding(), "TargetResolved", "NotGranted");
  }

  private static void expire(TestCluster hub, ObjectId grant, String time) {
    hub.patch(
        grant, "{metadata: {annotations: {'grantline.dev/expires-at': '%s'}}}".formatted(time));
  }
}
