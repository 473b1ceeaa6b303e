package dev.grantline.kube.internal;

import com.google.common.collect.Sets;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Finds which kinds of a family a cluster serves, and under which version, where each kind is a CRD
 * of its own. A kind that is not served has no objects.
 */
public final class ServedKinds {
  private static final Duration POLL = Duration.ofSeconds(20);

  private final Api api;
  private final ApiFamily family;
  private final Map<Kind, String> paths;
  private volatile long unchangedAt = System.nanoTime();

  public ServedKinds(Api api, ApiFamily family) throws InterruptedException {
    this.api = api;
    this.family = family;
    this.paths = discover();
    // Discovery can lag behind a server that has just started, and a false absence would revoke.
    for (Kind kind : family.kinds()) {
      for (String apiVersion : family.apiVersions()) {
        if (!paths.containsKey(kind) && answers(path(apiVersion, kind))) {
          paths.put(kind, path(apiVersion, kind));
        }
      }
    }
  }

  /**
   * The families, other than some, of which a cluster has a grant that these credentials can see.
   */
  public static List<ApiFamily> othersWithGrants(Api api, Set<ApiFamily> chosen)
      throws InterruptedException {
    List<ApiFamily> others = new ArrayList<>();
    for (ApiFamily family : Sets.difference(ApiFamily.ALL, chosen)) {
      try {
        if (!firstOf(api, Api.path(family.grant())).path("items").isEmpty()) {
          others.add(family);
        }
      } catch (Problem unanswered) {
        // Nobody has asked for these, so the right to list them is usually missing.
      }
    }
    return others;
  }

  /** Where all objects of a kind are listed. Empty if it is not served. */
  public Optional<String> path(Kind kind) {
    return Optional.ofNullable(paths.get(kind));
  }

  public boolean isEmpty() {
    return paths.isEmpty();
  }

  public boolean isComplete() {
    return paths.size() == family.kinds().size();
  }

  /**
   * Blocks until another kind is served, and returns the longest time ago that this can have begun.
   * A kind that goes needs no poll, since the server ends its watch.
   */
  public Duration awaitAnother() throws InterruptedException {
    while (true) {
      Thread.sleep(POLL.toMillis());
      long asked = System.nanoTime();
      try {
        if (!paths.keySet().containsAll(discover().keySet())) {
          return silence();
        }
        unchangedAt = asked;
      } catch (Problem unanswered) {
        if (isEmpty()) {
          // No watch is open that would report the outage.
          return silence();
        }
      }
    }
  }

  /** How long another kind may have been served unnoticed. */
  public Duration silence() {
    return Duration.ofNanos(System.nanoTime() - unchangedAt);
  }

  /** The server lists a group's versions with the most stable first. */
  private Map<Kind, String> discover() throws InterruptedException {
    Map<Kind, String> found = new EnumMap<>(Kind.class);
    for (JsonNode entry : api.getIfPresent("/apis/" + family.group()).path("versions")) {
      String apiVersion = family.group() + "/" + Api.segment(Normaliser.text(entry, "version"));
      for (JsonNode resource : api.getIfPresent("/apis/" + apiVersion).path("resources")) {
        family.kinds().stream()
            .filter(kind -> kind.plural().equals(Normaliser.text(resource, "name")))
            .forEach(kind -> found.putIfAbsent(kind, path(apiVersion, kind)));
      }
    }
    return found;
  }

  private static JsonNode firstOf(Api api, String collection) throws InterruptedException {
    return api.getIfPresent(collection + "?limit=1");
  }

  /**
   * RBAC answers before a 404 does, and nobody need have the right to list what is not installed.
   */
  private boolean answers(String collection) throws InterruptedException {
    try {
      return !firstOf(api, collection).isMissingNode();
    } catch (ApiFailure e) {
      if (e.status() != ApiFailure.FORBIDDEN) {
        throw e;
      }
      return false;
    }
  }

  private static String path(String apiVersion, Kind kind) {
    return "/apis/" + apiVersion + "/" + kind.plural();
  }
}
