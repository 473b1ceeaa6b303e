package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.ProxyFault.refusal;
import static dev.grantline.cli.harness.ProxyFault.tooManyRequests;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.Waiting.eventually;
import static dev.grantline.schemas.Kind.REFERENCE_GRANT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.ProxyFault.Passage;
import dev.grantline.cli.harness.ProxyFault.Request;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.kube.Api;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectGone;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * An API server that misbehaves, under one process with {@code --write all}. Each test deletes one
 * grant meanwhile. That must be enforced, and nothing else may seem deleted.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class ApiFaultsIT {
  private static final String VERSION = "ComponentVersionResolved";

  private static TestCluster hub;
  private static Installation grantline;
  private static FaultProxy proxy;
  private static ThreeTenants rollout;
  private static GrantlineProcess run;
  private static ExpectedOutcome aftermath;

  private WriteHistory history;

  @BeforeAll
  static void start(TestCluster cluster, Installation installation) {
    hub = cluster;
    grantline = installation;
    rollout = ThreeTenants.in(hub);
    hub.create(profile(rollout.provider(), "all", rollout.release()));
    hub.create(
        grant(rollout.provider(), "charts", Kind.REGISTRY, rollout.user(), Kind.RENDER_ARTIFACT));
    hub.create(
        new ObjectDraft(Kind.RENDER_ARTIFACT, rollout.user(), "chart")
            .with(
                "/spec/registryRef",
                "{name: 'charts', namespace: '%s'}".formatted(rollout.provider())));
    proxy = new FaultProxy(hub);
    String token =
        hub.tokenWith(
            "grantline-read", "grantline-write-status", "grantline-write-all", "grantline-lead");
    Path kubeconfig = new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
    run = grantline.run(hub, "--write=all", "--kubeconfig=" + kubeconfig);
    aftermath = new ExpectedOutcome(grantline, hub).withBindings();
    aftermath.settles();
  }

  @BeforeEach
  void recordWrites() {
    run.awaitReady();
    history = hub.recordWrites();
  }

  @AfterEach
  void onlyTheGrantWasLost() {
    hub.await(rollout.release(), VERSION, "NotGranted");
    rollout.regrantVersions(hub);
    aftermath
        .revoked(rollout.versionGrant(), rollout.release())
        .then(List.of(rollout.release()), Change.GRANTED)
        .holds();
    history.close();
    assertThat(history.writes())
        .extracting(StoredObject::id)
        .containsOnly(rollout.versionGrant(), rollout.release(), rollout.target());
    assertThat(grantline.records().log(TestCluster.NAME, ObjectGone.class))
        .extracting(ObjectGone::getId)
        .containsOnly(rollout.versionGrant());
  }

  @AfterAll
  static void stop() {
    run.kill();
    proxy.close();
  }

  @Test
  void aSilentWatchIsNoticedAndTheGapStartsBeforeTheSilence() {
    Instant revokedAt;
    try (ProxyFault unused =
        proxy.inject(call -> call.watches(REFERENCE_GRANT), Passage.SWALLOWED)) {
      revokedAt = revoke();
      run.awaitLog("The watch of referencegrants went silent.");
    }
    assertInGap(revokedAt, REFERENCE_GRANT);
  }

  @Test
  void aWatchThatIsGoneIsFollowedByAList() {
    Instant revokedAt;
    try (ProxyFault unused =
        proxy.inject(call -> call.watches(REFERENCE_GRANT), Passage.FORGOTTEN)) {
      revokedAt = revoke();
      run.awaitLog("ended the watch of referencegrants: too old resource version");
    }
    assertInGap(revokedAt, REFERENCE_GRANT);
  }

  @Test
  void anUnavailableGroupIsWaitedFor() {
    outlast(call -> call.path().contains(Kind.GROUP), refusal(503), "answered 503");
  }

  @Test
  void aForbiddenKindIsNotAnEmptyOne() {
    outlast(call -> call.reads(REFERENCE_GRANT), refusal(403), "deploy/rbac.yaml");
  }

  @Test
  void aKindThatIsNotFoundIsNotAnEmptyOne() {
    outlast(call -> call.reads(Kind.TARGET), refusal(404), "answered 404");
  }

  @Test
  void aListWithoutItemsIsNotAnEmptyOne() {
    outlast(
        call -> call.lists(REFERENCE_GRANT),
        new ProxyFault.Answer(200, Map.of(), "{\"metadata\": {\"resourceVersion\": \"0\"}}"),
        "is not a list");
  }

  @Test
  void aForbiddenKindThatNoConditionNeedsHoldsUpNothing() {
    Instant revokedAt;
    try (ProxyFault fault = proxy.inject(call -> call.reads(Kind.RENDER_ARTIFACT), refusal(403))) {
      fault.awaitStrikes(1);
      run.awaitLog("carrying on without renderartifacts");
      revokedAt = revoke();
      hub.await(rollout.release(), VERSION, "NotGranted");
      run.awaitReady();
    }
    assertInGap(revokedAt, Kind.RENDER_ARTIFACT);
    assertThat(TrailGaps.at(revokedAt, grantline, TestCluster.NAME))
        .doesNotContain(REFERENCE_GRANT.qualifiedName());
  }

  @Test
  void aThrottledListWaitsAsLongAsAsked() {
    // Longer than any back-off of its own.
    Duration asked = Duration.ofSeconds(6);
    try (ProxyFault fault =
        proxy.inject(call -> call.lists(REFERENCE_GRANT), tooManyRequests(asked))) {
      proxy.endWatches(call -> call.watches(REFERENCE_GRANT));
      fault.awaitStrikes(1);
      revoke();
      List<Request> lists = fault.awaitStrikes(2);
      assertThat(lists.get(1).since(lists.get(0))).isGreaterThanOrEqualTo(asked);
    }
  }

  @Test
  void aThrottledWriteWaitsAsLongAsAsked() {
    Duration asked = Duration.ofSeconds(2);
    String status = Api.path(rollout.release()) + "/status";
    try (ProxyFault fault =
        proxy.inject(call -> call.path().equals(status), tooManyRequests(asked))) {
      revoke();
      List<Request> writes = fault.awaitStrikes(2);
      assertThat(writes.get(1).since(writes.get(0))).isGreaterThanOrEqualTo(asked);
    }
  }

  /** Keeps the bridge from listing for two attempts, and revokes between them. */
  private void outlast(Predicate<Request> requests, ProxyFault.Answer answer, String explanation) {
    Instant revokedAt;
    try (ProxyFault fault = proxy.inject(requests, answer)) {
      proxy.endWatches(Request::isWatch);
      eventually(
          () ->
              assertThat(run.get("/readyz").body())
                  .containsPattern("bridge of hub: .*" + explanation));
      revokedAt = revoke();
      fault.awaitStrikes(fault.awaitStrikes(1).size() + 1);
      assertThat(hub.get(rollout.release()).reason(VERSION)).isEqualTo("Resolved");
    }
    assertInGap(revokedAt, REFERENCE_GRANT);
  }

  /** Returns a time just before the deletion. */
  private static Instant revoke() {
    Instant now = Instant.now();
    hub.delete(rollout.versionGrant());
    return now;
  }

  private static void assertInGap(Instant time, Kind kind) {
    eventually(
        () ->
            assertThat(TrailGaps.at(time, grantline, TestCluster.NAME))
                .contains(kind.qualifiedName()));
  }
}
