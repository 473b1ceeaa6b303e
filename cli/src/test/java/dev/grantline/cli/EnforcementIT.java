package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.registryBinding;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.kafka.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One process with the documented rights, and three new tenants for each test. */
@EndToEnd
@NeedsKubernetes
class EnforcementIT {
  private static final String VERSION = "ComponentVersionResolved";
  private static final String LONG_AGO = "2020-01-01T00:00:00Z";

  private static TestCluster hub;
  private static GrantlineProcess run;
  private static TopicContents records;

  private ThreeTenants rollout;

  @BeforeAll
  static void start(TestCluster cluster, Installation grantline) {
    hub = cluster;
    Path kubeconfig = hub.kubeconfigWith("grantline-read", "grantline-write-status");
    run = grantline.run(hub, "--kubeconfig=" + kubeconfig, "--grant-annotation=ticket");
    records = grantline.records();
  }

  @BeforeEach
  void rollOut() {
    rollout = ThreeTenants.in(hub).awaitResolved(hub);
  }

  @Test
  void deletingGrantsRefusesEveryAffectedObjectAndNoOther() {
    ThreeTenants bystander = ThreeTenants.in(hub).awaitResolved(hub);
    ObjectId second = hub.create(release(rollout.provider(), "second", rollout.version()));
    ObjectId pull = hub.create(registryBinding("pull", rollout.registry(), rollout.target()));
    hub.await(second, VERSION, "Resolved");
    hub.await(pull, "TargetResolved", "Resolved");

    try (WriteHistory history = hub.recordWrites()) {
      hub.delete(rollout.versionGrant());
      assertThat(hub.await(rollout.release(), VERSION, "NotGranted").path("message").asString())
          .isEqualTo(
              "no ReferenceGrant permits access to ComponentVersion in namespace "
                  + rollout.catalog());
      hub.await(second, VERSION, "NotGranted");
      hub.await(rollout.target(), "ReleasesRendered", "MissingDependencies");

      hub.delete(rollout.registryGrant());
      hub.await(rollout.target(), "RegistryResolved", "NotGranted");

      hub.delete(rollout.targetGrant());
      hub.await(rollout.binding(), "TargetResolved", "NotGranted");
      hub.await(pull, "TargetResolved", "NotGranted");
      hub.await(rollout.target(), "ReleasesRendered", "NoReleaseBindings");

      assertThat(history.writes())
          .extracting(write -> write.id().getNamespace())
          .isNotEmpty()
          .doesNotContain(bystander.provider(), bystander.user());
    }
    assertThat(records.alerts())
        .filteredOn(alert -> alert.toString().contains('"' + rollout.catalog() + '"'))
        .hasSize(1);
  }

  @Test
  void theManualsJavaExamplePrintsARevocation(Installation scratch) {
    hub.delete(rollout.versionGrant());

    scratch
        .launchedBy(Path.of(System.getProperty("java.home"), "bin", "java"))
        .start(
            "-cp",
            Installation.ROOT.resolve("cli/target/lib") + "/*",
            Installation.ROOT.resolve(
                "example/src/main/java/dev/grantline/example/PrintRevocations.java"),
            records.topics().kafka().servers(),
            records.topics().name(Topic.ACCESS),
            "example")
        .awaitOutput(
            "hub: %s revoked {Release=1}".formatted(Names.describe(rollout.versionGrant())));
  }

  @Test
  void grantingAgainLiftsTheRefusal() {
    hub.delete(rollout.versionGrant());
    hub.await(rollout.release(), VERSION, "NotGranted");

    hub.create(
        grant(
            rollout.catalog(), "again", Kind.COMPONENT_VERSION, rollout.provider(), Kind.RELEASE));

    rollout.awaitResolved(hub);
    assertThat(hub.get(rollout.release()).at("/status/effectiveUniqueName")).isEqualTo("component");
  }

  @Test
  void writesAndLogsNothingAtRest() {
    try (WriteHistory history = hub.recordWrites()) {
      records.awaitHeartbeats(TestCluster.NAME);
      double requests = run.metric("grantline_sink_writes_total");
      List<Event> log = records.log(TestCluster.NAME);

      records.awaitHeartbeats(TestCluster.NAME);

      assertThat(history.writes()).isEmpty();
      assertThat(run.metric("grantline_sink_writes_total")).isEqualTo(requests);
      assertThat(records.log(TestCluster.NAME)).isEqualTo(log);
    }
  }

  @Test
  void theTransitionTimeMovesOnlyWithTheStatus() {
    ObjectId release = rollout.release();
    hub.delete(rollout.version());
    JsonNode missing = hub.await(release, VERSION, "NotFound");
    hub.patchStatus(
        release,
        "{conditions: [%s]}".formatted(((ObjectNode) missing).put("lastTransitionTime", LONG_AGO)));

    hub.delete(rollout.versionGrant());
    assertThat(hub.await(release, VERSION, "NotGranted").path("lastTransitionTime").asString())
        .isEqualTo(LONG_AGO);

    hub.create(componentVersion(rollout.provider(), "v1"));
    hub.patch(release, "{spec: {componentVersionRef: {namespace: null}}}");
    JsonNode resolved = hub.await(release, VERSION, "Resolved");
    assertThat(resolved.path("lastTransitionTime").asString()).isGreaterThan(LONG_AGO);
    assertThat(resolved.path("observedGeneration").asInt()).isEqualTo(2);
  }

