package dev.grantline.sink;

import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.rules.View;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.sink.RecentReadCache.Dated;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Lists objects straight from the API server, and shares each list among concurrent writes. */
final class ConsistentReads {
  /** How long a list may be used to confirm writes, unless it took long to read. */
  private static final Duration VALID = Duration.ofSeconds(2);

  /** A slow list is valid for this many times its duration, or rollouts would be quadratic. */
  private static final int VALID_PER_READING = 10;

  private static final ListedObjects NOTHING = new ListedObjects();

  private final Api api;
  private final LongSupplier nanoTime;
  private final RecentReadCache<Optional<ListedObjects>> listings;
  private final RecentReadCache<GrantedPermissions> grants;
  private final RecentReadCache<Map<String, Object>> verdicts;

  ConsistentReads(Api api, LongSupplier nanoTime) {
    this.api = api;
    this.nanoTime = nanoTime;
    this.listings = new RecentReadCache<>(nanoTime);
    this.grants = new RecentReadCache<>(nanoTime);
    this.verdicts = new RecentReadCache<>(nanoTime);
  }

  /** A view of the cluster from lists that began no earlier than a {@link System#nanoTime}. */
  LiveView since(long since) {
    return new LiveView(since);
  }

  /**
   * What the rules desire for one subject, by object. It can have any number of objects, so their
   * writes share one verdict for as long as the lists behind it are valid.
   */
  Map<String, Object> verdict(
      String key, long since, Function<LiveView, Map<String, Object>> judge) {
    Callable<Dated<Map<String, Object>>> read =
        () -> {
          LiveView live = new LiveView(since);
          Map<String, Object> desired = judge.apply(live);
          // A quick list may expire while a slow one is read. The caller still needs its verdict.
          long soonest = nanoTime.getAsLong() + VALID.toNanos() / 10;
          long expiry = live.firstExpiry - soonest < 0 ? soonest : live.firstExpiry;
          return new Dated<>(desired, live.oldest, expiry);
        };
    return verdicts.get(key, since, read).value();
  }

  /** Frees the lists that have expired. */
  void sweep() {
    List.of(listings, grants, verdicts).forEach(RecentReadCache::sweep);
  }

  private <T> Dated<T> timed(Callable<T> read) throws Exception {
    long began = nanoTime.getAsLong();
    T value = read.call();
    long ended = nanoTime.getAsLong();
    return new Dated<>(
        value, began, ended + Math.max(VALID.toNanos(), VALID_PER_READING * (ended - began)));
  }

  private void list(Kind kind, String path, Consumer<ObjectState> action)
      throws InterruptedException {
    api.list(
        path,
        FieldAllowList.of(kind, Set.of()),
        json -> action.accept(Normaliser.PLAIN.normalise(kind, json)));
  }

  /** Empty for a kind that the sink may not list, and that {@link Sink#needs} does not ask for. */
  private Optional<ListedObjects> readListing(Kind kind, String path) throws InterruptedException {
    ListedObjects listing = new ListedObjects();
    try {
      list(kind, path, listing::add);
      return Optional.of(listing);
    } catch (ApiFailure e) {
      if (e.status() == ApiFailure.FORBIDDEN
          && (kind == Kind.COMPONENT_VERSION || kind == Kind.REGISTRY)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private GrantedPermissions readGrants(String path) throws InterruptedException {
    LongStream.Builder hashes = LongStream.builder();
    list(Kind.REFERENCE_GRANT, path, grant -> GrantedPermissions.hashesOf(grant).forEach(hashes));
    return new GrantedPermissions(hashes.build());
  }

  /** One reader's view. It notes how old the lists are that it has used. */
  final class LiveView implements View {
    private final long since;
    private long oldest = nanoTime.getAsLong();
    private long firstExpiry = oldest + Duration.ofHours(1).toNanos();

    private LiveView(long since) {
      this.since = since;
    }

    boolean mayList(Kind kind, String namespace) {
      return inNamespace(kind, namespace).isPresent();
    }

    ListedObjects list(Kind kind, String namespace) {
      return inNamespace(kind, namespace).orElseThrow();
    }

    @Override
    public @Nullable ObjectState object(ObjectId id) {
      Kind kind = Kind.of(id).orElseThrow();
      // A list of all namespaces or templates could be long, so only the one object is listed.
      ListedObjects listing =
          Kind.TENANCY.contains(kind)
              ? atPath(kind, Api.listOfOne(id)).orElseThrow()
              : list(kind, id.getNamespace());
      return listing.object(id.getName());
    }

    @Override
    public boolean covers(Permission permission) {
      if (!Names.isNamespace(permission.getNamespace())) {
        return false;
      }
      String path = Api.path(Kind.REFERENCE_GRANT, permission.getNamespace());
      return use(grants.get(path, since, () -> timed(() -> readGrants(path)))).covers(permission);
    }

    private Optional<ListedObjects> inNamespace(Kind kind, String namespace) {
      // A reference can name anything as its namespace. No such namespace has objects.
      return Names.isNamespace(namespace)
          ? atPath(kind, Api.path(kind, namespace))
          : Optional.of(NOTHING);
    }

    private Optional<ListedObjects> atPath(Kind kind, String path) {
      return use(listings.get(path, since, () -> timed(() -> readListing(kind, path))));
    }

    private <T> T use(Dated<T> read) {
      oldest = read.beganAt() - oldest < 0 ? read.beganAt() : oldest;
      firstExpiry = read.expiresAt() - firstExpiry < 0 ? read.expiresAt() : firstExpiry;
      return read.value();
    }
  }
}
