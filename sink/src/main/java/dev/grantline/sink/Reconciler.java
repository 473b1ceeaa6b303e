package dev.grantline.sink;

import static java.util.Objects.requireNonNull;

import dev.grantline.kube.ApiFailure;
import dev.grantline.rules.Generated;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds what is desired and what is observed, and keeps writes in flight while they differ. It is
 * level-triggered: a queue entry names an object, and the write is decided when its turn comes.
 *
 * <p>A tenant can keep the topology lagging, and that must not hold up a neighbour's revocation. So
 * refusals are written even then, but only those that consistent reads confirm.
 */
final class Reconciler {
  /** The steps of a write. Each blocks, and throws if the write is not made. */
  interface WriteSteps {
    /** While the topology is lagging, a refusal needs confirming too. */
    void confirm(ApiWrite write, long neededSince, boolean lagging);

    void send(ApiWrite write) throws InterruptedException;
  }

  /**
   * A write in flight.
   *
   * @param whole whether it makes all of the change that is desired
   * @param lagging whether it was decided while the topology lagged
   */
  private record Attempt(
      ReconcileTask task,
      InFlightSlots.Slot slot,
      ApiWrite write,
      boolean whole,
      boolean lagging,
      long neededSince,
      Instant desiredAt) {}

  /** Thrown when a write is no longer called for after it waited for a slot. */
  private static final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** How often an unconfirmed refusal is tried again while the topology lags. */
  private static final Duration RECONFIRM_AFTER = Duration.ofSeconds(2);

  private final FreshnessTracker freshness;
  private final WriteSteps steps;
  private final InFlightSlots slots;
  private final SinkMeters meters;
  private final InstantSource clock;
  private final LongSupplier nanoTime;
  private final Executor threads;
  private final TrackedObjects objects = new TrackedObjects();
  private final FairWriteQueue<ReconcileTask> due = new FairWriteQueue<>();
  private final DeadlineQueue<ReconcileTask> paused = new DeadlineQueue<>();
  private final DeadlineQueue<ReconcileTask> awaitingFreshness = new DeadlineQueue<>();
  private final DeadlineQueue<ReconcileTask> unconfirmed = new DeadlineQueue<>();
  private final Set<Kind> watched = EnumSet.copyOf(Sink.KINDS);
  private final Map<Kind, Long> lastEventAt = new EnumMap<>(Kind.class);
  private volatile boolean stopped;

  Reconciler(
      FreshnessTracker freshness,
      WriteSteps steps,
      WriteThrottle throttle,
      SinkMeters meters,
      InstantSource clock,
      LongSupplier nanoTime,
      Executor threads) {
    this.freshness = freshness;
    this.steps = steps;
    this.slots = new InFlightSlots(throttle);
    this.meters = meters;
    this.clock = clock;
    this.nanoTime = nanoTime;
    this.threads = threads;
  }

  synchronized void observe(ObjectId id, @Nullable ObservedObject object) {
    TrackedObject entry = objects.entry(Kind.of(id).orElseThrow(), id);
    lastEventAt.put(entry.kind(), nanoTime.getAsLong());
    TrackedObject.Contents contents = entry.open();
    contents.observe(object);
    changed(entry, contents);
    dispatch();
  }

  /** All objects of a kind that is watched only when there is need have now been observed. */
  synchronized void beginWatching(Kind kind) {
    watched.add(kind);
    objects.all(kind).forEach(entry -> changed(entry, entry.open()));
  }

  /** Forgets what was observed of such a kind. */
  synchronized void endWatching(Kind kind) {
    watched.remove(kind);
    for (TrackedObject entry : objects.all(kind)) {
      TrackedObject.Contents contents = entry.open();
      contents.observe(null);
      changed(entry, contents);
    }
  }

  private void changed(TrackedObject entry, TrackedObject.Contents contents) {
    for (Aspect aspect : TrackedObject.ASPECTS) {
      long now = nanoTime.getAsLong();
      ReconcileTask task = entry.task(aspect, now);
      task.onObjectChanged(now);
      schedule(task, contents);
    }
  }

