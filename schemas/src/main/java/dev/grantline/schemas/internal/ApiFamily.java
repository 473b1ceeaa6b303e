package dev.grantline.schemas.internal;

import static dev.grantline.schemas.Kind.COMPONENT;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.GRPC_ROUTE;
import static dev.grantline.schemas.Kind.HTTP_ROUTE;
import static dev.grantline.schemas.Kind.LISTENER_SET;
import static dev.grantline.schemas.Kind.PROFILE;
import static dev.grantline.schemas.Kind.REGISTRY;
import static dev.grantline.schemas.Kind.REGISTRY_BINDING;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.RELEASE_BINDING;
import static dev.grantline.schemas.Kind.RENDER_ARTIFACT;
import static dev.grantline.schemas.Kind.SECRET;
import static dev.grantline.schemas.Kind.SERVICE;
import static dev.grantline.schemas.Kind.TARGET;
import static dev.grantline.schemas.Kind.TCP_ROUTE;
import static dev.grantline.schemas.Kind.TLS_ROUTE;
import static dev.grantline.schemas.Kind.UDP_ROUTE;
import static dev.grantline.schemas.internal.ReferencePath.anyKind;
import static dev.grantline.schemas.internal.ReferencePath.crossing;
import static dev.grantline.schemas.internal.ReferencePath.local;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A family of APIs with a kind of grant of its own, and every reference that its objects make by
 * name. A new kind of reference is a new row here. No grant covers another family's references.
 */
public enum ApiFamily {
  SOLAR(
      "SolAr",
      Kind.REFERENCE_GRANT,
      Set.of(Trait.WRITTEN),
      crossing(RELEASE, "componentVersionRef", COMPONENT_VERSION, "componentVersionNamespace"),
      crossing(TARGET, "renderRegistryRef", REGISTRY, "renderRegistryNamespace"),
      crossing(RELEASE_BINDING, "targetRef", TARGET, "targetNamespace"),
      local(RELEASE_BINDING, "releaseRef", RELEASE),
      crossing(REGISTRY_BINDING, "targetRef", TARGET, "targetNamespace"),
      local(REGISTRY_BINDING, "registryRef", REGISTRY),
      crossing(RENDER_ARTIFACT, "registryRef", REGISTRY, null),
      local(PROFILE, "releaseRef", RELEASE),
      local(COMPONENT_VERSION, "componentRef", COMPONENT)),

  /** As of v1.6.1. A route's parentRefs need no grant. */
  GATEWAY(
      "Gateway API",
      Kind.GATEWAY_REFERENCE_GRANT,
      Set.of(Trait.ANY_KIND, Trait.NAMED_GRANTS, Trait.SEPARATE_CRDS, Trait.MESH_ROUTES),
      anyKind(HTTP_ROUTE, "rules[].backendRefs[]", SERVICE),
      anyKind(HTTP_ROUTE, "rules[].backendRefs[].filters[].requestMirror.backendRef", SERVICE),
      anyKind(HTTP_ROUTE, "rules[].backendRefs[].filters[].externalAuth.backendRef", SERVICE),
      anyKind(HTTP_ROUTE, "rules[].filters[].requestMirror.backendRef", SERVICE),
      anyKind(HTTP_ROUTE, "rules[].filters[].externalAuth.backendRef", SERVICE),
      anyKind(GRPC_ROUTE, "rules[].backendRefs[]", SERVICE),
      anyKind(GRPC_ROUTE, "rules[].backendRefs[].filters[].requestMirror.backendRef", SERVICE),
      anyKind(GRPC_ROUTE, "rules[].filters[].requestMirror.backendRef", SERVICE),
      anyKind(TLS_ROUTE, "rules[].backendRefs[]", SERVICE),
      anyKind(TCP_ROUTE, "rules[].backendRefs[]", SERVICE),
      anyKind(UDP_ROUTE, "rules[].backendRefs[]", SERVICE),
      anyKind(LISTENER_SET, "listeners[].tls.certificateRefs[]", SECRET),
      anyKind(Kind.GATEWAY, "listeners[].tls.certificateRefs[]", SECRET),
      anyKind(Kind.GATEWAY, "tls.backend.clientCertificateRef", SECRET),
      anyKind(Kind.GATEWAY, "tls.frontend.default.validation.caCertificateRefs[]", null),
      anyKind(Kind.GATEWAY, "tls.frontend.perPort[].tls.validation.caCertificateRefs[]", null));

