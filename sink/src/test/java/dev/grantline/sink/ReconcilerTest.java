package dev.grantline.sink;

import static dev.grantline.sink.SampleObjects.observed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Generated;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs each write when the test says, on a clock that the test moves. */
class ReconcilerTest implements Reconciler.WriteSteps {
  private static final ObjectId APP = Kind.RELEASE.id("a", "app");
  private static final ObjectId GRANT = Kind.REFERENCE_GRANT.id("a", "g");
  private static final String GRANT_FIELDS =
      "metadata: {labels: {'%s': 't', '%s': 'a'}}, %s"
          .formatted(
              Names.TEMPLATE, Names.TENANT, SampleObjects.grant(Kind.PROFILE, "b", Kind.TARGET));
  private static final String REFUSED =
      "status: {conditions: [{type: 'T', status: 'False', reason: 'NotGranted', message: '', observedGeneration: 1}]}";

  private final FakePipeline pipeline = new FakePipeline();
  private final Deque<Runnable> inFlight = new ArrayDeque<>();
  private final List<String> sent = new ArrayList<>();
  private final Set<String> contradicted = new HashSet<>();
  private final Set<String> failing = new HashSet<>();
  private final Set<String> stillGranted = new HashSet<>();
  private final List<String> changes = new ArrayList<>();
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private long now;
  private Reconciler reconciler = withSlots(2);

