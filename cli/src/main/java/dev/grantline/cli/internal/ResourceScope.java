package dev.grantline.cli.internal;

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

/**
 * Owns what a command has started, and closes it in reverse order when the command ends or the
 * process gets a signal. It also passes on the first fatal failure of what it owns.
 */
public final class ResourceScope implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(ResourceScope.class);

  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
  private final CompletableFuture<Problem> failed = new CompletableFuture<>();

  public ResourceScope() {
    Thread hook = new Thread(this::close, "shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
    // Closed last. While the JVM exits, removing a hook fails, which does no harm.
    owned.push(() -> Runtime.getRuntime().removeShutdownHook(hook));
  }

  private ResourceScope(ResourceScope parent) {
    // Each restart of the roles makes a child, so closed children are dropped here.
    parent.owned.removeIf(
        resource -> resource instanceof ResourceScope child && child.owned.isEmpty());
    parent.own(this);
  }

  /** A scope that may end or fail sooner than this one, and does not outlast it. */
  public ResourceScope child() {
    return new ResourceScope(this);
  }

  public <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  public void failOn(CompletableFuture<? extends Problem> failure) {
    var unused = failure.thenAccept(failed::complete);
  }

  public void throwIfFailed() {
    if (failed.isDone()) {
      throw failed.join();
    }
  }

  /** Waits for a fatal failure, and is empty if none comes in time. */
  public Optional<Problem> awaitFailure(Duration timeout) {
    try {
      return Optional.ofNullable(Uninterruptibles.getUninterruptibly(failed, timeout));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Blocks until something fails for good, and throws that. A signal ends the process instead. */
  public void runUntilFailure() {
    failed.join();
    throwIfFailed();
  }

  @Override
  public synchronized void close() {
    for (AutoCloseable resource = owned.poll(); resource != null; resource = owned.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        logger.debug("Could not close {}", resource, e);
      }
    }
  }
}
