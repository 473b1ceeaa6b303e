package dev.grantline.audit.model;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.audit.Rounds;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares one {@link Model} among a server's threads. It opens nothing until it is first used. */
public final class SharedModel implements AutoCloseable {
  /** Bounds the memory and the cores that questions take from enforcement. */
  private static final int READERS = 3;

  private final Supplier<Model> open;
  private final Rounds<Cache> rounds = new Rounds<>(this::round);
  private final Semaphore readers = new Semaphore(READERS, true);
  private volatile @Nullable Model model;

  public SharedModel(Supplier<Model> open) {
    this.open = open;
  }

  /** Reads from Kafka, unless another catch-up began at most {@code age} ago. */
  public void catchUp(Duration age) {
    rounds.noOlderThan(age);
  }

  /** Waits briefly for heartbeats that cover a recent time, without blocking other callers. */
  public void awaitHeartbeats(Instant upTo) {
    long began = System.nanoTime();
    while (read(sql -> KafkaModel.isAboutToBeHeard(sql, upTo))
        && System.nanoTime() - began < KafkaModel.HEARTBEAT_PATIENCE.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(KafkaModel.POLL);
      catchUp(KafkaModel.POLL);
    }
  }

  /** Runs queries on one consistent state. Catch up first. */
  public <T> T read(Function<Sql, T> queries) {
    readers.acquireUninterruptibly();
    try {
      return requireNonNull(model).cache().readConcurrently(queries);
    } finally {
      readers.release();
    }
  }

  private Cache round() {
    Model current = model;
    if (current == null) {
      current = open.get();
      model = current;
    }
    current.catchUp(Instant.EPOCH, (done, total) -> {});
    return current.cache();
  }

  @Override
  public void close() {
    Optional.ofNullable(model).ifPresent(Model::close);
  }
}