  @Test
  void repairsItsOwnConditionAndKeepsOthers() {
    hub.patchStatus(
        rollout.release(),
        "{conditions: [{type: 'Theirs', status: 'True', reason: 'Kept', message: '', lastTransitionTime: '%s'}]}"
            .formatted(LONG_AGO));

    hub.await(rollout.release(), VERSION, "Resolved");

    assertThat(hub.get(rollout.release()).reason("Theirs")).isEqualTo("Kept");
  }

  @Test
  void aRevocationLeavesAFewEventsThatNameTheGrant() {
    IntStream.range(0, 15)
        .mapToObj(n -> hub.create(release(rollout.provider(), "app-" + n, rollout.version())))
        .toList()
        .forEach(release -> hub.await(release, VERSION, "Resolved"));

    hub.delete(rollout.versionGrant());

    // The grant's own Event is written last.
    eventually(() -> assertThat(hub.events(rollout.catalog())).hasSize(1));
    assertThat(hub.events(rollout.catalog()).get(0).path("message").asString())
        .contains("Objects that lost access: 16");
    assertThat(hub.events(rollout.provider()))
        .hasSize(10)
        .allSatisfy(
            event ->
                assertThat(event.path("message").asString())
                    .startsWith("ReferenceGrant " + rollout.catalog() + "/versions was deleted"));
  }

  @Test
  void aMalformedObjectAffectsOnlyItself() {
    hub.create(new ObjectDraft(Kind.REFERENCE_GRANT, rollout.catalog(), "empty"));
    hub.create(
        new ObjectDraft(Kind.REFERENCE_GRANT, rollout.catalog(), "misspelt")
            .with("/spec/from", "[{kind: 'Relaese'}]"));
    ObjectId aimless = hub.create(new ObjectDraft(Kind.RELEASE, rollout.provider(), "aimless"));
    ObjectId astray =
        hub.create(
            release(
                rollout.provider(), "astray", Kind.COMPONENT_VERSION.id("No/Such Place", "v1")));
    ObjectId typo =
        hub.create(
            profile(rollout.provider(), "typo", rollout.release())
                .with("/spec/targetSelector", "{matchExpressions: [{key: 'a', operator: 'Is'}]}"));

    hub.await(aimless, VERSION, "NotFound");
    hub.await(astray, VERSION, "NotGranted");
    hub.await(typo, "TargetsMatched", "InvalidSelector");
    assertThat(hub.get(rollout.release()).reason(VERSION)).isEqualTo("Resolved");

    hub.delete(rollout.versionGrant());
    hub.await(rollout.release(), VERSION, "NotGranted");
    assertThat(records.raw(Topic.DEAD_LETTERS)).isEmpty();
  }

  @Test
  void theLogIsNumberedAndChained() {
    List<Logged> log = records.read(Topic.EVENTS, TestCluster.NAME, Logged::decode);

    assertThat(log).extracting(logged -> logged.event().getTime()).hasSizeGreaterThan(8).isSorted();
    for (int i = 0; i < log.size(); i++) {
      assertThat(log.get(i).event().getSequence()).isEqualTo(i + 1L);
      assertThat(log.get(i).event().getPrevious())
          .isEqualTo(i == 0 ? Hashes.NONE : log.get(i - 1).hash());
    }
  }

  @Test
  void noTopicHoldsASecret() {
    hub.patch(
        rollout.versionGrant(), "{metadata: {annotations: {ticket: 'OPS-7', note: 'hunter2'}}}");
    hub.patch(rollout.target(), "{spec: {userdata: {password: 'hunter2'}}}");
    hub.patch(
        rollout.release(),
        "{metadata: {annotations: {ticket: 'hunter2'}}, spec: {values: {password: 'hunter2'}}}");

    eventually(
        () -> {
          assertThat(textOf(Topic.EVENTS)).contains("OPS-7");
          assertThat(records.loggedObjects(TestCluster.NAME))
              .filteredOn(Set.of(rollout.target(), rollout.release())::contains)
              .hasSize(4);
        });
    assertThat(Topic.values()).noneMatch(topic -> textOf(topic).contains("hunter2"));
  }

  @Test
  void aChangeOfStatusIsNotAnEvent() {
    // Both have had their status written, which also moved the binding's generation. A watch keeps
    // its order, so once the deletions are logged, those writes have been seen.
    hub.delete(rollout.release());
    hub.delete(rollout.binding());
    eventually(
        () ->
            assertThat(records.log(TestCluster.NAME, ObjectGone.class))
                .extracting(ObjectGone::getId)
                .contains(rollout.release(), rollout.binding()));

    assertThat(records.log(TestCluster.NAME, ObjectSeen.class))
        .extracting(seen -> seen.getObject().getId())
        .containsOnlyOnce(rollout.release(), rollout.binding());
  }

  @Test
  void servesProbesAndMetrics() {
    assertThat(run.get("/healthz").statusCode()).isEqualTo(200);
    assertThat(run.get("/readyz").body()).isEqualTo("ok\n");
    assertThat(run.get("/metrics").body())
        .contains(
            "grantline_ready{cluster=\"hub\",role=\"bridge\"} 1.0",
            "grantline_ready{cluster=\"hub\",role=\"sink\"} 1.0");
    assertThat(run.metric("grantline_bridge_events_total")).isPositive();
    assertThat(run.metric("grantline_enforcement_seconds_count")).isPositive();
  }

  private static String textOf(Topic topic) {
    return records.raw(topic).stream()
        .filter(record -> record.value() != null)
        .map(record -> new String(record.value(), UTF_8))
        .toList()
        .toString();
  }
}
