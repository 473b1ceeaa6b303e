package dev.grantline.bench;

import static dev.grantline.schemas.Kind.COMPONENT;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.PROFILE;
import static dev.grantline.schemas.Kind.REFERENCE_GRANT;
import static dev.grantline.schemas.Kind.REGISTRY;
import static dev.grantline.schemas.Kind.REGISTRY_BINDING;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.RELEASE_BINDING;
import static dev.grantline.schemas.Kind.RENDER_ARTIFACT;
import static dev.grantline.schemas.Kind.TARGET;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of a large cluster, with the statuses that they should have. Tenants are all alike,
 * so only one is held, and the others are made from it when they are asked for.
 *
 * <p>Each tenant has 1,000 references of five kinds to a provider, and all of them stand behind one
 * grant. A neighbour has one Release behind another grant.
 */
final class GeneratedObjects {
  static final int REFERENCES_PER_TENANT = 1_000;
  static final ObjectId SHARED_GRANT = REFERENCE_GRANT.id("provider", "tenants");
  static final ReleasesBehindGrant NEIGHBOUR = new ReleasesBehindGrant("catalog", "neighbour", 1);

  private static final String PROVIDER = SHARED_GRANT.getNamespace();
  private static final String TENANT = "tenant-";
  private static final String MODEL = TENANT + "model";
  private static final String UID = "uid-of-the-object";
  private static final int VERSIONS = 200;
  private static final int SHARED_TARGETS = 50;
  private static final int CANARIES = 5;
  private static final String MANAGED_FIELDS =
      """
      [{"manager": "argocd-controller", "operation": "Apply", "time": "2026-01-01T00:00:00Z",
        "apiVersion": "solar.opendefense.cloud/v1alpha1", "fieldsType": "FieldsV1",
        "fieldsV1": {"f:metadata": {"f:labels": {"f:ring": {}}}, "f:spec": {".": {}}}}]
      """;

  private final List<String> tenants;
  private final ListMultimap<Kind, ObjectId> ofOthers = ArrayListMultimap.create();
  private final ListMultimap<Kind, ObjectId> ofModel = ArrayListMultimap.create();
  private final Map<ObjectId, String> texts = new HashMap<>();

  GeneratedObjects(int tenants) {
    this.tenants = IntStream.range(0, tenants).mapToObj(n -> TENANT + n).toList();
    addProvider();
    addTenant();
    NEIGHBOUR.objects().stream()
        .map(object -> object.kind() == RELEASE ? resolved(object, "app-v1", "app") : object)
        .forEach(this::add);
  }

  int size() {
    return ofOthers.size() + ofModel.size() * tenants.size();
  }

  int references() {
    return REFERENCES_PER_TENANT * tenants.size();
  }

  /** Some of a kind's objects, by their places in one fixed order. An empty namespace means all. */
  List<ObjectId> page(Kind kind, String namespace, int from, int limit) {
    List<ObjectId> others =
        ofOthers.get(kind).stream()
            .filter(id -> namespace.isEmpty() || id.getNamespace().equals(namespace))
            .toList();
    List<String> homes =
        namespace.isEmpty() ? tenants : tenants.stream().filter(namespace::equals).toList();
    List<ObjectId> model = ofModel.get(kind);
    return IntStream.range(from, others.size() + homes.size() * model.size())
        .limit(limit)
        .map(place -> place - others.size())
        .mapToObj(
            n ->
                n < 0
                    ? others.get(n + others.size())
                    : kind.id(homes.get(n / model.size()), model.get(n % model.size()).getName()))
        .toList();
  }

  /** An object as JSON, if there is one of this id. */
  Optional<String> json(ObjectId id) {
    String namespace = id.getNamespace();
    ObjectId held =
        namespace.startsWith(TENANT) ? Kind.of(id).orElseThrow().id(MODEL, id.getName()) : id;
    String uid = SimulatedBridge.uidOf(id);
    return Optional.ofNullable(texts.get(held))
        .map(text -> text.replace(MODEL, namespace).replace(UID, uid));
  }

