package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.grantline.kube.Api;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Threads;
import dev.grantline.kube.Watches;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Lists and watches a cluster, and queues the results in arrival order. The essential kinds of each
 * family form a group. SolAr's other kinds start later. Each group can fail without holding up the
 * rest.
 */
final class ClusterWatcher implements AutoCloseable {
  /** How much heap the changes that wait may take. */
  private static final int CAPACITY_BYTES = 8 << 20;

  /** What a waiting change takes besides its object's content. */
  private static final int BYTES_PER_CHANGE = 256;

  private static final Backoff RETRIES =
      new Backoff(Duration.ofMillis(500), Duration.ofSeconds(15));
  private static final Duration TEMPLATE_POLL = Duration.ofSeconds(10);
  private static final Logger logger = LoggerFactory.getLogger(ClusterWatcher.class);

  /**
   * For one group of kinds: a Listed, the changes that came during the list, a CaughtUp, further
   * changes, perhaps a Broke, and so on.
   */
  sealed interface Signal {}

  /** The source is null if it was not read again. */
  record Listed(List<Kind> kinds, Listing objects, Instant time, @Nullable Source source)
      implements Signal {}

  record Changed(Kind kind, EncodedChange change) implements Signal {
    int bytes() {
      return Math.min(CAPACITY_BYTES, BYTES_PER_CHANGE + change.encoded().length);
    }
  }

  record CaughtUp(List<Kind> kinds) implements Signal {}

  record Broke(List<Kind> kinds, Problem why, Instant gapStart) implements Signal {}

  /** A family's essential kinds could not be listed. They are tried again. */
  record Failed(ApiFamily family, RuntimeException why) implements Signal {}

  private final String cluster;
  private final Api api;
  private final Normaliser normaliser;
  private final InstantSource clock;
  private final BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();

  /** It is fair, so that a flood in one kind lets the watches of the others have their turns. */
  private final Semaphore freeBytes = new Semaphore(CAPACITY_BYTES, true);

  private final Set<Listing> listings = ConcurrentHashMap.newKeySet();
  private final Map<List<Kind>, Watches> open = new ConcurrentHashMap<>();

  /** One each, so that a family whose server hangs holds up no other's list. */
  private final Map<ApiFamily, ScheduledExecutorService> listers = new EnumMap<>(ApiFamily.class);

  private final CompletableFuture<Void> firstList = new CompletableFuture<>();
  private final Set<ApiFamily> neverListed = ConcurrentHashMap.newKeySet();
  private final Set<ApiFamily> failedAtFirst = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private @Nullable Long templatesAbsentAt;

  ClusterWatcher(
      String cluster,
      Set<ApiFamily> families,
      Api api,
      Normaliser normaliser,
      InstantSource clock) {
    this.cluster = cluster;
    this.api = api;
    this.normaliser = normaliser;
    this.clock = clock;
    for (ApiFamily family : families) {
      listers.put(
          family,
          Executors.newSingleThreadScheduledExecutor(Threads.named("lister of " + cluster)));
      neverListed.add(family);
    }
  }

  /** The family of which some kinds are the essential ones. Empty for any other group. */
  static Optional<ApiFamily> familyOf(List<Kind> kinds) {
    return ApiFamily.ALL.stream().filter(family -> family.essential().equals(kinds)).findAny();
  }

