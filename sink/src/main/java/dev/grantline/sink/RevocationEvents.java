package dev.grantline.sink;

import com.google.common.collect.Iterables;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Leaves Kubernetes Events for a revocation: one on the grant, and one on each of a few affected
 * objects. They are only informative, so they are written one at a time and only while no other
 * write is due.
 */
final class RevocationEvents implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(RevocationEvents.class);
  private static final int MAX_OBJECTS = 10;
  private static final int BACKLOG = 100;
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** Events expire after an hour, so an older revocation would be announced a second time. */
  private static final Duration MAX_AGE = Duration.ofMinutes(50);

  private record Notice(Revocation revocation, Instant time) {}

  private final Api api;
  private final Reconciler reconciler;
  private final FreshnessTracker freshness;
  private final InstantSource clock;
  private final BlockingQueue<Notice> notices = new ArrayBlockingQueue<>(BACKLOG);
  private final Thread thread = Threads.named("events").newThread(this::run);
  private boolean warned;

  RevocationEvents(
      Api api, Reconciler reconciler, FreshnessTracker freshness, InstantSource clock) {
    this.api = api;
    this.reconciler = reconciler;
    this.freshness = freshness;
    this.clock = clock;
  }

  /** Never blocks. With a full backlog, the oldest revocation goes without Events. */
  void add(Revocation revocation, Instant time) {
    while (time.isAfter(clock.instant().minus(MAX_AGE))
        && !notices.offer(new Notice(revocation, time))) {
      notices.poll();
    }
    // Most clusters have no revocation for weeks, and need no thread until then.
    if (!notices.isEmpty() && thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  private void run() {
    try {
      while (true) {
        Notice notice = notices.take();
        try {
          announce(notice);
        } catch (RuntimeException e) {
          warnOnce(e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void warnOnce(RuntimeException failure) {
    logger
        .atLevel(warned ? Level.DEBUG : Level.WARN)
        .log("Cannot leave an Event. {}", failure.getMessage());
    warned = true;
  }

  private void announce(Notice notice) throws InterruptedException {
    Revocation revocation = notice.revocation();
    ObjectId grant = revocation.getCause().getObject();
    awaitQuiet();
    if (exists(grant.getNamespace(), name(revocation, 0))) {
      return;
    }
    String what =
        "%s was %s"
            .formatted(
                Names.describe(grant),
                revocation.getCause().getAction() == Action.DELETED ? "deleted" : "changed");
    int index = 0;
    for (ObjectId object : Iterables.limit(revocation.getSample(), MAX_OBJECTS)) {
      post(
          notice,
          ++index,
          object,
          reconciler.uidOf(object).orElse(""),
          what + ", which revoked this object's access");
    }
    // The grant's Event comes last, since it marks the revocation as announced.
    long affected = revocation.getAffected().values().stream().mapToLong(Long::longValue).sum();
    post(
        notice,
        0,
        grant,
        revocation.getGrantUid(),
        "%s. Permissions lost: %d. Objects that lost access: %d"
            .formatted(what, revocation.getPermissionsLost(), affected));
  }

  private void awaitQuiet() throws InterruptedException {
    do {
      Thread.sleep(PAUSE.toMillis());
    } while (!reconciler.isIdle() || !freshness.isCurrent());
  }

  private boolean exists(String namespace, String name) throws InterruptedException {
    try {
      api.get(path(namespace) + "/" + name);
      return true;
    } catch (ApiFailure e) {
      return false;
    }
  }

  private void post(Notice notice, int index, ObjectId object, String uid, String message)
      throws InterruptedException {
    awaitQuiet();
    String time = StatusPatchBuilder.timestamp(notice.time());
    ObjectNode event =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", "Warning")
            .put("reason", "AccessRevoked")
            .put("message", "%s (revocation %s)".formatted(message, notice.revocation().getId()))
            .put("firstTimestamp", time)
            .put("lastTimestamp", time)
            .put("count", 1);
    event.putObject("metadata").put("name", name(notice.revocation(), index));
    event.putObject("source").put("component", Names.GRANTLINE);
    event
        .putObject("involvedObject")
        .put("apiVersion", Kind.API_VERSION)
        .put("kind", object.getKind())
        .put("namespace", object.getNamespace())
        .put("name", object.getName())
        .put("uid", uid);
    try {
      api.send("POST", path(object.getNamespace()), event);
    } catch (ApiFailure e) {
      // It is there already, or its namespace is gone.
      if (e.status() != ApiFailure.CONFLICT && e.status() != ApiFailure.NOT_FOUND) {
        // One tenant's namespace may reject Events, as under a quota. The others still get theirs.
        warnOnce(e);
      }
    }
  }

  private static String name(Revocation revocation, int index) {
    return "revocation." + revocation.getId() + "." + index;
  }

  private static String path(String namespace) {
    return "/api/v1/namespaces/" + Api.segment(namespace) + "/events";
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
