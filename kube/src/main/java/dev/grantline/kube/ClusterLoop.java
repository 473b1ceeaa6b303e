package dev.grantline.kube;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs one role for one cluster on a thread of its own, and starts it over whenever it fails. */
public final class ClusterLoop implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(ClusterLoop.class);
  private static final Backoff RETRIES = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(4));
  private static final Duration RESET_BACKOFF_AFTER = Duration.ofSeconds(20);

  /** What a role does for a cluster. */
  public interface Role extends AutoCloseable {
    /** Works until something fails or the thread is interrupted. */
    void attempt(Api api, Health health) throws InterruptedException;

    /** Frees whatever is kept from one attempt to the next. Another attempt may follow. */
    @Override
    default void close() {}
  }

  /** Takes a role's reports of whether it is ready. Only a change is printed. */
  public interface Health {
    void ready(String state);

    void notReady(String why);

    /** Throws if this replica may no longer act. A role calls it on every turn of its loop. */
    default void requireMandate() {}
  }

  private record State(boolean ready, String text) {}

  private static final State STARTING = new State(false, "starting");

  private final String name;
  private final Thread thread;
  private final CompletableFuture<Halt> halted = new CompletableFuture<>();
  private volatile State state = STARTING;
  private volatile boolean closed;

  public ClusterLoop(String roleName, Cluster cluster, Role role) {
    this.name = roleName + " of " + cluster.name();
    this.thread = Threads.named(name).newThread(() -> run(cluster, role));
    thread.start();
  }

  /** Why the role is not doing its work, if it is not. */
  public Optional<String> trouble() {
    State now = state;
    return now.ready() ? Optional.empty() : Optional.of(name + ": " + now.text());
  }

  public CompletableFuture<Halt> halted() {
    return halted;
  }

  private void run(Cluster cluster, Role role) {
    Health health =
        new Health() {
          @Override
          public void ready(String text) {
            report(new State(true, text), Level.INFO);
          }

          @Override
          public void notReady(String why) {
            // A first wait is part of any start.
            report(new State(false, why), state.equals(STARTING) ? Level.INFO : Level.WARN);
          }
        };
    try (role) {
      for (int failures = 1; !closed; failures++) {
        long began = System.nanoTime();
        try (Api api = cluster.connect()) {
          role.attempt(api, health);
        } catch (Halt halt) {
          state = new State(false, requireNonNull(halt.getMessage()));
          halted.complete(halt);
          return;
        } catch (RuntimeException e) {
          failures = System.nanoTime() - began > RESET_BACKOFF_AFTER.toNanos() ? 1 : failures;
          failed(e);
          Thread.sleep(RETRIES.after(failures, e).toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void failed(RuntimeException failure) {
    if (closed) {
      return;
    }
    if (!(failure instanceof Problem)) {
      logger.error("{} failed unexpectedly", name, failure);
    }
    report(new State(false, String.valueOf(failure.getMessage())), Level.WARN);
  }

  private void report(State next, Level level) {
    if (!next.equals(state)) {
      state = next;
      logger.atLevel(level).log("{}: {}", name, next.text());
    }
  }

  /** Tells the role to end, and does not wait. */
  public synchronized void stop() {
    if (!closed) {
      closed = true;
      thread.interrupt();
    }
  }

  @Override
  public void close() {
    stop();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(3));
  }
}
