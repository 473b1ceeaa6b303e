package dev.grantline.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a command has started. All is closed in reverse, when it ends or the process is told to. */
final class Lifetime implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Lifetime.class);

  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
  private final CompletableFuture<Problem> failed = new CompletableFuture<>();

  Lifetime() {
    Thread hook = new Thread(this::close, "shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
    // Closed last. While the JVM exits, removing a hook fails, which does no harm.
    owned.push(() -> Runtime.getRuntime().removeShutdownHook(hook));
  }

  private Lifetime(Lifetime whole) {
    // An earlier part that has closed everything is of no more use.
    whole.owned.removeIf(resource -> resource instanceof Lifetime part && part.owned.isEmpty());
    whole.own(this);
  }

  /** A lifetime that may end or fail sooner than this one, and does not outlast it. */
  Lifetime part() {
    return new Lifetime(this);
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  void endsOn(CompletableFuture<? extends Problem> failure) {
    var unused = failure.thenAccept(failed::complete);
  }

  /** Throws if something has failed for good. */
  void check() {
    if (failed.isDone()) {
      throw failed.join();
    }
  }

  /** Waits so long for something to fail for good. */
  Optional<Problem> awaitFailure(Duration patience) {
    try {
      return Optional.ofNullable(Uninterruptibles.getUninterruptibly(failed, patience));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Blocks until something fails for good, and throws that. A signal ends the process instead. */
  void await() {
    failed.join();
    check();
  }

  @Override
  public synchronized void close() {
    for (AutoCloseable resource = owned.poll(); resource != null; resource = owned.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        log.debug("Could not close {}", resource, e);
      }
    }
  }
}
