package dev.grantline.sink;

import dev.grantline.kube.Api;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.Threads;
import dev.grantline.kube.Watches;
import dev.grantline.schemas.Kind;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the kinds that only templates write to, each from the first time that something is
 * desired of it. A cluster without templates needs no right to them, and each kind fails alone.
 */
final class TemplateWatches implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(TemplateWatches.class);
  private static final Backoff RETRIES =
      new Backoff(Duration.ofMillis(500), Duration.ofSeconds(15));

  private final String cluster;
  private final Api api;
  private final Reconciler reconciler;
  private final Map<Kind, Future<?>> running = new EnumMap<>(Kind.class);

  TemplateWatches(String cluster, Api api, Reconciler reconciler) {
    this.cluster = cluster;
    this.api = api;
    this.reconciler = reconciler;
  }

  void need(Kind kind) {
    var unused =
        running.computeIfAbsent(kind, first -> Threads.SHARED.submit(() -> keepWatching(kind)));
  }

  private void keepWatching(Kind kind) {
    try {
      for (int failures = 0; ; Thread.sleep(RETRIES.after(failures + 1).toMillis())) {
        try {
          watchUntilBroken(kind);
          failures = 0;
        } catch (RuntimeException e) {
          if (failures++ == 0) {
            logger.warn(
                "sink of {}: writing no {} for now. {}", cluster, kind.plural(), e.getMessage());
          }
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void watchUntilBroken(Kind kind) throws InterruptedException {
    WatchEventForwarder forwarder =
        new WatchEventForwarder(reconciler, () -> reconciler.endWatching(kind));
    // A list that failed half way has left some objects behind.
    reconciler.endWatching(kind);
    try (Watches watches = forwarder.watch(api, List.of(kind))) {
      reconciler.beginWatching(kind);
      watches.release();
      forwarder.awaitBreak();
    }
  }

  @Override
  public void close() {
    running.values().forEach(watch -> watch.cancel(true));
  }
}
