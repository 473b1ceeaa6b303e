package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cluster in which nothing happens commits next to nothing, and its answers stay honest. */
@EndToEnd
@NeedsKubernetes
class QuietClusterIT {
  private static final String VERSION = "ComponentVersionResolved";

  @Test
  void heartbeatsAloneKeepItInSyncAndLetTheSinkRepair(Installation grantline, TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    grantline.run(hub);
    rollout.awaitResolved(hub);
    TopicContents records = grantline.records();
    eventually(
        () -> {
          Instant committed = Checkpoints.lastHeard(lastCommittedHead(records));
          assertThat(Checkpoints.lastHeard(Checkpoints.head(records.topics(), TestCluster.NAME)))
              .isAfter(committed.plus(ClusterStatus.SILENCE));
        });

    eventually(
        () -> assertThat(grantline.command("status").succeeded()).containsPattern("hub +InSync"));
    eventually(
        () ->
            assertThat(grantline.command("audit", "access", "-o", "json").json().get("gaps"))
                .isEmpty());
    hub.patchStatus(rollout.release(), "{conditions: []}");
    hub.await(rollout.release(), VERSION, "Resolved");
  }

  @Test
  void aBridgeThatIsKilledBeforeItNoticesASilentWatchLeavesAGapThatCoversTheSilence(
      Installation grantline, TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    try (FaultProxy proxy = new FaultProxy(hub)) {
      String token = hub.tokenWith("grantline-read");
      Path kubeconfig =
          new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
      GrantlineProcess run = grantline.run(hub, "--write=none", "--kubeconfig=" + kubeconfig);
      Instant deletedAt;
      try (ProxyFault unused =
          proxy.inject(call -> call.watches(Kind.RELEASE), ProxyFault.Passage.SWALLOWED)) {
        deletedAt = Instant.now();
        hub.delete(rollout.release());
        // This change commits a head that is later than the deletion, and knows nothing of it.
        hub.delete(rollout.registryGrant());
        eventually(() -> assertThat(grantline.records().alerts()).hasSize(1));
        grantline.records().awaitHeartbeats(TestCluster.NAME);
        run.kill();
      }

      eventually(
          () ->
              assertThat(
                      grantline
                          .command("audit", "access", "--at", deletedAt, "-o", "json")
                          .json()
                          .get("gaps"))
                  .as("gaps, while no bridge runs")
                  .isNotEmpty());
      run.restart().awaitReady();

      eventually(
          () ->
              assertThat(TrailGaps.at(deletedAt, grantline, TestCluster.NAME))
                  .contains(Kind.RELEASE.qualifiedName()));
      run.kill();
    }
  }

  @Test
  @Tag("slow")
  void aSinkWhoseWatchIsSilentListsAgainToWriteARefusal(Installation grantline, TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    try (FaultProxy proxy = new FaultProxy(hub)) {
      String token = hub.tokenWith("grantline-read", "grantline-write-status");
      Path kubeconfig =
          new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
      GrantlineProcess run =
          grantline.run(hub, "--leader-elect=false", "--kubeconfig=" + kubeconfig);
      rollout.awaitResolved(hub);
      long now = System.nanoTime();
      try (ProxyFault unused =
          proxy.inject(
              call -> call.watches(Kind.RELEASE) && call.arrived() - now < 0,
              ProxyFault.Passage.SWALLOWED)) {
        hub.patch(rollout.release(), "{metadata: {annotations: {edited: 'unseen'}}}");
        hub.delete(rollout.versionGrant());

        hub.await(rollout.release(), VERSION, "NotGranted");

        assertThat(run.log()).contains("sink of hub: The watch of releases went silent.");
        run.kill();
      }
    }
  }

  private static Head lastCommittedHead(TopicContents records) {
    return records.raw(Topic.CHECKPOINTS).stream()
        .map(Checkpoints::headIn)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }
}