  synchronized void desire(Aspect aspect, ObjectId id, @Nullable Desired desired) {
    Kind kind = Kind.of(id).orElse(null);
    if (kind == null) {
      return;
    }
    long now = nanoTime.getAsLong();
    TrackedObject entry = objects.entry(kind, id);
    TrackedObject.Contents contents = entry.open();
    ReconcileTask task = entry.task(aspect, now);
    task.onDesiredChanged(now, isSameRepair(contents, aspect, desired));
    contents.desire(aspect, desired);
    schedule(task, contents);
  }

  /** Such a desired state keeps its back-off, in case a writer strips the labels over and over. */
  private static boolean isSameRepair(
      TrackedObject.Contents contents, Aspect aspect, @Nullable Desired next) {
    if (next == null || !(next.getBody() instanceof DesiredGenerated after)) {
      return false;
    }
    Desired old = contents.desired(aspect);
    return old != null
        && old.getBody() instanceof DesiredGenerated before
        && Generated.reclaiming(before, after.getReclaims()).equals(after);
  }

  /**
   * Starts the writes that are due. Call it after each poll, since it also ends timed waits. Throws
   * if a watch turns out to be silent, so that no refusal waits for that watch's own timeout.
   */
  synchronized void tick() {
    long now = nanoTime.getAsLong();
    boolean current = freshness.isCurrent();
    for (List<ReconcileTask> over :
        List.of(
            paused.take(time -> now - time >= 0),
            awaitingFreshness.take(freshness::hasPassed),
            unconfirmed.take(time -> current || now - time >= 0))) {
      for (ReconcileTask task : over) {
        Kind kind = task.entry().kind();
        if (task.provesWatchSilent(lastEventAt.getOrDefault(kind, now), now)) {
          throw new Problem("The watch of %s went silent.".formatted(kind.plural()));
        }
        schedule(task, task.entry().open());
      }
    }
    slots.reclaimFromSlowConfirmations(now);
    notifyAll();
    dispatch();
  }

  synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  /** Differences that are not yet written. */
  synchronized int unwritten() {
    return due.size()
        + paused.size()
        + awaitingFreshness.size()
        + unconfirmed.size()
        + slots.inFlight();
  }

  synchronized boolean isIdle() {
    return due.size() + unconfirmed.size() + slots.inFlight() == 0;
  }

  synchronized Optional<String> uidOf(ObjectId id) {
    return Optional.ofNullable(objects.find(id))
        .map(entry -> entry.open().observed())
        .map(object -> object.state().getUid());
  }

  /** Puts a task where it now belongs: in the queue, among those waiting, or at rest. */
  private void schedule(ReconcileTask task, TrackedObject.Contents contents) {
    if (task.isInFlight()) {
      return;
    }
    long now = nanoTime.getAsLong();
    Desired desired = contents.desired(task.aspect());
    paused.remove(task);
    awaitingFreshness.remove(task);
    unconfirmed.remove(task);
    // An object of a kind that is not being watched may exist, so it must not be created.
    if (desired == null || !watched.contains(task.entry().kind())) {
      rest(task);
      return;
    }
    if (task.awaitsWatch(now)) {
      paused.add(task, task.watchDeadline());
      return;
    }
    ApiWrite write = WritePlanner.decide(desired.getBody(), contents.observed(), clock.instant());
    if (write == null) {
      if (WritePlanner.applies(desired.getBody(), contents.observed())) {
        task.met();
      }
      rest(task);
      return;
    }
    task.unmet(freshness, now);
    if (task.isDue(freshness, now)) {
      due.add(task, write.urgency(), write.id().getNamespace());
      return;
    }
    due.remove(task);
    if (now - task.notBefore() < 0) {
      paused.add(task, task.notBefore());
    } else {
      awaitingFreshness.add(task, task.ticket());
    }
  }

  private void rest(ReconcileTask task) {
    due.remove(task);
    task.entry().rest(task);
    objects.dropIfEmpty(task.entry());
  }