  /**
   * Returns once some family's essential kinds are listed and watched, and throws if none's are.
   */
  void start() throws InterruptedException {
    listers.keySet().forEach(family -> followLater(family.essential(), 0, Duration.ZERO));
    try {
      firstList.get();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  private void listed(ApiFamily family) {
    firstList.complete(null);
    if (neverListed.remove(family) && family == ApiFamily.SOLAR) {
      Kind.SOLAR.stream()
          .filter(kind -> !kind.isEssential())
          .forEach(kind -> followLater(List.of(kind), 0, Duration.ZERO));
      followLater(Kind.TENANCY, 0, Duration.ZERO);
      followLater(List.of(Kind.ROLE_BINDING), 0, Duration.ZERO);
    }
  }

  private void failed(ApiFamily family, RuntimeException why) {
    post(new Failed(family, why));
    failedAtFirst.add(family);
    if (failedAtFirst.containsAll(listers.keySet())) {
      firstList.completeExceptionally(why);
    }
  }

  /** Waits for a signal, then takes all that are there. */
  List<Signal> take(Duration patience) throws InterruptedException {
    List<Signal> taken = new ArrayList<>();
    Signal first = signals.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    if (first != null) {
      taken.add(first);
      signals.drainTo(taken);
    }
    releaseBytes(taken);
    return taken;
  }

  /** Whether a watch is blocked on the full queue, so that it has changes that are not queued. */
  boolean isBehind() {
    return freeBytes.hasQueuedThreads();
  }

  /** Frees a listing that has been logged. */
  void discard(Listing listing) {
    listings.remove(listing);
    listing.close();
  }

  private void releaseBytes(List<Signal> taken) {
    freeBytes.release(
        taken.stream().mapToInt(signal -> signal instanceof Changed one ? one.bytes() : 0).sum());
  }

  /** Tells for each group of kinds when its watches were last known to be current. */
  void lastHeard(BiConsumer<List<Kind>, Instant> action) {
    open.forEach(
        (kinds, watches) -> action.accept(kinds, clock.instant().minus(watches.silence())));
  }

  /** How long ago every watch of some kinds was last known to be current. */
  Duration silence(Set<Kind> kinds) {
    return open.entrySet().stream()
        .filter(group -> kinds.containsAll(group.getKey()))
        .map(group -> group.getValue().silence())
        .reduce(Duration.ZERO, Comparators::max);
  }

  private void follow(List<Kind> kinds) throws InterruptedException {
    // One family lists again while another goes on, and by then the address may be another
    // cluster's.
    Source source = listers.size() > 1 ? api.source() : null;
    Listing objects = new Listing();
    listings.add(objects);
    Watches watches;
    try {
      watches =
          Watches.open(
              api,
              kinds,
              kind -> FieldAllowList.of(kind, normaliser.grantAnnotations()),
              (kind, object) -> objects.add(normaliser.normalise(kind, object)),
              listener(kinds));
    } catch (RuntimeException | InterruptedException e) {
      discard(objects);
      throw e;
    }
    open.put(kinds, watches);
    if (closed) {
      watches.close();
      discard(objects);
    }
    post(new Listed(kinds, objects, clock.instant(), source));
    watches.release();
  }

  private void followLater(List<Kind> kinds, int failures, Duration delay) {
    if (!closed) {
      ApiFamily family = familyOf(kinds).orElse(ApiFamily.SOLAR);
      var unused =
          requireNonNull(listers.get(family))
              .schedule(
                  () -> tryToFollow(kinds, failures), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void tryToFollow(List<Kind> kinds, int failures) {
    ApiFamily family = familyOf(kinds).orElse(null);
    try {
      // A cluster without templates keeps its namespaces and RoleBindings out of the log.
      if (family == null && !kinds.get(0).isSolars() && !servesTemplates()) {
        followLater(kinds, 0, TEMPLATE_POLL);
      } else {
        follow(kinds);
        Optional.ofNullable(family).ifPresent(this::listed);
      }
    } catch (RuntimeException e) {
      if (family != null) {
        failed(family, e);
      } else if (failures == 0 && !closed) {
        logger.warn(
            "bridge of {}: carrying on without {}, which no condition of SolAr's depends on. {}",
            cluster,
            kinds.stream().map(Kind::plural).collect(joining(" and ")),
            e.getMessage());
      }
      followLater(kinds, failures + 1, RETRIES.after(failures + 1, e));
    } catch (Error fatal) {
      firstList.completeExceptionally(fatal);
      throw fatal;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** Two groups of kinds wait for the CRD, and share one request. */
  private boolean servesTemplates() throws InterruptedException {
    long now = System.nanoTime();
    if (templatesAbsentAt == null || now - templatesAbsentAt > TEMPLATE_POLL.toNanos() / 2) {
      templatesAbsentAt = Discovery.servesTemplates(api) ? null : now;
    }
    return templatesAbsentAt == null;
  }

  private Watches.Listener listener(List<Kind> kinds) {
    return new Watches.Listener() {
      private boolean broken;

      @Override
      public void changed(Kind kind, JsonNode object, boolean deleted) {
        ObjectState state = deleted ? null : normaliser.normalise(kind, object);
        ObjectId id = Normaliser.idOf(kind, object);
        Changed changed = new Changed(kind, EncodedChange.of(id, state, clock.instant()));
        if (!closed) {
          // While Kafka is slower than the cluster, the watch waits here and falls behind. It
          // breaks only if the server drops it, or forgets the version that it has reached.
          freeBytes.acquireUninterruptibly(changed.bytes());
          postUnlessBroken(changed);
        }
      }

      @Override
      public void caughtUp() {
        postUnlessBroken(new CaughtUp(kinds));
      }

      /** A change that was blocked until after a break is dropped: the next list is newer. */
      private synchronized void postUnlessBroken(Signal signal) {
        if (broken) {
          releaseBytes(List.of(signal));
        } else {
          post(signal);
        }
      }

      @Override
      public synchronized void broke(Problem why, Duration gap) {
        if (broken) {
          return;
        }
        broken = true;
        Watches group = requireNonNull(open.get(kinds));
        group.close();
        Instant gapStart = clock.instant().minus(Comparators.max(gap, group.silence()));
        post(new Broke(kinds, why, gapStart));
        followLater(kinds, 0, RETRIES.after(2, why));
      }
    };
  }

  private void post(Signal signal) {
    if (!closed) {
      signals.add(signal);
    }
  }

  @Override
  public void close() {
    closed = true;
    listers.values().forEach(ExecutorService::shutdownNow);
    open.values().forEach(Watches::close);
    signals.clear();
    // Enough for the thread of every watch, should all be waiting.
    freeBytes.release(CAPACITY_BYTES * Kind.values().length);
    listings.forEach(this::discard);
  }
}
