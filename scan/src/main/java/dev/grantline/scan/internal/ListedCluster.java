package dev.grantline.scan.internal;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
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
 */
record ListedCluster(
    String name,
    Map<ObjectId, ObjectState> objects,
    Map<ObjectId, JsonNode> grantSpecs,
    Map<Kind, String> unread) {

  /**
   * The kinds at either end of a reference, and last the grants, in the order that a bridge lists.
   */
  static final List<Kind> KINDS =
      Stream.concat(Stream.of(Kind.RENDER_ARTIFACT), Kind.ESSENTIAL.stream()).toList();

  ListedCluster(String name) {
    this(name, new HashMap<>(), new HashMap<>(), new EnumMap<>(Kind.class));
  }

  /** Sends nothing but lists. */
  static ListedCluster of(Cluster cluster) throws InterruptedException {
    ListedCluster listed = new ListedCluster(cluster.name());
    Set<Kind> left = new LinkedHashSet<>(KINDS);
    try (Api api = cluster.connect()) {
      for (Kind kind : KINDS) {
        listed.list(api, kind);
        left.remove(kind);
      }
    } catch (Problem ofTheCluster) {
      left.forEach(kind -> listed.unread.put(kind, String.valueOf(ofTheCluster.getMessage())));
    }
    return listed;
  }

  /** Throws if the other kinds would only fail in the same way, and as slowly. */
  private void list(Api api, Kind kind) throws InterruptedException {
    Interner<Object> shared = Interners.newStrongInterner();
    try {
      api.list(
          Api.path(kind),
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
              ? "The API server does not serve it in %s. Check that SolAr is installed."
                  .formatted(Kind.API_VERSION)
              : String.valueOf(e.getMessage()));
    }
  }

  void add(ObjectState whole, JsonNode spec, Interner<Object> shared) {
    Kind kind = Kind.of(whole.getId()).orElseThrow();
    ObjectState object = compact(kind, whole, shared);
    objects.put(object.getId(), object);
    if (kind == Kind.REFERENCE_GRANT) {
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
