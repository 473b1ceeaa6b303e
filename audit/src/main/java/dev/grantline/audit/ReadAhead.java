package dev.grantline.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.grantline.schemas.kafka.Kafka;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and decodes Kafka records on a second thread, one batch ahead of the caller. Close it
 * before what it reads from.
 */
public final class ReadAhead implements AutoCloseable {
  private static final int BATCH = 500;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("read-ahead").build());

  /** A record, and its value unless that cannot be read. */
  public record Decoded<T>(ConsumerRecord<String, byte[]> record, @Nullable T value) {}

  /** The caller must not use the reader behind {@code records} until the result is exhausted. */
  public <T> Iterator<Decoded<T>> of(
      Iterator<ConsumerRecord<String, byte[]>> records,
      Function<ConsumerRecord<String, byte[]>, Optional<T>> decode) {
    return inBatches(
        Iterators.transform(
            records, record -> new Decoded<>(record, decode.apply(record).orElse(null))));
  }

  private <T> Iterator<T> inBatches(Iterator<T> source) {
    Iterator<List<T>> batches = Iterators.partition(source, BATCH);
    return Iterators.concat(
        new AbstractIterator<Iterator<T>>() {
          private CompletableFuture<List<T>> next = fetch(batches);

          @Override
          protected @Nullable Iterator<T> computeNext() {
            List<T> batch = await(next);
            if (batch.isEmpty()) {
              return endOfData();
            }
            next = fetch(batches);
            return batch.iterator();
          }
        });
  }

  private <T> CompletableFuture<List<T>> fetch(Iterator<List<T>> batches) {
    return CompletableFuture.supplyAsync(() -> Iterators.getNext(batches, List.of()), thread);
  }

  private static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(thread, Kafka.PATIENCE);
  }
}
