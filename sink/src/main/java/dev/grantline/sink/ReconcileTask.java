package dev.grantline.sink;

import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Backoff;
import dev.grantline.schemas.Aspect;
import java.time.Duration;
import java.util.Set;

/** The history of trying to make one aspect of one object as desired. */
final class ReconcileTask {
  private static final Backoff RETRIES =
      new Backoff(Duration.ofMillis(200), Duration.ofSeconds(10));
  private static final Backoff REPAIRS = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

  /** Too large, and invalid. The same write to the same version will fail again. */
  private static final Set<Integer> HOPELESS = Set.of(413, 422);

  /** Longer than a watch can be silent before it breaks. */
  private static final Duration ECHO = Duration.ofSeconds(15);

  private final TrackedObject entry;
  private final Aspect aspect;
  private long since;
  private boolean inFlight;
  private boolean desireMoved;
  private boolean hopeless;
  private boolean met;
  private boolean awaitsEcho;
  private long echoDeadline;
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

  long echoDeadline() {
    return echoDeadline;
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
  boolean hasDesireMoved() {
    return desireMoved;
  }

  void desireChanged(long now, boolean sameRepair) {
    desireMoved = true;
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
  void objectChanged(long now) {
    awaitsEcho = false;
    long soon = now + RETRIES.longest().toNanos();
    if (hopeless && notBefore - soon > 0) {
      notBefore = soon;
    }
    hopeless = false;
  }

  /** Whether the watch has yet to show the version that a write made or ran into. */
  boolean awaitsEcho(long now) {
    return awaitsEcho && now - echoDeadline < 0;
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
    return !awaitsEcho(now) && now - notBefore >= 0 && freshness.hasPassed(ticket);
  }

  void sent(long now) {
    inFlight = true;
    desireMoved = false;
    awaitsEcho = true;
    echoDeadline = now + ECHO.toNanos();
  }

  /** What was desired may have changed while the write was in flight. */
  void written() {
    inFlight = false;
    met |= !desireMoved;
  }

  /** The rest waits for newer knowledge, as does a repair of the part that was written. */
  void writtenInPart(FreshnessTracker freshness) {
    inFlight = false;
    ticket = freshness.ticket();
  }

  /** Nothing was sent, and nothing failed. */
  void abandoned(long now) {
    inFlight = false;
    awaitsEcho = false;
    since = now;
  }

  /** The object had moved on. The watch will show how. */
  void overtaken() {
    inFlight = false;
  }

  void failed(RuntimeException failure, long now) {
    inFlight = false;
    awaitsEcho = false;
    hopeless = failure instanceof ApiFailure refusal && HOPELESS.contains(refusal.status());
    notBefore = now + (hopeless ? REPAIRS : RETRIES).after(++failures, failure).toNanos();
  }
}
