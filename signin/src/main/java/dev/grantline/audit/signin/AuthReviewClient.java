package dev.grantline.audit.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.RateLimiter;
import dev.grantline.audit.Refusal;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Sends one cluster TokenReviews and SubjectAccessReviews. Caches answers, never failures. */
final class AuthReviewClient implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(AuthReviewClient.class);

  /** How long a right outlives its withdrawal. */
  private static final Duration ALLOWED_TTL = Duration.ofSeconds(10);

  /** Denials are cached for longer, since a tenant is denied nearly every namespace. */
  private static final Duration DENIED_TTL = Duration.ofSeconds(30);

  private static final int CACHE_SIZE = 100_000;
  private static final int IN_FLIGHT_PER_CALLER = 8;
  private static final int CALLERS = 32;

  /** Someone whom the cluster knows, as a TokenReview describes them. */
  record User(JsonNode info) {
    String name() {
      return info.path("username").asString("");
    }
  }

  /** An empty namespace stands for all. */
  private record AccessCheck(User user, Rbac.Need need, String namespace) {}

  private final Cluster cluster;
  private final Cache<HashCode, Optional<User>> users = cacheFor(ALLOWED_TTL);
  private final Cache<AccessCheck, Boolean> verdicts = cacheFor(ALLOWED_TTL);
  private final Cache<AccessCheck, Boolean> denials = cacheFor(DENIED_TTL);
  private final Cache<String, Source> source = cacheFor(ALLOWED_TTL);

  /** A cluster that hangs holds up only so many requests, and so none of another cluster's. */
  private final Semaphore callers = new Semaphore(CALLERS);

  private final RateLimiter warnings = RateLimiter.create(0.1);
  private @Nullable Api api;

  AuthReviewClient(Cluster cluster) {
    this.cluster = cluster;
  }

  Optional<User> identify(String token) {
    return reviewing(
        () -> users.get(Hashing.sha256().hashString(token, UTF_8), () -> reviewToken(token)));
  }

  /** Which cluster this is, whatever it is called. */
  Source source() {
    return reviewing(() -> source.get("", () -> api().source()));
  }

  boolean allowsEverywhere(User user, Rbac.Need need) {
    return reviewing(() -> allows(new AccessCheck(user, need, "")));
  }

  Set<String> allowedAmong(User user, Rbac.Need need, List<String> namespaces) {
    return reviewing(
        () -> {
          List<Callable<List<String>>> shares = new ArrayList<>();
          for (List<String> share :
              Lists.partition(namespaces, namespaces.size() / IN_FLIGHT_PER_CALLER + 1)) {
            shares.add(() -> allowedInTurn(user, need, share));
          }
          Set<String> allowed = new TreeSet<>();
          for (Future<List<String>> share : Threads.SHARED.invokeAll(shares)) {
            allowed.addAll(share.get());
          }
          return allowed;
        });
  }

  private List<String> allowedInTurn(User user, Rbac.Need need, List<String> namespaces)
      throws ExecutionException {
    List<String> allowed = new ArrayList<>();
    for (String namespace : namespaces) {
      if (allows(new AccessCheck(user, need, namespace))) {
        allowed.add(namespace);
      }
    }
    return allowed;
  }

  private boolean allows(AccessCheck check) throws ExecutionException {
    return denials.getIfPresent(check) == null && verdicts.get(check, () -> reviewAccess(check));
  }

  private Optional<User> reviewToken(String token) throws InterruptedException {
    ObjectNode review = JsonNodeFactory.instance.objectNode();
    review.putObject("spec").put("token", token);
    try {
      JsonNode status =
          api().call("POST", "/apis/authentication.k8s.io/v1/tokenreviews", review).path("status");
      return Optional.of(new User(status.path("user")))
          .filter(
              user -> status.path("authenticated").booleanValue(false) && !user.name().isEmpty());
    } catch (Problem e) {
      // A proxy or an admission webhook may quote the request, token included, so drop the cause.
      throw new Problem(String.valueOf(e.getMessage()).replace(token, "[token]"));
    }
  }

  private boolean reviewAccess(AccessCheck check) throws InterruptedException {
    ObjectNode review = JsonNodeFactory.instance.objectNode();
    ObjectNode spec = review.putObject("spec").put("user", check.user().name());
    for (String fact : List.of("uid", "groups", "extra")) {
      check.user().info().optional(fact).ifPresent(value -> spec.set(fact, value));
    }
    spec.putObject("resourceAttributes")
        .put("verb", check.need().verb())
        .put("group", check.need().group())
        .put("resource", check.need().resource())
        .put("namespace", check.namespace());
    boolean allowed =
        api()
            .call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
            .at("/status/allowed")
            .booleanValue(false);
    if (!allowed) {
      denials.put(check, false);
    }
    return allowed;
  }

  /** Runs reviews. On any failure the caller gets a 503, and only the operator sees the cause. */
  private <T> T reviewing(Callable<T> reviews) {
    if (!callers.tryAcquire()) {
      throw Refusal.unavailable("Too many sign-ins are waiting for this cluster. Try again.");
    }
    try {
      return reviews.call();
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      if (warnings.tryAcquire()) {
        logger.warn(
            "A review by {} failed, so its caller is denied: {}",
            cluster.name(),
            Throwables.getCausalChain(e).stream()
                .filter(Problem.class::isInstance)
                .findFirst()
                .orElse(e)
                .getMessage());
      }
      close();
      throw Refusal.unavailable(
          "The cluster could not review your sign-in, so it is denied. Try again; Grantline's log has the cause.");
    } finally {
      callers.release();
    }
  }

  private synchronized Api api() {
    if (api == null) {
      api = cluster.connect();
    }
    return api;
  }

  private static <K, V> Cache<K, V> cacheFor(Duration time) {
    return CacheBuilder.newBuilder().expireAfterWrite(time).maximumSize(CACHE_SIZE).build();
  }

  /** The next review connects anew, with the kubeconfig as it is then. */
  @Override
  public synchronized void close() {
    if (api != null) {
      api.close();
      api = null;
    }
  }
}
