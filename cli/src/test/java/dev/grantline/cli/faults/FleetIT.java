package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Checkpoints;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One process and one partition for two clusters, which have the same namespaces and names. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class FleetIT {
  private static final String EDGE = "arn:aws:eks:eu-west-1:111122223333:cluster/edge";
  private static final String VERSION = "ComponentVersionResolved";
  private static final String[] ROLES = {
    "grantline-read", "grantline-write-status", "grantline-write-all", "grantline-lead"
  };

  private static Installation grantline;
  private static DisposableCluster second;
  private static TestCluster hub;
  private static TestCluster edge;
  private static FaultProxy toHub;
  private static FaultProxy toEdge;
  private static ThreeTenants rollout;
  private static ObjectId profile;
  private static GrantlineProcess run;
  private static ExpectedOutcome atHub;
  private static ExpectedOutcome atEdge;

  @BeforeAll
  static void start(TestCluster first, Installation installation) {
    grantline = installation;
    hub = first;
    second = new DisposableCluster();
    edge = second.hub();
    rollout = ThreeTenants.in(hub);
    rollout.copyTo(edge);
    profile = hub.create(profile(rollout.provider(), "all", rollout.release()));
    edge.create(profile(rollout.provider(), "all", rollout.release()));
    toHub = new FaultProxy(hub);
    toEdge = new FaultProxy(edge);
    Path kubeconfig =
        new KubeconfigDraft()
            .add(TestCluster.NAME, toHub, hub.tokenWith(ROLES))
            .add(EDGE, toEdge, edge.tokenWith(ROLES))
            .writeFor(grantline);
    run = grantline.run(hub, "--write=all", "--all-contexts", "--kubeconfig=" + kubeconfig);
    atHub = new ExpectedOutcome(grantline, hub).withBindings();
    atEdge = new ExpectedOutcome(grantline, edge, EDGE).withBindings();
    atHub.settles();
    atEdge.settles();
  }

  @AfterAll
  static void stop() throws IOException {
    run.kill();
    toHub.close();
    toEdge.close();
    second.close();
  }

  @Test
  void aGrantInOneClusterPermitsNothingInAnother() {
    List<StoredObject> hubsBindings = hub.list(Kind.RELEASE_BINDING, rollout.provider());
    ObjectId generated =
        hubsBindings.stream()
            .map(StoredObject::id)
            .filter(id -> !id.equals(rollout.binding()))
            .findAny()
            .orElseThrow();

    edge.delete(rollout.targetGrant());

    atEdge.revoked(rollout.targetGrant(), profile, rollout.binding(), generated).holds();
    atHub.holds();
    assertThat(hub.list(Kind.RELEASE_BINDING, rollout.provider())).isEqualTo(hubsBindings);
    assertThat(run.get("/metrics").body())
        .contains("grantline_revocations_total{cluster=\"%s\",in_use=\"true\"}".formatted(EDGE));
  }

  @Test
  void aBlackHoledClusterHoldsUpNoOtherAndItsGapIsAdmitted() {
    List<Duration> before = Stream.generate(FleetIT::revokeAndRegrantAtHub).limit(5).toList();
    List<Duration> during = new ArrayList<>();
    Instant revokedAt;

    try (ProxyFault unused = toEdge.inject(call -> true, ProxyFault.Passage.SWALLOWED)) {
      revokedAt = Instant.now();
      edge.delete(rollout.versionGrant());
      eventually(
          () -> {
            during.add(revokeAndRegrantAtHub());
            assertThat(run.get("/readyz").body()).contains("bridge of " + EDGE, "sink of " + EDGE);
          });
      during.add(revokeAndRegrantAtHub());
      // In Kafka and not only in memory, so that a bridge that restarts now still knows it.
      eventually(
          () ->
              assertThat(
                      Checkpoints.lastHeard(Checkpoints.head(grantline.records().topics(), EDGE)))
                  .isBeforeOrEqualTo(revokedAt));
      atHub.holds();
      assertThat(edge.get(rollout.release()).reason(VERSION)).isEqualTo("Resolved");
    }

    atEdge.revoked(rollout.versionGrant(), rollout.release()).holds();
    assertThat(TrailGaps.at(revokedAt, grantline, EDGE))
        .containsAll(Kind.ESSENTIAL.stream().map(Kind::qualifiedName).toList());
    assertThat(TrailGaps.at(revokedAt, grantline, TestCluster.NAME)).isEmpty();
    System.out.printf(
        "Revocations in the healthy cluster: %s before, %s during the other's outage%n",
        summary(before), summary(during));
  }

  /** Returns how long the revocation took to show. */
  private static Duration revokeAndRegrantAtHub() {
    long began = System.nanoTime();
    hub.delete(rollout.versionGrant());
    hub.await(rollout.release(), VERSION, "NotGranted");
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    rollout.regrantVersions(hub);
    hub.await(rollout.release(), VERSION, "Resolved");
    atHub
        .revoked(rollout.versionGrant(), rollout.release())
        .then(List.of(rollout.release()), Change.GRANTED);
    return took;
  }

  private static String summary(List<Duration> times) {
    List<Long> millis = times.stream().map(Duration::toMillis).sorted().toList();
    return "median %d ms and longest %d ms of %d"
        .formatted(millis.get(millis.size() / 2), millis.get(millis.size() - 1), millis.size());
  }
}
