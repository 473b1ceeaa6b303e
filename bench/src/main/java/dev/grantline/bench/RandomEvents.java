package dev.grantline.bench;

import com.google.common.collect.ImmutableMultiset;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The mixed events of a busy hub. Each tenant has a catalog, a provider and a user namespace, and
 * up to 40 objects of each kind. An event creates a missing object, or else edits or deletes one.
 */
final class RandomEvents implements Supplier<Object> {
  /** A million events then leave about 20,000 objects. */
  static final int EVENTS_PER_TENANT = 12_500;

  private static final int SLOTS = 40;
  private static final List<Kind> MIX =
      ImmutableMultiset.<Kind>builder()
          .addCopies(Kind.RELEASE_BINDING, 44)
          .addCopies(Kind.RELEASE, 40)
          .addCopies(Kind.TARGET, 24)
          .addCopies(Kind.RENDER_TASK, 24)
          .addCopies(Kind.COMPONENT_VERSION, 20)
          .addCopies(Kind.RENDER_ARTIFACT, 16)
          .addCopies(Kind.RENDER_BINDING, 16)
          .addCopies(Kind.REGISTRY_BINDING, 8)
          .addCopies(Kind.COMPONENT, 5)
          .add(Kind.REGISTRY, Kind.PROFILE, Kind.REFERENCE_GRANT)
          .build()
          .asList();

  private final Random random;
  private final int tenants;
  private final Map<ObjectId, ObjectState> existing = new HashMap<>();

  RandomEvents(long seed, int tenants) {
    this.random = new Random(seed);
    this.tenants = tenants;
  }

  /** The grants and the Registry that each tenant starts with. */
  List<SampleObject> start() {
    List<SampleObject> objects = new ArrayList<>();
    for (int tenant = 0; tenant < tenants; tenant++) {
      objects.addAll(grants(tenant));
      objects.add(draw(Kind.REGISTRY, tenant));
    }
    return objects;
  }

  /** The body of the next event. */
  @Override
  public Object get() {
    SampleObject drawn = draw(MIX.get(random.nextInt(MIX.size())), random.nextInt(tenants));
    ObjectState before = existing.remove(drawn.id());
    if (before != null && random.nextInt(3) == 0) {
      return new ObjectGone(drawn.id());
    }
    ObjectState after =
        before == null
            ? drawn.stored(new UUID(random.nextLong(), random.nextLong()).toString(), 1)
            : drawn.stored(before.getUid(), before.getGeneration() + 1);
    existing.put(drawn.id(), after);
    return new ObjectSeen(after);
  }

  private SampleObject draw(Kind kind, int tenant) {
    String catalog = "catalog-" + tenant;
    String provider = "provider-" + tenant;
    String user = "user-" + tenant;
    ObjectId registry = Kind.REGISTRY.id(provider, "charts");
    return switch (kind) {
      case REFERENCE_GRANT -> grants(tenant).get(random.nextInt(3));
      case REGISTRY -> SampleObject.of(registry);
      case COMPONENT -> SampleObject.of(any(kind, catalog));
      case COMPONENT_VERSION -> SampleObject.of(any(kind, catalog), any(Kind.COMPONENT, catalog));
      case RELEASE -> SampleObject.of(any(kind, provider), any(Kind.COMPONENT_VERSION, catalog));
      case TARGET -> SampleObject.of(any(kind, user), registry).inRing(ring());
      case PROFILE ->
          SampleObject.of(kind.id(provider, "baseline"), any(Kind.RELEASE, provider))
              .selecting(ring());
      case RELEASE_BINDING ->
          SampleObject.of(any(kind, provider), any(Kind.TARGET, user), any(Kind.RELEASE, provider));
      case REGISTRY_BINDING ->
          SampleObject.of(any(kind, provider), any(Kind.TARGET, user), registry);
      case RENDER_ARTIFACT -> SampleObject.of(any(kind, user), registry);
      default -> SampleObject.of(any(kind, user));
    };
  }

  private static List<SampleObject> grants(int tenant) {
    String provider = "provider-" + tenant;
    return List.of(
        SampleObject.grant("catalog-" + tenant, Kind.COMPONENT_VERSION, provider, Kind.RELEASE),
        SampleObject.grant(
            provider, Kind.REGISTRY, "user-" + tenant, Kind.TARGET, Kind.RENDER_ARTIFACT),
        SampleObject.grant(
            "user-" + tenant,
            Kind.TARGET,
            provider,
            Kind.PROFILE,
            Kind.RELEASE_BINDING,
            Kind.REGISTRY_BINDING));
  }

  private ObjectId any(Kind kind, String namespace) {
    return kind.id(namespace, kind.plural() + "-" + random.nextInt(SLOTS));
  }

  private String ring() {
    return "ring-" + random.nextInt(3);
  }
}
