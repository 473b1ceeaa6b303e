package dev.grantline.cli.harness;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.releaseBinding;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;

/**
 * Three tenants that share through three grants, with every reference granted: the provider
 * releases the catalog's version to the user's Target, which renders into the provider's Registry.
 */
public record ThreeTenants(
    ObjectId version,
    ObjectId registry,
    ObjectId release,
    ObjectId target,
    ObjectId binding,
    ObjectId versionGrant,
    ObjectId registryGrant,
    ObjectId targetGrant) {

  public static ThreeTenants in(TestCluster hub) {
    return in(hub, hub.namespace("catalog"), hub.namespace("provider"), hub.namespace("user"));
  }

  /** Creates the same objects, in namespaces of the same names, in another cluster. */
  public void copyTo(TestCluster other) {
    in(
        other,
        other.namespaceNamed(catalog()),
        other.namespaceNamed(provider()),
        other.namespaceNamed(user()));
  }

  private static ThreeTenants in(TestCluster hub, String catalog, String provider, String user) {
    ObjectId versionGrant = hub.create(versionGrant(catalog, provider));
    ObjectId registryGrant =
        hub.create(grant(provider, "registries", Kind.REGISTRY, user, Kind.TARGET));
    ObjectId targetGrant =
        hub.create(
            grant(
                user,
                "targets",
                Kind.TARGET,
                provider,
                Kind.PROFILE,
                Kind.RELEASE_BINDING,
                Kind.REGISTRY_BINDING));
    ObjectId version = hub.create(componentVersion(catalog, "v1"));
    ObjectId registry = hub.create(SolarObjects.registry(provider, "charts"));
    ObjectId release = hub.create(SolarObjects.release(provider, "app", version));
    ObjectId target = hub.create(SolarObjects.target(user, "east", registry));
    ObjectId binding = hub.create(releaseBinding("by-hand", release, target));
    return new ThreeTenants(
        version, registry, release, target, binding, versionGrant, registryGrant, targetGrant);
  }

  /** Creates the grant of the catalog's versions again. */
  public void regrantVersions(TestCluster hub) {
    hub.create(versionGrant(catalog(), provider()));
  }

  private static ObjectDraft versionGrant(String catalog, String provider) {
    return grant(catalog, "versions", Kind.COMPONENT_VERSION, provider, Kind.RELEASE);
  }

  /** Waits until every object shows that it is granted. */
  public ThreeTenants awaitResolved(TestCluster hub) {
    hub.await(release, "ComponentVersionResolved", "Resolved");
    hub.await(binding, "TargetResolved", "Resolved");
    hub.await(target, "RegistryResolved", "Resolved");
    hub.await(target, "ReleasesRendered", "Pending");
    return this;
  }

  public String catalog() {
    return version.getNamespace();
  }

  public String provider() {
    return release.getNamespace();
  }

  public String user() {
    return target.getNamespace();
  }
}
