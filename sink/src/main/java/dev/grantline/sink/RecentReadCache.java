package dev.grantline.sink;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.grantline.schemas.Problem;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;

/** Shares what was read from a cluster among all who ask while it is recent enough for them. */
final class RecentReadCache<T> {
  /** The times are of {@link System#nanoTime}. */
  record Dated<T>(T value, long beganAt, long expiresAt) {}

  private final Cache<String, Dated<T>> values = CacheBuilder.newBuilder().build();
  private final LongSupplier nanoTime;

  RecentReadCache(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** A value whose reading began no earlier than some time. */
  Dated<T> get(String key, long since, Callable<Dated<T>> read) {
    while (true) {
      Dated<T> value = cached(key, read);
      if (value.beganAt() - since >= 0 && !hasExpired(value)) {
        return value;
      }
      values.asMap().remove(key, value);
    }
  }

  /** Frees the values that have expired. */
  void sweep() {
    values.asMap().values().removeIf(this::hasExpired);
  }

  private boolean hasExpired(Dated<T> value) {
    return nanoTime.getAsLong() - value.expiresAt() > 0;
  }

  private Dated<T> cached(String key, Callable<Dated<T>> read) {
    try {
      return values.get(key, read);
    } catch (ExecutionException | UncheckedExecutionException e) {
      // The failure is wrapped, so that a 404 from a list is not taken for an answer to the write.
      throw new Problem("It could not be confirmed. " + Throwables.getRootCause(e).getMessage(), e);
    }
  }
}
