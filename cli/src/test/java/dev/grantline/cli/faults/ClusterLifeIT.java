package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.Waiting.eventually;
import static dev.grantline.schemas.avro.Change.DENIED;
import static dev.grantline.schemas.avro.Change.ENDED;
import static dev.grantline.schemas.avro.Change.GRANTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cluster is restarted, restored, rebuilt or given up, while Grantline keeps running. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class ClusterLifeIT {
  private static final String VERSION = "ComponentVersionResolved";

  private final DisposableCluster cluster = new DisposableCluster();
  private final ThreeTenants rollout = ThreeTenants.in(cluster.hub());

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  void aRestartOfTheApiServerDeletesNothing(Installation grantline) {
    TestCluster hub = cluster.hub();
    hub.create(profile(rollout.provider(), "all", rollout.release()));
    GrantlineProcess run = grantline.run(hub, "--write=all");
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub).withBindings();
    aftermath.settles();
    List<StoredObject> bindings = bindings();

    hub.cluster().stopApiServer();
    run.awaitLog("cannot be reached");
    hub.cluster().startApiServer();
    hub.delete(rollout.versionGrant());

    aftermath.revoked(rollout.versionGrant(), rollout.release()).holds();
    assertThat(bindings()).isEqualTo(bindings);
    assertThat(grantline.records().log(TestCluster.NAME, ObjectGone.class))
        .extracting(ObjectGone::getId)
        .containsExactly(rollout.versionGrant());
  }

  @Test
  void aRestoreOfEtcdIsLoggedAsChangesAndRevivedObjectsStay(Installation grantline)
      throws IOException {
    ObjectId profile = cluster.hub().create(profile(rollout.provider(), "all", rollout.release()));
    grantline.run(cluster.hub(), "--write=all");
    new ExpectedOutcome(grantline, cluster.hub()).withBindings().settles();
    List<StoredObject> bindings = bindings();
    ObjectId generated =
        bindings.stream()
            .map(StoredObject::id)
            .filter(id -> !id.equals(rollout.binding()))
            .findAny()
            .orElseThrow();
    Path backup = cluster.backUp();

    cluster.hub().delete(profile);
    eventually(() -> assertThat(bindings()).hasSize(1));
    cluster.hub().delete(rollout.versionGrant());
    cluster.hub().await(rollout.release(), VERSION, "NotGranted");
    cluster.hub().patch(rollout.release(), "{spec: {uniqueName: 'renamed'}}");
    eventually(
        () ->
            assertThat(release().condition(VERSION).path("observedGeneration").asInt())
                .isEqualTo(2));
    long newest = Long.parseLong(release().at("/metadata/resourceVersion"));

    cluster.restore(backup);

    assertThat(Long.parseLong(release().at("/metadata/resourceVersion"))).isLessThan(newest);
    ExpectedOutcome aftermath =
        new ExpectedOutcome(grantline, cluster.hub())
            .withBindings()
            .history(profile, GRANTED, ENDED, GRANTED)
            .history(generated, GRANTED, ENDED, GRANTED)
            .revoked(rollout.versionGrant(), rollout.release())
            .then(List.of(rollout.release()), GRANTED);
    aftermath.settles();
    cluster.hub().delete(rollout.registryGrant());
    aftermath.revoked(rollout.registryGrant(), rollout.target()).holds();
    assertThat(bindings()).isEqualTo(bindings);
  }

  @Test
  void aRebuiltClusterIsRefusedUntilItsNameIsRebound(Installation grantline) throws IOException {
    GrantlineProcess run = grantline.run(cluster.hub(), "--write=all");
    assertThat(grantline.command("cluster", "rebind", TestCluster.NAME).error())
        .contains("is alive");
    int logged = grantline.records().loggedObjects(TestCluster.NAME).size();

    cluster.rebuild();
    rollout.copyTo(cluster.hub());
    cluster.hub().delete(rollout.versionGrant());

    run.awaitLog("The name hub is bound to the cluster whose kube-system has uid");
    assertThat(grantline.command("bridge", "--write=none").error()).contains("cluster rebind");
    assertThat(grantline.records().loggedObjects(TestCluster.NAME)).hasSize(logged);
    assertThat(release().reasons()).isEmpty();

    grantline.command("cluster", "rebind", TestCluster.NAME).succeeded();

    // Each object is a new one with an old name.
    new ExpectedOutcome(grantline, cluster.hub())
        .revoked(rollout.versionGrant())
        .history(rollout.release(), GRANTED, ENDED, DENIED)
        .history(rollout.target(), GRANTED, ENDED, GRANTED)
        .history(rollout.binding(), GRANTED, ENDED, GRANTED)
        .holds();
  }

  @Test
  void retiringEndsEveryAccessWithoutAnAlertAndDropsTheMetrics(Installation grantline) {
    TestCluster hub = cluster.hub();
    grantline.set("KUBECONFIG", hub.kubeconfig().toString());
    GrantlineProcess topology = grantline.start("topology").awaitReady();
    GrantlineProcess bridge = grantline.start("bridge").awaitReady();
    hub.delete(rollout.versionGrant());
    eventually(() -> assertThat(topology.metric("grantline_revocations_total")).isOne());
    Topics topics = grantline.records().topics();
    try (var stalled = topics.kafka().producer("neighbour")) {
      // Until it times out, this transaction hides the bridge's heartbeats from readers.
      stalled.initTransactions();
      GrantlineProcess retire = grantline.start("cluster", "retire", TestCluster.NAME);
      stalled.beginTransaction();
      var unused = stalled.send(topics.record(Topic.CHECKPOINTS, Keys.of("neighbour"), null));
      assertThat(retire.awaitExit().error()).contains("is alive");
    }
    assertThat(grantline.command("cluster", "retire", "hbu").error()).contains("no cluster");

    bridge.stop();
    grantline.command("cluster", "retire", TestCluster.NAME).succeeded();

    eventually(() -> assertThat(topology.get("/metrics").body()).doesNotContain("cluster=\"hub\""));
    eventually(
        () ->
            assertThat(grantline.records().trail(TestCluster.NAME, AccessChange.class))
                .filteredOn(change -> change.getCause().getRetired())
                .extracting(AccessChange::getFrom)
                .containsExactlyInAnyOrder(rollout.target(), rollout.binding()));
    assertThat(grantline.command("audit", "access", "-o", "json").json().path("items")).isEmpty();
    assertThat(bridge.restart().awaitExit().error()).contains("is retired");

    grantline.command("cluster", "rebind", TestCluster.NAME).succeeded();
    bridge.restart();
    grantline.start("sink");

    new ExpectedOutcome(grantline, hub)
        .revoked(rollout.versionGrant(), rollout.release())
        .then(List.of(rollout.release()), DENIED)
        .history(rollout.target(), GRANTED, ENDED, GRANTED)
        .history(rollout.binding(), GRANTED, ENDED, GRANTED)
        .holds();
  }

  private StoredObject release() {
    return cluster.hub().get(rollout.release());
  }

  private List<StoredObject> bindings() {
    return cluster.hub().list(Kind.RELEASE_BINDING, rollout.provider());
  }
}
