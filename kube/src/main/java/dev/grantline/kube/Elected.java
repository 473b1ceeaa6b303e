package dev.grantline.kube;

import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a role work only while this replica holds its Lease. The Lease spares replicas from getting
 * in each other's way. Safety does not rest on it: a bridge is fenced by Kafka, and a sink by the
 * resourceVersion on each write.
 */
public final class Elected implements ClusterLoop.Role {
  private static final Logger logger = LoggerFactory.getLogger(Elected.class);
  private static final Duration LOOK = Duration.ofSeconds(1);
  private static final Duration RENEW = Duration.ofSeconds(3);

  /** A holder stops well before a rival may start. */
  private static final Duration TENURE = Lease.DURATION.minusSeconds(4);

  private final ClusterLoop.Role role;
  private final String name;
  private final Lease lease;
  private boolean mayContend;
  private boolean alone;

  /**
   * Wraps a role.
   *
   * @param identity the same after a restart, which then need not wait for the Lease to expire
   */
  public Elected(ClusterLoop.Role role, String namespace, String name, String identity) {
    this.role = role;
    this.name = namespace + "/" + name;
    this.lease = new Lease(namespace, name, identity);
  }

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    if (alone || !acquire(api, health)) {
      role.attempt(api, health);
      return;
    }
    Term term = new Term(api, health);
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
      for (Lease.Standing standing = lease.contend(api);
          standing != Lease.Standing.HELD;
          standing = lease.contend(api)) {
        mayContend = true;
        role.close();
        if (standing == Lease.Standing.RIVAL_ALIVE) {
          health.ready("standing by, as another replica holds the Lease " + name);
        } else {
          health.notReady("Waiting for the Lease %s to be renewed or to expire.".formatted(name));
        }
        Thread.sleep(LOOK.toMillis());
      }
      mayContend = true;
      return true;
    } catch (ApiFailure e) {
      if (mayContend
          || (e.status() != ApiFailure.FORBIDDEN && e.status() != ApiFailure.NOT_FOUND)) {
        throw e;
      }
      logger.warn(
          "Cannot hold the Lease {}, so working as the only replica. For more, bind grantline-lead from deploy/rbac.yaml in --lease-namespace.",
          name);
      alone = true;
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

  /** One spell of holding the Lease. */
  private final class Term implements ClusterLoop.Health {
    private final Api api;
    private final ClusterLoop.Health health;
    private volatile long endsAt = System.nanoTime() + TENURE.toNanos();
    private boolean wasReady;

    Term(Api api, ClusterLoop.Health health) {
      this.api = api;
      this.health = health;
    }

    boolean renew() throws InterruptedException {
      for (Duration pause = RENEW; ; ) {
        Thread.sleep(pause.toMillis());
        long asked = System.nanoTime();
        try {
          if (lease.contend(api) != Lease.Standing.HELD) {
            endsAt = asked;
            return false;
          }
          endsAt = asked + TENURE.toNanos();
          pause = RENEW;
        } catch (Problem e) {
          logger.debug("Could not renew the Lease {}", name, e);
          pause = LOOK;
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
