package dev.grantline.audit;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one run of some slow work. Such a run, or round, serves all who
 * asked before it began, with its result or its failure, so a crowd waits no longer than two
 * rounds.
 */
public final class Rounds<T> {
  private final Supplier<T> work;
  private @Nullable Supplier<T> outcome;
  private long began;

  public Rounds(Supplier<T> work) {
    this.work = work;
  }

  /** The outcome of a round that began at most so long before this call. */
  public T noOlderThan(Duration age) {
    long oldest = System.nanoTime() - age.toNanos();
    synchronized (this) {
      if (outcome == null || began - oldest < 0) {
        began = System.nanoTime();
        outcome = run();
      }
      return outcome.get();
    }
  }

  private Supplier<T> run() {
    try {
      T result = work.get();
      return () -> result;
    } catch (RuntimeException e) {
      return () -> {
        throw e;
      };
    }
  }
}
