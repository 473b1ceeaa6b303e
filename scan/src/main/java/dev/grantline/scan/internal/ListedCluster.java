package dev.grantline.scan.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.kube.internal.ServedKinds;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What one round of lists found in a cluster.
 *
 * @param grantSpecs the spec of each grant, as the server has it
 * @param unread why each kind that is missing from {@code objects} could not be listed
 * @param skipped the families that were not asked for, but of which it has grants
 */
record ListedCluster(
    String name,
    Map<ObjectId, ObjectState> objects,
    Map<ObjectId, JsonNode> grantSpecs,
    Map<Kind, String> unread,
    List<ApiFamily> skipped) {

  ListedCluster(String name) {
    this(name, new HashMap<>(), new HashMap<>(), new EnumMap<>(Kind.class), new ArrayList<>());
  }

  /** Sends nothing but lists, and for Gateway API asks which kinds are served. */
  static ListedCluster of(Cluster cluster, Set<ApiFamily> families) throws InterruptedException {
    ListedCluster listed = new ListedCluster(cluster.name());
    Set<Kind> left = new LinkedHashSet<>();
    families.forEach(family -> left.addAll(kindsOf(family)));
    try (Api api = cluster.connect()) {
      List<ApiFamily> absent = new ArrayList<>();
      for (ApiFamily family : families) {
        if (!listed.list(api, family, left)) {
          absent.add(family);
        }
      }
      // A cluster need serve only one of the families that were asked for.
      if (absent.size() < families.size()) {
        absent.forEach(family -> kindsOf(family).forEach(listed.unread::remove));
      }
      listed.skipped.addAll(ServedKinds.othersWithGrants(api, families));
    } catch (Problem ofTheCluster) {
      left.forEach(kind -> listed.unread.put(kind, String.valueOf(ofTheCluster.getMessage())));
    }
    return listed;
  }

  /**
   * The kinds at either end of a reference, and last the grants, in the order that a bridge lists.
   */
  private static List<Kind> kindsOf(ApiFamily family) {
    return Stream.concat(
            family.kinds().stream().filter(kind -> kind == Kind.RENDER_ARTIFACT),
            family.essential().stream())
        .toList();
  }

  /** Returns false if the cluster serves nothing of the family. */
  private boolean list(Api api, ApiFamily family, Set<Kind> left) throws InterruptedException {
    ServedKinds served =
        family.has(ApiFamily.Trait.SEPARATE_CRDS) ? new ServedKinds(api, family) : null;
    for (Kind kind : kindsOf(family)) {
      String path = served == null ? Api.path(kind) : served.path(kind).orElse(null);
      if (path != null) {
        list(api, kind, path);
      } else if (requireNonNull(served).isEmpty()) {
        unread.put(kind, notServed(family));
      }
      left.remove(kind);
    }
    return !kindsOf(family).stream().allMatch(kind -> notServed(family).equals(unread.get(kind)));
  }

  private static String notServed(ApiFamily family) {
    return "The API server does not serve it in %s. Check that %s is installed."
        .formatted(
            family.has(ApiFamily.Trait.SEPARATE_CRDS)
                ? family.group()
                : family.grant().apiVersion(),
            family.title());
  }

  /** Throws if the other kinds would only fail in the same way, and as slowly. */
  private void list(Api api, Kind kind, String path) throws InterruptedException {
    Interner<Object> shared = Interners.newStrongInterner();
    try {
      api.list(
          path,
          FieldAllowList.of(kind, Set.of()),
          json -> add(Normaliser.PLAIN.normalise(kind, json), json.path("spec"), shared));
    } catch (Problem e) {
      objects.keySet().removeIf(kind::is);
      grantSpecs.keySet().removeIf(kind::is);
      int status = e instanceof ApiFailure failure ? failure.status() : -1;
      if (status == ApiFailure.NO_ANSWER || status == ApiFailure.UNAUTHORIZED) {
        throw e;
      }
      unread.put(
          kind,
          status == ApiFailure.NOT_FOUND
              ? notServed(ApiFamily.covering(kind.group()))
              : String.valueOf(e.getMessage()));
    }
  }

  void add(ObjectState whole, JsonNode spec, Interner<Object> shared) {
    Kind kind = Kind.of(whole.getId()).orElseThrow();
    ObjectState object = compact(kind, whole, shared);
    objects.put(object.getId(), object);
    if (ApiFamily.isGrant(kind)) {
      grantSpecs.put(object.getId(), spec);
    }
  }

  /** Keeps only what access depends on, and each namespace and referenced object once. */
  private static ObjectState compact(Kind kind, ObjectState object, Interner<Object> shared) {
    ObjectId id = object.getId();
    return new ObjectState(
        kind.id((String) shared.intern(id.getNamespace()), id.getName()),
        "",
        0L,
        "",
        null,
        kind == Kind.TARGET ? Map.copyOf(object.getLabels()) : Map.of(),
        null,
        false,
        object.getReferences().stream().map(one -> (Reference) shared.intern(one)).toList(),
        object.getSpec());
  }
}