  private void addProvider() {
    SampleObject grant = SampleObject.of(SHARED_GRANT);
    Stream.of(COMPONENT_VERSION, REGISTRY, TARGET).forEach(grant::to);
    for (String tenant : tenants) {
      Stream.of(RELEASE, TARGET, RELEASE_BINDING, REGISTRY_BINDING, RENDER_ARTIFACT)
          .forEach(kind -> grant.from(kind, tenant));
    }
    add(grant);
    add(SampleObject.of(registry(PROVIDER)));
    add(SampleObject.of(COMPONENT.id(PROVIDER, "app")));
    for (int n = 0; n < VERSIONS; n++) {
      add(SampleObject.of(version(n), COMPONENT.id(PROVIDER, "app")));
    }
    for (int n = 0; n < SHARED_TARGETS; n++) {
      add(target(sharedTarget(n), "Pending", "Waiting for release RenderTasks to complete"));
    }
  }

  private void addTenant() {
    for (int n = 0; n < 400; n++) {
      SampleObject release = SampleObject.of(release(n), version(n));
      release.json().withObject("/spec/values/image").put("tag", "1." + n).put("pull", "Always");
      add(resolved(release, version(n).getName(), "app"));
    }
    for (int n = 0; n < 200; n++) {
      ObjectId id = TARGET.id(MODEL, "site-" + n);
      add(
          target(id, "NoReleaseBindings", "No ReleaseBindings found for this target")
              .inRing(n < CANARIES ? "canary" : "stable"));
    }
    for (int n = 0; n < 250; n++) {
      add(binding(RELEASE_BINDING, n, release(n)));
    }
    for (int n = 0; n < 50; n++) {
      add(binding(REGISTRY_BINDING, n, registry(MODEL)));
    }
    for (int n = 0; n < 100; n++) {
      add(SampleObject.of(RENDER_ARTIFACT.id(MODEL, "chart-" + n), registry(PROVIDER)));
    }
    add(SampleObject.of(registry(MODEL)));
    add(SampleObject.grant(MODEL, TARGET, PROVIDER, RELEASE_BINDING));
    SampleObject profile =
        SampleObject.of(PROFILE.id(MODEL, "canaries"), release(0)).selecting("canary");
    profile.json().withObject("/status").put("matchedTargets", CANARIES);
    add(showing(profile, "TargetsMatched", true, "Matched", "Targets matched: " + CANARIES));
  }

  private void add(SampleObject object) {
    ObjectNode json = object.served(UID, 1);
    json.withObject("/metadata").set("managedFields", JsonMapper.shared().readTree(MANAGED_FIELDS));
    texts.put(object.id(), json.toString());
    (object.id().getNamespace().equals(MODEL) ? ofModel : ofOthers).put(object.kind(), object.id());
  }

  private static SampleObject resolved(SampleObject release, String version, String component) {
    release.json().withObject("/status").put("effectiveUniqueName", component);
    return found(release, COMPONENT_VERSION, version);
  }

  private static SampleObject target(ObjectId id, String reason, String message) {
    SampleObject target = found(SampleObject.of(id, registry(PROVIDER)), REGISTRY, "charts");
    return showing(target, "ReleasesRendered", false, reason, message);
  }

  private static SampleObject binding(Kind kind, int n, ObjectId bound) {
    ObjectId target = sharedTarget(n);
    return found(
        SampleObject.of(kind.id(MODEL, "binding-" + n), target, bound), TARGET, target.getName());
  }

  private static SampleObject found(SampleObject object, Kind kind, String name) {
    return showing(object, kind + "Resolved", true, "Resolved", kind + " resolved: " + name);
  }

  private static SampleObject showing(
      SampleObject object, String type, boolean status, String reason, String message) {
    ObjectNode condition =
        object
            .json()
            .withArray("/status/conditions")
            .addObject()
            .put("type", type)
            .put("status", status ? "True" : "False")
            .put("reason", reason)
            .put("message", message)
            .put("lastTransitionTime", "2026-01-01T00:00:00Z");
    if (!object.kind().isBinding()) {
      condition.put("observedGeneration", 1);
    }
    return object;
  }

  private static ObjectId registry(String namespace) {
    return REGISTRY.id(namespace, "charts");
  }

  private static ObjectId release(int n) {
    return RELEASE.id(MODEL, "release-" + n);
  }

  private static ObjectId version(int n) {
    return COMPONENT_VERSION.id(PROVIDER, "app-v" + n % VERSIONS);
  }

  private static ObjectId sharedTarget(int n) {
    return TARGET.id(PROVIDER, "shared-" + n % SHARED_TARGETS);
  }
}
