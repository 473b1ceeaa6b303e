package dev.grantline.sink;

import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Backoff;
import dev.grantline.schemas.Aspect;
import java.time.Duration;
import java.util.Set;

/** Tracks the attempts and back-off in making one object's status or presence as desired. */
final class ReconcileTask {
  private static final Backoff RETRIES =
      new Backoff(Duration.ofMillis(200), Duration.ofSeconds(10));
  private static final Backoff REPAIRS = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

  /** After "too large" or "invalid", the same write to the same version will fail again. */
  private static final Set<Integer> PERMANENT_ERRORS = Set.of(413, 422);

  /** How long a task waits for the watch to show its write, before it decides again. */
  private static final Duration WATCH_TIMEOUT = Duration.ofSeconds(15);

  private final TrackedObject entry;
  private final Aspect aspect;
  private long since;
  private boolean inFlight;
  private boolean desiredChanged;
  private boolean failedPermanently;
  private boolean met;
  private boolean awaitsWatch;
  private boolean sawNewerVersion;
  private long watchDeadline;
  private long notBefore;
  private long ticket;
  private int failures;
  private int repairs;

  ReconcileTask(TrackedObject entry, Aspect aspect, long now) {
    this.entry = entry;
    this.aspect = aspect;
    this.since = now;
    this.notBefore = now;
  }

  TrackedObject entry() {
    return entry;
  }

  Aspect aspect() {
    return aspect;
  }

  long watchDeadline() {
    return watchDeadline;
  }

  long notBefore() {
    return notBefore;
  }

  long ticket() {
    return ticket;
  }

  boolean isMet() {
    return met;
  }

  /** When the need for a write arose. Whatever confirms it must be read after that. */
  long since() {
    return since;
  }

  boolean isRepair() {
    return repairs > 0;
  }

  boolean isInFlight() {
    return inFlight;
  }

  /** Whether what is desired has changed since the write in flight was decided. */
  boolean hasDesiredChanged() {
    return desiredChanged;
  }

  void onDesiredChanged(long now, boolean sameRepair) {
    desiredChanged = true;
    if (sameRepair) {
      return;
    }
    since = now;
    notBefore = now;
    met = false;
    ticket = 0;
    failures = 0;
    repairs = 0;
  }

  /** The watch showed a new version of the object. */
  void onObjectChanged(long now) {
    awaitsWatch = false;
    long soon = now + RETRIES.longest().toNanos();
    if (failedPermanently && notBefore - soon > 0) {
      notBefore = soon;
    }
    failedPermanently = false;
  }

  /** Whether the watch has yet to show the version that a write made or ran into. */
  boolean awaitsWatch(long now) {
    return awaitsWatch && now - watchDeadline < 0;
  }

  /**
   * Whether the watch of this kind has failed. The API server had a newer version of the object,
   * and the watch has shown neither that nor any other event for the whole wait.
   */
  boolean provesWatchSilent(long lastEventAt, long now) {
    return sawNewerVersion
        && awaitsWatch
        && now - watchDeadline >= 0
        && now - lastEventAt >= WATCH_TIMEOUT.toNanos();
  }

  /** The object is as desired. */
  void met() {
    met = true;
    failures = 0;
  }

  /**
   * The object is not as desired. If it once was, another writer changed it and may know better, so
   * the repair waits for knowledge newer than that change.
   */
  void unmet(FreshnessTracker freshness, long now) {
    if (!met) {
      return;
    }
    met = false;
    repairs = now - since > REPAIRS.longest().multipliedBy(2).toNanos() ? 0 : repairs;
    since = now;
    notBefore = now + REPAIRS.after(repairs++).toNanos();
    ticket = freshness.ticket();
  }

  boolean isDue(FreshnessTracker freshness, long now) {
    return !awaitsWatch(now) && now - notBefore >= 0 && freshness.hasPassed(ticket);
  }

  void sent(long now) {
    inFlight = true;
    desiredChanged = false;
    awaitsWatch = true;
    sawNewerVersion = false;
    watchDeadline = now + WATCH_TIMEOUT.toNanos();
  }

  /** What was desired may have changed while the write was in flight. */
  void written() {
    inFlight = false;
    met |= !desiredChanged;
  }

  /** The rest of the write, and any repair of this part, waits for fresher desired state. */
  void writtenInPart(FreshnessTracker freshness) {
    inFlight = false;
    ticket = freshness.ticket();
  }

  /** Nothing was sent, and nothing failed. */
  void abandoned(long now) {
    inFlight = false;
    awaitsWatch = false;
    since = now;
  }

  /** The object had changed or gone, so the next attempt waits for the watch to show that. */
  void conflicted(boolean creating) {
    inFlight = false;
    // A quota can answer a creation with a conflict, and then no event follows.
    sawNewerVersion = !creating;
  }

  void failed(RuntimeException failure, long now) {
    inFlight = false;
    awaitsWatch = false;
    failedPermanently =
        failure instanceof ApiFailure rejection && PERMANENT_ERRORS.contains(rejection.status());
    notBefore = now + (failedPermanently ? REPAIRS : RETRIES).after(++failures, failure).toNanos();
  }
}
