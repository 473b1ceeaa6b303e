package dev.grantline.kube;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.grantline.kube.WatchRequestTimer.Timing;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.kube.internal.ServedKinds;
import dev.grantline.kube.internal.WatchTimeouts;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Lists some kinds, then watches them from where the lists stood. */
public final class Watches implements AutoCloseable {
  /** Called from several threads. Blocking slows the watch down. */
  public interface Listener {
    void changed(Kind kind, JsonNode object, boolean deleted);

    /** Every change from before {@link #release} has been passed on, and no watch has broken. */
    default void caughtUp() {}

    /**
     * Events may have been missed, and these watches are of no more use.
     *
     * @param gap how long that may have been going on
     */
    void broke(Problem why, Duration gap);
  }

  private static final Logger logger = LoggerFactory.getLogger(Watches.class);

  private final List<Watch> watches = new CopyOnWriteArrayList<>();
  private final WatchEventBuffer buffer;
  private volatile Future<?> schemaPoller = CompletableFuture.completedFuture(null);
  private volatile Supplier<Duration> schemaSilence = () -> Duration.ZERO;

  private Watches(Listener listener) {
    this.buffer = new WatchEventBuffer(listener);
  }

  /**
   * Returns when every list is complete and every watch accepted; otherwise throws. Each object has
   * the fields that the log can keep, and its status.
   */
  public static Watches open(
      Api api, List<Kind> kinds, BiConsumer<Kind, JsonNode> listed, Listener listener)
      throws InterruptedException {
    return open(api, kinds, FieldAllowList::widest, listed, listener);
  }

  /** The same, for a caller that says which fields it needs. */
  public static Watches open(
      Api api,
      List<Kind> kinds,
      Function<Kind, JsonProjection.Fields> kept,
      BiConsumer<Kind, JsonNode> listed,
      Listener listener)
      throws InterruptedException {
    if (kinds.stream().allMatch(Kind::isSolars)) {
      Discovery.of(api).require(kinds);
    }
    ApiFamily family =
        ApiFamily.ofGroup(kinds.get(0).group())
            .filter(one -> one.has(ApiFamily.Trait.SEPARATE_CRDS))
            .orElse(null);
    ServedKinds served = family == null ? null : new ServedKinds(api, family);
    if (family != null && requireNonNull(served).isEmpty()) {
      logger.info("The API server serves nothing of {} yet.", family.title());
    }
    Watches all = new Watches(listener);
    try {
      for (Kind kind : kinds) {
        String path = served == null ? Api.path(kind) : served.path(kind).orElse(null);
        if (path == null) {
          continue;
        }
        JsonProjection.Fields shape = kept.apply(kind);
        api.list(
            path,
            shape,
            object -> listed.accept(kind, object),
            // The watch opens after the first page, while the server still has that version.
            version -> {
              Timing timing =
                  new Timing(
                      api.watchTimeouts().timeout(kind), WatchTimeouts.GRACE, System::nanoTime);
              Watch watch = new Watch(api, kind, path, shape, version, all.buffer, timing);
              all.watches.add(watch);
              watch.open();
            });
      }
      if (kinds.contains(Kind.RELEASE_BINDING)) {
        ReferenceSchemaPoller poller = new ReferenceSchemaPoller(api);
        all.breakOn(
            poller::awaitChange,
            poller::silence,
            "The API server has changed how it spells references.");
      } else if (served != null && !served.isComplete()) {
        all.breakOn(
            served::awaitAnother, served::silence, "The API server may serve other kinds now.");
      }
      return all;
    } catch (RuntimeException | InterruptedException e) {
      all.close();
      throw e;
    }
  }

  /** Starts calling the listener. Events are held until then, so the lists can be handled first. */
  public void release() {
    buffer.release();
  }

  /** How long ago every one of these watches was last known to be current. */
  public Duration silence() {
    return watches.stream()
        .map(Watch::silence)
        .reduce(Comparators.max(buffer.delay(), schemaSilence.get()), Comparators::max);
  }

  /** For a change that no watch shows. The poll returns how long ago it may have happened. */
  private void breakOn(Callable<Duration> poll, Supplier<Duration> silence, String why) {
    schemaSilence = silence;
    schemaPoller =
        Threads.SHARED.submit(
            () -> {
              buffer.broke(new Problem(why), poll.call());
              return null;
            });
  }

  @Override
  public void close() {
    buffer.close();
    watches.forEach(Watch::close);
    schemaPoller.cancel(true);
  }
}
