package dev.grantline.kube;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes, renews and releases a Kubernetes Lease. A rival's Lease has expired when this process has
 * seen no change to it for {@link #DURATION}. fabric8's LeaderElector is not used because it
 * compares the holder's renewTime with the local clock, so clock skew would expire a live Lease.
 */
final class Lease {
  static final Duration DURATION = Duration.ofSeconds(20);

  private static final DateTimeFormatter MICRO_TIME =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  /** Who holds the Lease after one attempt to take it. */
  enum Status {
    HELD,
    /** Another holds it, and has been seen to renew it. */
    RIVAL_ALIVE,
    /** Another holds it, and may be dead. */
    RIVAL_UNPROVEN
  }

  private final String collection;
  private final String name;
  private final String identity;
  private final LongSupplier nanoTime;

  /** The Lease as this replica last stored it, so that a renewal needs no read. */
  private @Nullable ObjectNode held;

  private String rivalVersion = "";
  private long rivalSeenAt;
  private boolean rivalRenewed;

  Lease(String namespace, String name, String identity, LongSupplier nanoTime) {
    this.collection =
        "/apis/coordination.k8s.io/v1/namespaces/" + Api.segment(namespace) + "/leases";
    this.name = name;
    this.identity = identity;
    this.nanoTime = nanoTime;
  }

  /** Takes or renews the Lease if it can. */
  synchronized Status tryAcquire(Api api) throws InterruptedException {
    ObjectNode own = held;
    if (own != null && take(api, own)) {
      return Status.HELD;
    }
    ObjectNode lease = read(api);
    String holder = Normaliser.text(lease.path("spec"), "holderIdentity");
    String version = Normaliser.text(lease.path("metadata"), "resourceVersion");
    if (!holder.isEmpty() && !holder.equals(identity)) {
      if (!version.equals(rivalVersion)) {
        rivalRenewed = !rivalVersion.isEmpty();
        rivalVersion = version;
        rivalSeenAt = nanoTime.getAsLong();
      }
      long unchanged = nanoTime.getAsLong() - rivalSeenAt;
      if (unchanged < DURATION.toNanos()) {
        return rivalRenewed && unchanged < DURATION.toNanos() * 3 / 4
            ? Status.RIVAL_ALIVE
            : Status.RIVAL_UNPROVEN;
      }
    }
    rivalVersion = "";
    return take(api, lease) ? Status.HELD : Status.RIVAL_UNPROVEN;
  }

  /** Stores the Lease as this replica's. Returns false if it has changed since it was read. */
  private boolean take(Api api, ObjectNode lease) throws InterruptedException {
    String holder = Normaliser.text(lease.path("spec"), "holderIdentity");
    String now = MICRO_TIME.format(Instant.now());
    ObjectNode spec =
        lease
            .withObjectProperty("spec")
            .put("holderIdentity", identity)
            .put("leaseDurationSeconds", DURATION.toSeconds())
            .put("renewTime", now);
    if (!holder.equals(identity)) {
      spec.put("acquireTime", now)
          .put("leaseTransitions", spec.path("leaseTransitions").intValue(-1) + 1);
    }
    // If the write fails, the next attempt starts from a read.
    held = null;
    held = write(api, lease);
    return held != null;
  }

  /** Lets a standby take over without waiting. */
  synchronized void release(Api api) throws InterruptedException {
    held = null;
    ObjectNode lease = read(api);
    if (Normaliser.text(lease.path("spec"), "holderIdentity").equals(identity)) {
      lease.withObjectProperty("spec").remove("holderIdentity");
      write(api, lease);
    }
  }

  /** The stored Lease, or a new one if there is none. */
  private ObjectNode read(Api api) throws InterruptedException {
    JsonNode stored = api.getIfPresent(collection + "/" + name);
    if (!stored.isMissingNode()) {
      return (ObjectNode) stored;
    }
    ObjectNode lease = Api.JSON.createObjectNode();
    ObjectNode metadata = lease.putObject("metadata").put("name", name);
    metadata.putObject("labels").put(Names.MANAGED_BY, Names.GRANTLINE);
    return lease;
  }

  /** Returns the stored Lease, or null if a rival wrote first. */
  @CanIgnoreReturnValue
  private @Nullable ObjectNode write(Api api, ObjectNode lease) throws InterruptedException {
    try {
      boolean exists = lease.path("metadata").has("resourceVersion");
      return (ObjectNode)
          api.call(exists ? "PUT" : "POST", exists ? collection + "/" + name : collection, lease);
    } catch (ApiFailure e) {
      if (e.status() != ApiFailure.CONFLICT) {
        throw e;
      }
      return null;
    }
  }
}