  /** How the families differ, apart from their references. */
  public enum Trait {
    /** Grantline writes the status of its objects. Any other family is only recorded. */
    WRITTEN,
    /** Its grants may list the kinds of other projects, at either end. */
    ANY_KIND,
    /** A to entry of its grants may be for one object alone. */
    NAMED_GRANTS,
    /** A cluster may serve any of its kinds or none, each under a version of its own. */
    SEPARATE_CRDS,
    /** A route whose parents are all Services belongs to a mesh, and its backends need no grant. */
    MESH_ROUTES
  }

  /** The versions that a kind of a family with separate CRDs has been served under. */
  private static final List<String> CRD_VERSIONS = List.of("v1", "v1beta1", "v1alpha3", "v1alpha2");

  /** What a command works on unless it is told otherwise. */
  public static final ImmutableSet<ApiFamily> DEFAULT = ImmutableSet.of(SOLAR);

  public static final ImmutableSet<ApiFamily> ALL = ImmutableSet.copyOf(values());

  private final String title;
  private final Kind grant;
  private final ImmutableSet<Trait> traits;
  private final ImmutableList<Kind> kinds;
  private final ImmutableListMultimap<Kind, ReferencePath> references;

  ApiFamily(String title, Kind grant, Set<Trait> traits, ReferencePath... references) {
    this.title = title;
    this.grant = grant;
    this.traits = ImmutableSet.copyOf(traits);
    this.kinds =
        Stream.of(Kind.values())
            .filter(kind -> kind.group().equals(grant.group()))
            .collect(ImmutableList.toImmutableList());
    this.references = Multimaps.index(List.of(references), ReferencePath::referrer);
  }

  public static Optional<ApiFamily> ofGroup(String group) {
    for (ApiFamily family : ALL) {
      if (family.group().equals(group)) {
        return Optional.of(family);
      }
    }
    return Optional.empty();
  }

  /** The family whose grants cover a group's references. Other projects use Gateway API's. */
  public static ApiFamily covering(String referrersGroup) {
    return ofGroup(referrersGroup).orElse(GATEWAY);
  }

  public static boolean isGrant(ObjectId id) {
    return ofGroup(id.getGroup()).filter(family -> family.grant.is(id)).isPresent();
  }

  public static boolean isGrant(Kind kind) {
    return isGrant(kind.id("", ""));
  }

  /** Where a kind of any family refers to other objects. */
  public static List<ReferencePath> referencesOf(Kind referrer) {
    return covering(referrer.group()).references.get(referrer);
  }

  /** Whether the table has a reference that can need a grant between the kinds of two objects. */
  public static boolean relates(ObjectId from, ObjectId to) {
    return Kind.of(from).map(ApiFamily::referencesOf).orElse(List.of()).stream()
        .anyMatch(row -> row.canCrossTo(to));
  }

  /** Whether a kind's references have had two spellings. */
  public static boolean hasFlatSpelling(ObjectId referrer) {
    return Kind.of(referrer).map(ApiFamily::referencesOf).orElse(List.of()).stream()
        .anyMatch(row -> row.flatNamespace() != null);
  }

  public String title() {
    return title;
  }

  public String group() {
    return grant.group();
  }

  public Kind grant() {
    return grant;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** In the order of listing. */
  public List<Kind> kinds() {
    return kinds;
  }

  /** Every apiVersion that a cluster may serve its kinds under. */
  public List<String> apiVersions() {
    return has(Trait.SEPARATE_CRDS)
        ? CRD_VERSIONS.stream().map(version -> group() + "/" + version).toList()
        : List.of(grant.apiVersion());
  }

  /** The kinds that are in sync together with the grants, or not at all. */
  public List<Kind> essential() {
    return has(Trait.WRITTEN) ? kinds.stream().filter(Kind::isEssential).toList() : kinds;
  }

  /** What a command says when it meets grants of a family that it was not asked for. */
  public String skipped() {
    return "%s's ReferenceGrants were skipped. To include them, add --api %s, and name every other API that you want too."
        .formatted(title, name().toLowerCase(Locale.ROOT));
  }
}
