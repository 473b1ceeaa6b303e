package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a process makes of the cluster that it finds. */
@EndToEnd
@NeedsKubernetes
class StartingIT {
  @Test
  void aColdStartOverExistingObjectsWritesNoFalseRefusal(TestCluster hub, Installation grantline) {
    List<ThreeTenants> rollouts = Stream.generate(() -> ThreeTenants.in(hub)).limit(10).toList();
    ThreeTenants any = rollouts.get(0);
    ObjectId intruder = hub.create(release(any.user(), "intruder", any.version()));

    try (WriteHistory history = hub.recordWrites()) {
      grantline.run(hub);

      // One write each to the Release, the binding and the Target, and that the right one.
      eventually(() -> assertThat(history.writes()).hasSize(3 * rollouts.size() + 1));
      rollouts.forEach(rollout -> rollout.awaitResolved(hub));
      assertThat(history.writes()).extracting(StoredObject::id).doesNotHaveDuplicates();
      assertThat(history.writes())
          .filteredOn(write -> write.reasons().contains("NotGranted"))
          .extracting(StoredObject::id)
          .containsExactly(intruder);
    }
  }

  @Test
  void aRestartOnAnUnchangedClusterLogsNoObjectAndWritesNothing(
      TestCluster hub, Installation grantline) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    GrantlineProcess run = grantline.run(hub);
    rollout.awaitResolved(hub);
    run.stop();
    TopicContents records = grantline.records();
    List<ObjectId> logged = records.loggedObjects(TestCluster.NAME);

    try (WriteHistory history = hub.recordWrites()) {
      run.restart().awaitReady();
      records.awaitHeartbeats(TestCluster.NAME);

      assertThat(history.writes()).isEmpty();
    }
    assertThat(run.metric("grantline_sink_writes_total")).isZero();
    assertThat(records.loggedObjects(TestCluster.NAME)).isNotEmpty().isEqualTo(logged);
  }

  @Test
  @Tag("slow")
  void theEmbeddedBrokerKeepsItsLogSoADeletionWhileStoppedIsFoundInAGap(
      TestCluster hub, Installation grantline) {
    Path dataDir = grantline.path("data");
    ThreeTenants rollout = ThreeTenants.in(hub);
    Instant started = Instant.now();
    GrantlineProcess run = grantline.embeddedIn(dataDir).run(hub);
    rollout.awaitResolved(hub);
    List<Event> before = embedded(grantline, dataDir).log(TestCluster.NAME);
    run.stop();
    Instant stopped = Instant.now();

    hub.delete(rollout.versionGrant());
    run.restart().awaitReady();

    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    TopicContents records = embedded(grantline, dataDir);
    assertThat(records.log(TestCluster.NAME)).startsWith(before.toArray(Event[]::new));
    assertThat(records.log(TestCluster.NAME, ObjectGone.class))
        .containsExactly(new ObjectGone(rollout.versionGrant()));
    assertThat(records.trail(TestCluster.NAME, Revocation.class))
        .singleElement()
        .matches(revocation -> revocation.getCause().getInSnapshot());
    assertThat(records.trail(TestCluster.NAME, Gap.class))
        .filteredOn(gap -> gap.getKinds().contains(Kind.REFERENCE_GRANT.qualifiedName()))
        .singleElement()
        .satisfies(gap -> assertThat(gap.getSince()).isBetween(started, stopped));
  }

  @Test
  void waitsForKindsThatAreNotInstalled(TestCluster hub, Installation grantline) {
    GrantlineProcess run;
    try {

      hub.cluster()
          .client()
          .apiextensions()
          .v1()
          .customResourceDefinitions()
          .withName("profiles." + Kind.GROUP)
          .withTimeout(1, TimeUnit.MINUTES)
          .delete();
      run = grantline.start("run", "--kubeconfig", hub.kubeconfig());

      run.awaitLog(
          "bridge of hub: Waiting for Profile of " + Kind.API_VERSION + " to be installed");
      eventually(() -> assertThat(run.get("/readyz").body()).contains("Waiting for Profile"));
      assertThat(run.get("/readyz").statusCode()).isEqualTo(503);
      assertThat(run.get("/healthz").statusCode()).isEqualTo(200);
      assertThat(grantline.records().log(TestCluster.NAME)).isEmpty();
    } finally {
      hub.cluster().installTrialCrds();
    }

    run.awaitReady();
    ThreeTenants.in(hub).awaitResolved(hub);
  }

  private static TopicContents embedded(Installation grantline, Path dataDir) {
    return grantline.recordsAt(
        EmbeddedBroker.runningIn(new DataDir(dataDir).broker()).orElseThrow());
  }
}
