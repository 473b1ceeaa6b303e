package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import org.junit.jupiter.api.Test;

@EndToEnd
@NeedsKubernetes
class WriteModesIT {
  @Test
  void noneOnlyRecordsStatusCreatesNoBindingAndPlanShowsWhatIsLeft(
      TestCluster hub, Installation grantline) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    ObjectId profile = hub.create(profile(rollout.provider(), "all", rollout.release()));

    try (WriteHistory history = hub.recordWrites()) {
      GrantlineProcess run =
          grantline.run(
              hub, "--write=none", "--kubeconfig=" + hub.kubeconfigWith("grantline-read"));
      hub.delete(rollout.versionGrant());
      eventually(() -> assertThat(grantline.records().alerts()).hasSize(1));

      assertThat(plan(grantline))
          .containsExactlyInAnyOrder(
              "status Release",
              "status Target",
              "status ReleaseBinding",
              "status Profile",
              "create ReleaseBinding")
          .startsWith("status Release");
      assertThat(run.metric("grantline_sink_failures_total")).isZero();
      assertThat(history.writes())
          .extracting(StoredObject::id)
          .containsExactly(rollout.versionGrant());
      assertThat(hub.events(rollout.catalog())).isEmpty();
    }

    // A sink of its own beside that process, in the default mode.
    grantline.start("sink").awaitReady();
    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    hub.await(profile, "TargetsMatched", "Matched");

    assertThat(plan(grantline)).containsExactly("create ReleaseBinding");
    assertThat(hub.list(Kind.RELEASE_BINDING, rollout.provider()))
        .extracting(StoredObject::id)
        .containsExactly(rollout.binding());
  }

  private static List<String> plan(Installation grantline) {
    return grantline
        .command("plan", "-o", "json")
        .json()
        .path("items")
        .valueStream()
        .map(item -> item.path("action").asString() + " " + item.path("kind").asString())
        .toList();
  }
}
