package dev.grantline.kube;

import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leader election: runs a role only while this replica holds its Lease. That only keeps replicas
 * out of each other's way. Safety does not rest on it: a bridge is fenced by Kafka, and a sink by
 * the resourceVersion on each write.
 */
public final class Elected implements ClusterLoop.Role {
  private static final Logger logger = LoggerFactory.getLogger(Elected.class);
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration RENEW_INTERVAL = Lease.DURATION.dividedBy(2);

  /** A holder that cannot renew for this long stops, before a rival may take the Lease. */
  private static final Duration RENEW_DEADLINE = Lease.DURATION.minusSeconds(2);

  private final ClusterLoop.Role role;
  private final String name;
  private final Lease lease;
  private boolean hasLeaseAccess;
  private boolean withoutLease;

  /**
   * Wraps a role.
   *
   * @param identity the same after a restart, which then need not wait for the Lease to expire
   */
  public Elected(ClusterLoop.Role role, String namespace, String name, String identity) {
    this.role = role;
    this.name = namespace + "/" + name;
    this.lease = new Lease(namespace, name, identity, System::nanoTime);
  }

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    if (withoutLease || !acquire(api, health)) {
      role.attempt(api, health);
      return;
    }
    LeaseTerm term = new LeaseTerm(api, health);
    Future<?> renewals = Threads.SHARED.submit(term::renew);
    boolean handOver = true;
    try {
      role.attempt(api, term);
    } catch (Problem e) {
      // After a passing fault, keep the Lease. A replica that cannot start lets another try.
      handOver = !term.wasReady || e instanceof Halt || Thread.currentThread().isInterrupted();
      throw e;
    } finally {
      renewals.cancel(true);
      if (handOver) {
        release(api);
      }
    }
  }

  /** Waits for the Lease. Returns false if these credentials may hold none. */
  private boolean acquire(Api api, ClusterLoop.Health health) throws InterruptedException {
    try {
      while (true) {
        Lease.Status status = lease.tryAcquire(api);
        hasLeaseAccess = true;
        if (status == Lease.Status.HELD) {
          return true;
        }
        role.close();
        if (status == Lease.Status.RIVAL_ALIVE) {
          health.ready("standing by, as another replica holds the Lease " + name);
        } else {
          health.notReady("Waiting for the Lease %s to be renewed or to expire.".formatted(name));
        }
        Thread.sleep(POLL_INTERVAL.toMillis());
      }
    } catch (ApiFailure e) {
      if (hasLeaseAccess
          || (e.status() != ApiFailure.FORBIDDEN && e.status() != ApiFailure.NOT_FOUND)) {
        throw e;
      }
      logger.warn(
          "Cannot hold the Lease {}, so working as the only replica. For more, bind grantline-lead from deploy/rbac.yaml in --lease-namespace.",
          name);
      withoutLease = true;
      return false;
    }
  }

  private void release(Api api) {
    boolean interrupted = Thread.interrupted();
    try {
      lease.release(api);
    } catch (Problem e) {
      logger.debug("The Lease {} is left to expire", name, e);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    role.close();
  }

  /** Renews the Lease while a role works, and tells the role when it is lost. */
  private final class LeaseTerm implements ClusterLoop.Health {
    private final Api api;
    private final ClusterLoop.Health health;
    private volatile long endsAt = System.nanoTime() + RENEW_DEADLINE.toNanos();
    private boolean wasReady;

    LeaseTerm(Api api, ClusterLoop.Health health) {
      this.api = api;
      this.health = health;
    }

    boolean renew() throws InterruptedException {
      for (Duration pause = RENEW_INTERVAL; ; ) {
        Thread.sleep(pause.toMillis());
        long asked = System.nanoTime();
        try {
          if (lease.tryAcquire(api) != Lease.Status.HELD) {
            endsAt = asked;
            return false;
          }
          endsAt = asked + RENEW_DEADLINE.toNanos();
          pause = RENEW_INTERVAL;
        } catch (Problem e) {
          logger.debug("Could not renew the Lease {}", name, e);
          pause = POLL_INTERVAL;
        }
      }
    }

    @Override
    public void requireMandate() {
      if (System.nanoTime() - endsAt >= 0) {
        throw new Problem("The Lease %s could not be renewed.".formatted(name));
      }
    }

    @Override
    public void ready(String state) {
      wasReady = true;
      health.ready(state);
    }

    @Override
    public void notReady(String why) {
      health.notReady(why);
    }
  }
}
