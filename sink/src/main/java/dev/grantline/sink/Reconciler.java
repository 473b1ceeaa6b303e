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
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds what is desired and what is observed, and keeps writes in flight while they differ. It is
 * level-triggered: a queue entry names an object, and the write is decided when its turn comes.
 */
final class Reconciler {
  /** The steps of a write. Each blocks, and throws if the write is not made. */
  interface Cluster {
    void confirm(Write write, long neededSince);

    void send(Write write) throws InterruptedException;
  }

  private final Freshness freshness;
  private final Cluster cluster;
  private final Slots slots;
  private final SinkMeters meters;
  private final InstantSource clock;
  private final LongSupplier nanoTime;
  private final Executor threads;
  private final Ledger ledger = new Ledger();
  private final FairQueue<Task> due = new FairQueue<>();
  private final WaitingList<Task> paused = new WaitingList<>();
  private final WaitingList<Task> ticketed = new WaitingList<>();
  private final Set<Kind> watched = EnumSet.copyOf(Sink.KINDS);
  private boolean stopped;

  Reconciler(
      Freshness freshness,
      Cluster cluster,
      Throttle throttle,
      SinkMeters meters,
      InstantSource clock,
      LongSupplier nanoTime,
      Executor threads) {
    this.freshness = freshness;
    this.cluster = cluster;
    this.slots = new Slots(throttle);
    this.meters = meters;
    this.clock = clock;
    this.nanoTime = nanoTime;
    this.threads = threads;
  }

  synchronized void observe(ObjectId id, @Nullable Observed object) {
    LedgerEntry entry = ledger.entry(Kind.of(id).orElseThrow(), id);
    LedgerEntry.Contents contents = entry.open();
    contents.observe(object);
    changed(entry, contents);
    dispatch();
  }

  /** All objects of a kind that is watched only when there is need have now been observed. */
  synchronized void beginWatching(Kind kind) {
    watched.add(kind);
    ledger.all(kind).forEach(entry -> changed(entry, entry.open()));
  }

  /** Forgets what was observed of such a kind. */
  synchronized void endWatching(Kind kind) {
    watched.remove(kind);
    for (LedgerEntry entry : ledger.all(kind)) {
      LedgerEntry.Contents contents = entry.open();
      contents.observe(null);
      changed(entry, contents);
    }
  }

  private void changed(LedgerEntry entry, LedgerEntry.Contents contents) {
    for (Aspect aspect : LedgerEntry.ASPECTS) {
      long now = nanoTime.getAsLong();
      Task task = entry.task(aspect, now);
      task.objectChanged(now);
      consider(task, contents);
    }
  }

  synchronized void desire(Aspect aspect, ObjectId id, @Nullable Desired desired) {
    Kind kind = Kind.of(id).orElse(null);
    if (kind == null) {
      return;
    }
    long now = nanoTime.getAsLong();
    LedgerEntry entry = ledger.entry(kind, id);
    LedgerEntry.Contents contents = entry.open();
    Task task = entry.task(aspect, now);
    task.desireChanged(now, isSameRepair(contents, aspect, desired));
    contents.desire(aspect, desired);
    consider(task, contents);
  }

  /** Else a writer that keeps stripping the labels would be fought with no back-off. */
  private static boolean isSameRepair(
      LedgerEntry.Contents contents, Aspect aspect, @Nullable Desired next) {
    if (next == null || !(next.getBody() instanceof DesiredGenerated after)) {
      return false;
    }
    Desired old = contents.desired(aspect);
    return old != null
        && old.getBody() instanceof DesiredGenerated before
        && Generated.reclaiming(before, after.getReclaims()).equals(after);
  }

  /** Call after new desired state, and often enough to end waits. */
  synchronized void tick() {
    long now = nanoTime.getAsLong();
    for (List<Task> over :
        List.of(paused.take(time -> now - time >= 0), ticketed.take(freshness::hasPassed))) {
      over.forEach(task -> consider(task, task.entry().open()));
    }
    slots.reclaimFromSlowLooks(now);
    notifyAll();
    dispatch();
  }

  synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  /** Differences that are not yet written. */
  synchronized int unwritten() {
    return due.size() + paused.size() + ticketed.size() + slots.inFlight();
  }

  synchronized boolean isIdle() {
    return due.size() + slots.inFlight() == 0;
  }

  synchronized Optional<String> uidOf(ObjectId id) {
    return Optional.ofNullable(ledger.find(id))
        .map(entry -> entry.open().observed())
        .map(object -> object.state().getUid());
  }

  /** Puts a task where it now belongs: in the queue, among those waiting, or at rest. */
  private void consider(Task task, LedgerEntry.Contents contents) {
    if (task.isInFlight()) {
      return;
    }
    long now = nanoTime.getAsLong();
    Desired desired = contents.desired(task.aspect());
    paused.remove(task);
    ticketed.remove(task);
    // Unseen is not absent.
    if (desired == null || !watched.contains(task.entry().kind())) {
      rest(task);
      return;
    }
    if (task.awaitsEcho(now)) {
      paused.add(task, task.echoDeadline());
      return;
    }
    Write write = Writes.decide(desired.getBody(), contents.observed(), clock.instant());
    if (write == null) {
      if (Writes.applies(desired.getBody(), contents.observed())) {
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
      ticketed.add(task, task.ticket());
    }
  }

  private void rest(Task task) {
    due.remove(task);
    task.entry().rest(task);
    ledger.dropIfEmpty(task.entry());
  }

  private void dispatch() {
    while (!stopped && due.size() > 0 && freshness.isCurrent() && slots.hasRoom()) {
      Task task = due.poll(slots::isStalled, slots::holdsMost);
      if (task == null) {
        return;
      }
      LedgerEntry.Contents contents = task.entry().open();
      Desired desired = requireNonNull(contents.desired(task.aspect()));
      Write write =
          requireNonNull(Writes.decide(desired.getBody(), contents.observed(), clock.instant()));
      long since = task.since();
      long now = nanoTime.getAsLong();
      task.sent(now);
      Slots.Slot slot =
          slots.take(new FairQueue.Lane(write.urgency(), write.id().getNamespace()), now);
      threads.execute(
          () -> finish(task, slot, desired.getTime(), write, attempt(write, since, slot)));
    }
  }

  private @Nullable RuntimeException attempt(Write write, long since, Slots.Slot slot) {
    try {
      cluster.confirm(write, since);
      if (awaitTurn(slot)) {
        cluster.send(write);
      }
      return null;
    } catch (RuntimeException e) {
      return e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Problem("interrupted", e);
    }
  }

  /** Returns false if the sink has stopped meanwhile. */
  private synchronized boolean awaitTurn(Slots.Slot slot) throws InterruptedException {
    while (!stopped && !slots.maySend(slot)) {
      wait();
    }
    return !stopped;
  }

  private synchronized void finish(
      Task task,
      Slots.Slot slot,
      Instant desiredAt,
      Write write,
      @Nullable RuntimeException failure) {
    slots.free(slot);
    notifyAll();
    if (stopped) {
      return;
    }
    if (failure == null) {
      task.written();
      meters.written(task.isRepair(), Duration.between(desiredAt, clock.instant()));
    } else if (isOvertaken(write, failure)) {
      task.overtaken();
    } else {
      task.failed(failure, nanoTime.getAsLong());
      meters.failed(write, failure);
    }
    consider(task, task.entry().open());
    dispatch();
  }

  private static boolean isOvertaken(Write write, RuntimeException failure) {
    return failure instanceof ApiFailure refusal
        && (refusal.status() == ApiFailure.CONFLICT
            || (refusal.status() == ApiFailure.NOT_FOUND && !write.creates()));
  }
}