  private void dispatch() {
    while (!stopped && due.size() > 0 && freshness.isCurrentOrLagging() && slots.hasRoom()) {
      boolean lagging = !freshness.isCurrent();
      ApiWrite.Urgency least = lagging ? ApiWrite.Urgency.NARROWING : ApiWrite.Urgency.FOLLOW_UP;
      ReconcileTask task = due.poll(least, slots::isStalled, slots::holdsMost);
      if (task == null) {
        return;
      }
      begin(task, lagging);
    }
  }

  private void begin(ReconcileTask task, boolean lagging) {
    TrackedObject.Contents contents = task.entry().open();
    Desired desired = requireNonNull(contents.desired(task.aspect()));
    ObservedObject observed = contents.observed();
    ApiWrite whole =
        requireNonNull(WritePlanner.decide(desired.getBody(), observed, clock.instant()));
    ApiWrite write =
        lagging ? WritePlanner.confirmablePart(whole, observed, clock.instant()) : whole;
    long now = nanoTime.getAsLong();
    if (write == null) {
      unconfirmed.add(task, now + RECONFIRM_AFTER.toNanos());
      return;
    }
    task.sent(now);
    InFlightSlots.Slot slot =
        slots.take(new FairWriteQueue.Lane(write.urgency(), write.id().getNamespace()), now);
    Attempt attempt =
        new Attempt(
            task, slot, write, write.equals(whole), lagging, task.since(), desired.getTime());
    threads.execute(() -> finish(attempt, run(attempt)));
  }

  private @Nullable RuntimeException run(Attempt attempt) {
    try {
      steps.confirm(attempt.write(), attempt.neededSince(), attempt.lagging());
      if (hadToAwaitTurn(attempt)) {
        steps.confirm(attempt.write(), attempt.neededSince(), attempt.lagging());
      }
      if (!stopped) {
        steps.send(attempt.write());
      }
      return null;
    } catch (RuntimeException e) {
      return e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Problem("interrupted", e);
    }
  }

  /** Returns when the write has a slot. Throws if it had to wait, and is no longer called for. */
  private synchronized boolean hadToAwaitTurn(Attempt attempt) throws InterruptedException {
    boolean waited = false;
    while (!stopped && !slots.maySend(attempt.slot())) {
      wait();
      waited = true;
    }
    boolean fresh = attempt.lagging() ? freshness.isCurrentOrLagging() : freshness.isCurrent();
    if (waited && (stopped || !fresh || attempt.task().hasDesiredChanged())) {
      throw new Outdated();
    }
    return waited;
  }

  private synchronized void finish(Attempt attempt, @Nullable RuntimeException failure) {
    slots.free(attempt.slot());
    notifyAll();
    if (stopped) {
      return;
    }
    ReconcileTask task = attempt.task();
    long now = nanoTime.getAsLong();
    // The log is known to be behind, so a contradiction is no fault.
    boolean expected = attempt.lagging() && failure instanceof WriteConfirmation.Contradicted;
    if (failure == null) {
      if (attempt.whole()) {
        task.written();
      } else {
        task.writtenInPart(freshness);
      }
      meters.written(task.isRepair(), Duration.between(attempt.desiredAt(), clock.instant()));
    } else if (expected || failure instanceof Outdated) {
      task.abandoned(now);
    } else if (isConflict(attempt.write(), failure)) {
      task.conflicted(attempt.write().creates());
    } else {
      task.failed(failure, now);
      meters.failed(attempt.write(), failure);
    }
    if (expected && !task.hasDesiredChanged()) {
      unconfirmed.add(task, now + RECONFIRM_AFTER.toNanos());
    } else {
      schedule(task, task.entry().open());
    }
    dispatch();
  }

  private static boolean isConflict(ApiWrite write, RuntimeException failure) {
    return failure instanceof ApiFailure rejection
        && (rejection.status() == ApiFailure.CONFLICT
            || (rejection.status() == ApiFailure.NOT_FOUND && !write.creates()));
  }
}
