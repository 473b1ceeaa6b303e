package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static dev.grantline.schemas.avro.Change.DENIED;
import static dev.grantline.schemas.avro.Change.ENDED;
import static dev.grantline.schemas.avro.Change.GRANTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.ProxyFault.Passage;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The log says one thing, and the API server or another controller says another. */
@EndToEnd
@NeedsKubernetes
class WriteConfirmationIT {
  private static final String VERSION = "ComponentVersionResolved";
  private static final String UNCONFIRMED = "grantline_sink_unconfirmed_total";
  private static final String DISAGREEMENTS = "grantline_sink_disagreements_total";

  private static TestCluster hub;
  private static Installation grantline;
  private static FaultProxy proxy;
  private static ThreeTenants rollout;
  private static ObjectId profile;
  private static ObjectId shared;
  private static ObjectId contested;
  private static GrantlineProcess run;
  private static ExpectedOutcome aftermath;

  @BeforeAll
  static void start(TestCluster cluster, Installation installation) {
    hub = cluster;
    grantline = installation.withShortWatches();
    rollout = ThreeTenants.in(hub);
    hub.patch(rollout.target(), "{metadata: {labels: {stage: 'test'}}}");
    profile =
        hub.create(
            profile(rollout.provider(), "staged", rollout.release())
                .with("/spec/targetSelector", "{matchLabels: {stage: 'test'}}"));
    ObjectId own = hub.create(componentVersion(rollout.provider(), "own"));
    shared = hub.create(release(rollout.provider(), "shared", own));
    contested = hub.create(release(rollout.provider(), "contested", own));
    proxy = new FaultProxy(hub);
    String token = hub.tokenWith("grantline-read", "grantline-write-status", "grantline-write-all");
    Path kubeconfig = new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
    run = grantline.run(hub, "--write=all", "--leader-elect=false", "--kubeconfig=" + kubeconfig);
    aftermath = new ExpectedOutcome(grantline, hub).withBindings();
    aftermath.settles();
  }

  @AfterAll
  static void stop() {
    run.kill();
    proxy.close();
  }

  @Test
  void aLaggingWatchOfTargetsDeletesNoBinding() {
    try (WriteHistory history = hub.recordWrites()) {
      double unconfirmed = run.metric(UNCONFIRMED);
      try (ProxyFault unused = proxy.inject(call -> call.watches(Kind.TARGET), Passage.BEHIND)) {
        // The Target is selected throughout, but the log has the new selector and the old label.
        hub.patch(rollout.target(), "{metadata: {labels: {ring: 'one'}}}");
        hub.patch(profile, "{spec: {targetSelector: {matchLabels: {ring: 'one'}}}}");
        eventually(() -> assertThat(run.metric(UNCONFIRMED)).isGreaterThan(unconfirmed));
      }
      aftermath.then(List.of(profile), ENDED).then(List.of(profile), GRANTED).holds();
      assertThat(history.writes())
          .extracting(StoredObject::id)
          .containsOnly(rollout.target(), profile);
    }
  }

  @Test
  @Tag("slow")
  void aLaggingWatchOfGrantsLiftsNoRefusal() {
    ObjectId secret = Kind.COMPONENT_VERSION.id(rollout.user(), "secret");
    ObjectId refused = hub.create(release(rollout.provider(), "refused", secret));
    hub.await(refused, VERSION, "NotGranted");

    try (WriteHistory history = hub.recordWrites()) {
      double unconfirmed = run.metric(UNCONFIRMED);
      try (ProxyFault unused =
          proxy.inject(call -> call.watches(Kind.REFERENCE_GRANT), Passage.BEHIND)) {
        // The grant is gone before the Release turns to the catalog, but the log still has it.
        hub.delete(rollout.versionGrant());
        hub.patch(
            refused,
            "{spec: {componentVersionRef: {name: 'v1', namespace: '%s'}}}"
                .formatted(rollout.catalog()));
        eventually(() -> assertThat(run.metric(UNCONFIRMED)).isGreaterThan(unconfirmed));
      }
      aftermath
          .formerly(refused, secret, DENIED)
          .revoked(rollout.versionGrant(), rollout.release(), refused)
          .holds();
      assertThat(history.writes())
          .filteredOn(write -> write.id().equals(refused))
          .extracting(write -> write.reason(VERSION))
          .containsOnly("NotGranted");
    }
  }

  @Test
  @Tag("slow")
  void aControllerThatAgreesCausesNoWrite() {
    String before = "2020-01-01T00:00:00Z";
    String agreed =
        hub.get(shared).condition(VERSION).toString().replaceAll("\\d{4}-[\\d-]+T[\\d:]+Z", before);
    double writes = run.metric("grantline_sink_writes_total");

    hub.patchStatus(shared, "{conditions: [%s, %s]}".formatted(condition("Rendered"), agreed));
    StoredObject left = hub.get(shared);
    grantline.records().awaitHeartbeats(TestCluster.NAME);

    assertThat(left.condition(VERSION).path("lastTransitionTime").asString()).isEqualTo(before);
    assertThat(hub.get(shared)).isEqualTo(left);
    assertThat(run.metric("grantline_sink_writes_total")).isEqualTo(writes);
    aftermath.holds();
  }

  @Test
  @Tag("slow")
  void aControllerThatDisagreesIsAnsweredEverMoreSlowlyAndCounted() {
    double before = run.metric(DISAGREEMENTS);

    // The first repair waits for a heartbeat alone.
    for (int seconds : List.of(0, 1, 2, 4, 8)) {
      long began = System.nanoTime();
      hub.patchStatus(contested, "{conditions: [%s]}".formatted(condition(VERSION)));
      hub.await(contested, VERSION, "Resolved");
      assertThat(Duration.ofNanos(System.nanoTime() - began))
          .isGreaterThan(Duration.ofSeconds(seconds));
    }

    eventually(() -> assertThat(run.metric(DISAGREEMENTS)).isEqualTo(before + 5));
    aftermath.holds();
  }

  private static String condition(String type) {
    return "{type: '%s', status: 'False', reason: 'Rival', message: 'no', lastTransitionTime: '2020-01-01T00:00:00Z'}"
        .formatted(type);
  }
}
