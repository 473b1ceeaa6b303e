package dev.grantline.sink;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Lists;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Threads;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.kube.internal.TextClipper;
import dev.grantline.rules.Conditions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds and removes the status conditions that only Grantline writes. After an uninstall nothing
 * updates them, whereas SolAr's controllers go on maintaining the others.
 */
public final class OwnConditions {
  private static final Map<Kind, String> TYPES =
      Map.of(
          Kind.PROFILE, Conditions.TARGETS_MATCHED,
          Kind.RELEASE_BINDING, Conditions.TARGET_RESOLVED,
          Kind.REGISTRY_BINDING, Conditions.TARGET_RESOLVED);
  private static final int IN_FLIGHT = 8;
  private static final int BATCH = 10_000;
  private static final int ROUNDS = 5;

  /**
   * One such condition, and the patch that removes it from the version that was seen. If the
   * object's other conditions are large, the patch gets its status only when it is sent.
   */
  public record Found(ObjectId object, String type, JsonNode patch) {}

  private final Api api;

  public OwnConditions(Api api) {
    this.api = api;
  }

  public List<Found> find() throws InterruptedException {
    List<Found> found = new ArrayList<>();
    for (Map.Entry<Kind, String> own : TYPES.entrySet()) {
      try {
        api.list(
            Api.path(own.getKey()),
            FieldAllowList.withStatus(own.getKey()),
            object -> collect(own.getKey(), own.getValue(), object, found));
      } catch (ApiFailure e) {
        // A kind that is no longer served has no objects.
        if (e.status() != ApiFailure.NOT_FOUND) {
          throw e;
        }
      }
    }
    found.sort(Comparator.comparing(Found::object));
    return found;
  }

  /**
   * Removes what was found, and lists again until none is left. An object that has changed
   * meanwhile waits for the next list, so no other writer's condition is lost.
   *
   * @param removed is told of each removal, from several threads
   */
  public void remove(List<Found> found, Consumer<Found> removed) throws InterruptedException {
    Discovery discovery = Discovery.of(api);
    List<Found> left = found;
    for (int round = 0; !left.isEmpty(); round++) {
      if (round == ROUNDS) {
        throw new Problem(
            "%s still has %s after %d attempts. Stop this cluster's sink, and try again."
                .formatted(Names.describe(left.get(0).object()), left.get(0).type(), ROUNDS));
      }
      for (List<Found> batch : Lists.partition(left, BATCH)) {
        patchAll(discovery, batch, removed);
      }
      left = find();
    }
  }

  private static void collect(Kind kind, String type, JsonNode object, List<Found> found) {
    ObservedObject observed = ObservedObject.of(kind, object);
    ObjectId id = observed.state().getId();
    JsonNode all = observed.status().path("conditions");
    List<JsonNode> others =
        all.valueStream().filter(one -> !type.equals(Normaliser.text(one, "type"))).toList();
    if (others.size() == all.size() || TextClipper.isClipped(id.getName())) {
      return;
    }
    ObjectNode patch = ClusterWriter.guardedPatch(observed.state());
    found.add(new Found(id, type, observed.partial() ? patch : withConditions(others, patch)));
  }

  private static ObjectNode withConditions(List<JsonNode> others, ObjectNode patch) {
    patch
        .putObject("status")
        .set("conditions", others.isEmpty() ? patch.nullNode() : patch.arrayNode().addAll(others));
    return patch;
  }

  private void patchAll(Discovery discovery, List<Found> found, Consumer<Found> removed)
      throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(IN_FLIGHT, Threads.named("uninstall"));
    try {
      List<Future<Boolean>> patches =
          found.stream().map(one -> pool.submit(() -> patch(discovery, one, removed))).toList();
      for (Future<?> patch : patches) {
        patch.get();
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Problem problem) {
        throw problem;
      }
      throw new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Returns false if the object has changed or gone, or if the server is too busy. */
  private boolean patch(Discovery discovery, Found found, Consumer<Found> removed)
      throws InterruptedException {
    try {
      JsonNode patch = found.patch();
      if (!patch.has("status")) {
        List<JsonNode> others = StoredConditions.read(api, found.object()).without(found.type());
        patch = withConditions(others, (ObjectNode) patch.deepCopy());
      }
      api.send("PATCH", discovery.statusPath(found.object()), patch);
      removed.accept(found);
      return true;
    } catch (ApiFailure e) {
      switch (e.status()) {
        case ApiFailure.CONFLICT, ApiFailure.NOT_FOUND, ApiFailure.TOO_MANY_REQUESTS ->
            MILLISECONDS.sleep(e.retryAfter().toMillis());
        default -> throw e;
      }
      return false;
    }
  }
}