  @Test
  void writesNothingBeforeTheFirstBarrierHasPassed() {
    want(APP, "NotGranted");
    assertThat(settle()).isEmpty();

    catchUp();
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void pausesWhileTheTopologyReplays() {
    catchUp();
    pipeline.applied(2);
    want(APP, "NotGranted");
    assertThat(settle()).isEmpty();

    pipeline.applied(5);
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void onlyRefusalsAreWrittenWhileTheTopologyLags() {
    lag();
    want(APP, "NotGranted");
    want(Kind.RELEASE.id("a", "other"), "NotFound");
    assertThat(settle()).containsExactly("app");

    pipeline.applied(10);
    assertThat(settle()).containsExactly("other");
  }

  @Test
  void aRefusalContradictedDuringLagIsNoFaultAndIsNotDelayedAfterwards() {
    lag();
    stillGranted.add("app");
    want(APP, "NotGranted");
    assertThat(settle()).isEmpty();
    assertThat(reconciler.unwritten()).isOne();
    assertThat(registry.get("grantline.sink.unconfirmed").counter().count()).isZero();

    pipeline.applied(10);
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void aContradictedRefusalIsTriedAgainWhileTheLagLasts() {
    lag();
    stillGranted.add("app");
    want(APP, "NotGranted");
    assertThat(settle()).isEmpty();

    stillGranted.clear();
    pass(2);
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void whatConsistentReadsCannotConfirmWaitsForTheLagToEnd() {
    lag();
    String rendered = "{type: 'ReleasesRendered', status: 'False', reason: 'NoReleaseBindings'}";
    ObservedObject before = observed(APP, "status: {conditions: [%s]}".formatted(rendered));
    Condition refused = new Condition("T", false, "NotGranted", "");
    DesiredStatus status = SampleObjects.status(before.state(), refused, null);
    Condition missing = new Condition("ReleasesRendered", false, "MissingDependencies", "");
    reconciler.observe(APP, before);
    desire(
        Aspect.STATUS,
        APP,
        DesiredStatus.newBuilder(status).setConditions(List.of(refused, missing)).build());
    settle();
    reconciler.observe(APP, observed(APP, REFUSED.replace("]", ", " + rendered + "]")));
    pipeline.raiseBarrier();
    pipeline.beat(20);
    pipeline.pass(Duration.ofSeconds(3));
    pipeline.applied(10);
    pipeline.beat(30);
    pipeline.applied(20);
    settle();
    assertThat(changes).containsExactly("T=False/NotGranted");

    pipeline.applied(30);
    settle();
    assertThat(changes).endsWith("ReleasesRendered=False/MissingDependencies").hasSize(2);
    assertThat(registry.get("grantline.sink.disagreements").counter().count()).isZero();
  }

  @Test
  void aWriteThatWaitedForASlotIsSentIfItStillHolds() throws InterruptedException {
    assertThat(sentAfterWaitingForASlot(() -> {})).containsExactly("b1", "app");
  }

  @Test
  void aWriteThatWaitedForASlotIsConfirmedAgain() throws InterruptedException {
    assertThat(sentAfterWaitingForASlot(() -> contradicted.add("app"))).containsExactly("b1");
  }

  @Test
  void aWriteThatWaitedForASlotIsAbandonedIfTheDesireHasMoved() throws InterruptedException {
    assertThat(sentAfterWaitingForASlot(() -> reconciler.desire(Aspect.STATUS, APP, null)))
        .containsExactly("b1");
    assertThat(reconciler.isIdle()).isTrue();
  }

  @Test
  void refusalsGoFirstAndNamespacesTakeTurns() {
    reconciler = withSlots(1);
    List.of("a1", "a2").forEach(name -> want(Kind.RELEASE.id("a", name), "NotFound"));
    want(Kind.RELEASE.id("b", "b1"), "NotFound");
    want(Kind.RELEASE.id("c", "refusal"), "NotGranted");
    catchUp();

    assertThat(settle()).containsExactly("refusal", "a1", "b1", "a2");
  }

  @Test
  void aWriteIsNotRepeatedBeforeTheWatchShowsIt() {
    catchUp();
    want(APP, "NotGranted");
    settle();

    pass(10);
    catchUp();
    assertThat(settle()).isEmpty();
    reconciler.observe(APP, observed(APP, REFUSED));
    assertThat(reconciler.unwritten()).isZero();
  }

  @Test
  void aRepairWaitsForNewerKnowledgeAndThenBacksOff() {
    catchUp();
    want(APP, "NotGranted");
    reconciler.observe(APP, observed(APP, REFUSED));
    reconciler.observe(APP, observed(APP, ""));
    pass(60);
    assertThat(settle()).isEmpty();
    pipeline.catchUp(5);
    assertThat(settle()).containsExactly("app");

    reconciler.observe(APP, observed(APP, REFUSED));
    reconciler.observe(APP, observed(APP, ""));
    pipeline.catchUp(5);
    assertThat(settle()).isEmpty();
    pass(1);
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void puttingLabelsBackIsARepairLikeAnyOther() {
    catchUp();
    reconciler.observe(GRANT, observed(GRANT, GRANT_FIELDS));
    reconciler.beginWatching(Kind.REFERENCE_GRANT);
    desire(Aspect.PRESENCE, GRANT, generated());
    assertThat(reconciler.unwritten()).isZero();

    reconciler.observe(GRANT, observed(GRANT, ""));
    desire(Aspect.PRESENCE, GRANT, Generated.reclaiming(generated(), "g"));
    assertThat(settle()).isEmpty();

    pipeline.catchUp(5);
    assertThat(settle()).containsExactly("g");
  }

  @Test
  void aGeneratedGrantWithOtherEntriesIsWritten() {
    catchUp();
    reconciler.observe(GRANT, observed(GRANT, GRANT_FIELDS.replace("'b'", "'c'")));
    reconciler.beginWatching(Kind.REFERENCE_GRANT);
    desire(Aspect.PRESENCE, GRANT, generated());

    assertThat(settle()).containsExactly("g");
  }

  @Test
  void anObjectOfAKindThatIsNotWatchedIsNotTakenForAbsent() {
    catchUp();
    desire(Aspect.PRESENCE, GRANT, generated());
    assertThat(settle()).isEmpty();

    reconciler.beginWatching(Kind.REFERENCE_GRANT);
    reconciler.endWatching(Kind.REFERENCE_GRANT);
    assertThat(settle()).isEmpty();

    reconciler.beginWatching(Kind.REFERENCE_GRANT);
    assertThat(settle()).containsExactly("g");
  }

  @Test
  void aWithdrawnDesireIsNotWritten() {
    want(APP, "NotGranted");
    reconciler.desire(Aspect.STATUS, APP, null);
    catchUp();

    assertThat(settle()).isEmpty();
  }

  @Test
  void aContradictedWriteIsHeldBackAndTriedAgain() {
    catchUp();
    contradicted.add("app");
    want(APP, "NotFound");
    assertThat(settle()).isEmpty();

    contradicted.clear();
    pass(1);
    assertThat(settle()).containsExactly("app");
  }

  @Test
  void aWriteThatFailsHoldsUpNoOther() {
    reconciler = withSlots(1);
    failing.add("app");
    want(APP, "NotGranted");
    want(Kind.RELEASE.id("a", "next"), "NotFound");
    catchUp();

    assertThat(settle()).containsExactly("app", "next");
  }

  @Test
  void nothingIsSentAfterAWatchHasBroken() {
    catchUp();
    want(APP, "NotGranted");
    reconciler.tick();

    reconciler.stop();

    assertThat(settle()).isEmpty();
  }

  @Test
  void slowConfirmationsOfOneNamespaceGiveWayToAnothersRefusal() {
    catchUp();
    List.of("a1", "a2", "a3").forEach(name -> want(Kind.RELEASE.id("a", name), "NotGranted"));
    reconciler.tick();
    want(Kind.RELEASE.id("b", "b1"), "NotGranted");
    reconciler.tick();
    assertThat(inFlight).hasSize(2);

    pass(1);
    reconciler.tick();
    assertThat(inFlight).hasSize(3);
    inFlight.removeLast().run();
    assertThat(settle()).containsExactly("b1", "a1", "a2", "a3");
  }

  @Test
  void aNamespaceWithSlowWritesDoesNotGatherEverySlot() {
    List.of("a1", "a2").forEach(name -> want(Kind.RELEASE.id("a", name), "NotGranted"));
    List.of("b1", "b2").forEach(name -> want(Kind.RELEASE.id("b", name), "NotGranted"));
    catchUp();
    reconciler.tick();

    inFlight.removeLast().run();
    inFlight.removeLast().run();

    assertThat(sent).containsExactly("b1", "b2");
  }

  @Override
  public void confirm(ApiWrite write, long neededSince, boolean lagging) {
    if ((lagging ? stillGranted : contradicted).contains(write.id().getName())) {
      throw new WriteConfirmation.Contradicted();
    }
  }

  @Override
  public void send(ApiWrite write) {
    if (write instanceof ApiWrite.SetStatus status) {
      changes.addAll(status.changes());
    }
    sent.add(write.id().getName());
    if (failing.contains(write.id().getName())) {
      throw new Problem("too large");
    }
  }

  private Reconciler withSlots(int slots) {
    return new Reconciler(
        pipeline.freshness,
        this,
        new WriteThrottle(slots, () -> now),
        new SinkMeters("hub", registry),
        InstantSource.fixed(Instant.EPOCH),
        () -> now,
        inFlight::add);
  }

  /** The writes that were sent since the last call, once all that are due have been made. */
  private List<String> settle() {
    reconciler.tick();
    while (!inFlight.isEmpty()) {
      inFlight.remove().run();
    }
    List<String> all = List.copyOf(sent);
    sent.clear();
    return all;
  }

  /** The write to "app" loses the only slot to "b1" during a slow confirmation. */
  private List<String> sentAfterWaitingForASlot(Runnable meanwhile) throws InterruptedException {
    reconciler = withSlots(1);
    catchUp();
    want(APP, "NotGranted");
    reconciler.tick();
    want(Kind.RELEASE.id("b", "b1"), "NotGranted");
    pass(1);
    reconciler.tick();
    Thread slow = new Thread(inFlight.remove());
    slow.start();
    while (slow.isAlive() && slow.getState() != Thread.State.WAITING) {
      slow.join(1);
    }
    meanwhile.run();
    inFlight.remove().run();
    slow.join();
    return settle();
  }

  /** Leaves the topology at 5, with the bridge at 10 for too long. */
  private void lag() {
    catchUp();
    pipeline.beat(10);
    pipeline.pass(Duration.ofSeconds(3));
  }

  private void catchUp() {
    pipeline.freshness.ticket();
    pipeline.catchUp(5);
  }

  private void pass(int seconds) {
    now += Duration.ofSeconds(seconds).toNanos();
  }

  private void want(ObjectId id, String reason) {
    ObservedObject object = observed(id, "");
    DesiredStatus status =
        SampleObjects.status(object.state(), new Condition("T", false, reason, ""), null);
    reconciler.observe(id, object);
    desire(Aspect.STATUS, id, status);
  }

  private void desire(Aspect aspect, ObjectId id, Object body) {
    reconciler.desire(aspect, id, new Desired(5L, Instant.EPOCH, body));
  }

  private static DesiredGenerated generated() {
    ObjectState grant =
        Normaliser.PLAIN.normalise(Kind.REFERENCE_GRANT, SampleObjects.object(GRANT, GRANT_FIELDS));
    return new DesiredGenerated(GRANT, grant.getLabels(), grant.getSpec(), null);
  }
}
