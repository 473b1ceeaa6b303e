package dev.grantline.cli.faults;

import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.List;

/**
 * A tenant whose references to a provider all stand behind one grant. It drafts an ordinary object
 * of any kind, for a test to make extreme, and tells the aftermath what becomes of each.
 */
final class ExtremeTenant {
  /** The kinds whose ordinary object refers to the provider. */
  static final List<Kind> REFERRERS =
      List.of(
          Kind.RELEASE,
          Kind.TARGET,
          Kind.RELEASE_BINDING,
          Kind.REGISTRY_BINDING,
          Kind.RENDER_ARTIFACT);

  private final RawApiClient hub;
  private final ExpectedOutcome aftermath;
  private final String namespace;
  private final ObjectId grant;
  private final ObjectId version;
  private final ObjectId registry;
  private final ObjectId target;
  private final List<ObjectId> granted = new ArrayList<>();
  private int named;

  ExtremeTenant(TestCluster plain, RawApiClient hub, ExpectedOutcome aftermath) {
    String provider = plain.namespace("provider");
    this.hub = hub;
    this.aftermath = aftermath;
    this.namespace = plain.namespace("extreme");
    this.grant =
        hub.create(
            SolarObjects.grant(
                    provider, "all", Kind.TARGET, namespace, REFERRERS.toArray(Kind[]::new))
                .withRaw(
                    "/spec/to", to(List.of(Kind.COMPONENT_VERSION, Kind.REGISTRY, Kind.TARGET))));
    this.version = hub.create(SolarObjects.componentVersion(provider, "v1"));
    this.registry = hub.create(SolarObjects.registry(provider, "charts"));
    this.target = hub.create(SolarObjects.target(provider, "shared", registry));
  }

  /** A grant's {@code to}. */
  static String to(List<Kind> kinds) {
    return IncompressibleText.list(
        kinds.size(),
        n -> "{\"group\":\"%s\",\"kind\":\"%s\"}".formatted(Kind.GROUP, kinds.get(n)));
  }

  String namespace() {
    return namespace;
  }

  /** Its name starts with a stem. A Profile selects nothing, and a grant permits nothing. */
  ObjectDraft draft(Kind kind, String stem) {
    String name = stem + "-" + named++;
    ObjectId release = Kind.RELEASE.id(namespace, "app");
    return switch (kind) {
      case RELEASE -> SolarObjects.release(namespace, name, version);
      case TARGET -> SolarObjects.target(namespace, name, registry);
      case RELEASE_BINDING -> SolarObjects.releaseBinding(name, release, target);
      case REGISTRY_BINDING ->
          SolarObjects.registryBinding(name, Kind.REGISTRY.id(namespace, "pull"), target);
      case PROFILE ->
          SolarObjects.profile(namespace, name, release)
              .with("/spec/targetSelector", "{matchLabels: {ring: 'none'}}");
      case COMPONENT_VERSION -> SolarObjects.componentVersion(namespace, name);
      case RENDER_ARTIFACT ->
          new ObjectDraft(kind, namespace, name)
              .with(
                  "/spec/registryRef",
                  "{namespace: '%s', name: '%s'}"
                      .formatted(registry.getNamespace(), registry.getName()));
      default -> new ObjectDraft(kind, namespace, name);
    };
  }

  /** Creates an object whose reference, if it has one, still leads into the provider. */
  ObjectId create(ObjectDraft draft) {
    ObjectId id = hub.create(draft);
    if (REFERRERS.contains(Kind.of(id).orElseThrow())) {
      granted.add(id);
    }
    return id;
  }

  /** Creates an object that refers to a namespace which grants it nothing. */
  ObjectId createRefused(ObjectDraft draft) {
    aftermath.history(draft.id(), Change.DENIED);
    return hub.create(draft);
  }

  /** Being extreme must not save an object from being refused. */
  void revoke() {
    hub.delete(grant);
    aftermath.revoked(grant, granted);
  }
}
