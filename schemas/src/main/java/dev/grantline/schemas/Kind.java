package dev.grantline.schemas;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.grantline.schemas.avro.ObjectId;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that Grantline watches, and those that it only knows by name. */
public enum Kind {
  // In the order of listing. Referrers come before what they refer to, and grants last. So a
  // snapshot that has a referrer also has the objects and grants that existed before it.
  RELEASE_BINDING("ReleaseBinding", "releasebindings", "rlb", true),
  REGISTRY_BINDING("RegistryBinding", "registrybindings", "rb", true),
  PROFILE("Profile", "profiles", "prf", true),
  TARGET("Target", "targets", "tgt", true),
  RELEASE("Release", "releases", "rel", true),
  REGISTRY("Registry", "registries", "reg", true),
  COMPONENT_VERSION("ComponentVersion", "componentversions", "cv", true),
  REFERENCE_GRANT("ReferenceGrant", "referencegrants", "rg", true),
  RENDER_ARTIFACT("RenderArtifact", "renderartifacts", "ra", false),
  COMPONENT("Component", "components", "comp", false),
  RENDER_TASK("RenderTask", "rendertasks", "rt", false),
  RENDER_BINDING("RenderBinding", "renderbindings", "rbin", false),
  GRANT_TEMPLATE("grantline.dev", "v1alpha1", "GrantTemplate", "granttemplates"),
  NAMESPACE("", "v1", "Namespace", "namespaces"),
  ROLE_BINDING("rbac.authorization.k8s.io", "v1", "RoleBinding", "rolebindings"),

  // Gateway API's, in the same order. A cluster may serve any of them under another version.
  HTTP_ROUTE(Kind.GATEWAY_GROUP, "v1", "HTTPRoute", "httproutes"),
  GRPC_ROUTE(Kind.GATEWAY_GROUP, "v1", "GRPCRoute", "grpcroutes"),
  TLS_ROUTE(Kind.GATEWAY_GROUP, "v1", "TLSRoute", "tlsroutes"),
  TCP_ROUTE(Kind.GATEWAY_GROUP, "v1", "TCPRoute", "tcproutes"),
  UDP_ROUTE(Kind.GATEWAY_GROUP, "v1", "UDPRoute", "udproutes"),
  LISTENER_SET(Kind.GATEWAY_GROUP, "v1", "ListenerSet", "listenersets", "lset", false),
  GATEWAY(Kind.GATEWAY_GROUP, "v1", "Gateway", "gateways", "gtw", false),
  GATEWAY_REFERENCE_GRANT(
      Kind.GATEWAY_GROUP, "v1beta1", "ReferenceGrant", "referencegrants", "refgrant", false),

  // What those usually refer to. No object of these kinds is ever read.
  SERVICE("", "v1", "Service", "services", "svc", false),
  SECRET("", "v1", "Secret", "secrets"),
  CONFIG_MAP("", "v1", "ConfigMap", "configmaps", "cm", false);

  public static final String GROUP = "solar.opendefense.cloud";
  static final String GATEWAY_GROUP = "gateway.networking.k8s.io";
  public static final String API_VERSION = GROUP + "/v1alpha1";

  /** SolAr's kinds, in the order of listing. */
  public static final List<Kind> SOLAR = Stream.of(values()).filter(Kind::isSolars).toList();

  /** The kinds that tell who is a tenant. They are in sync together or not at all. */
  public static final List<Kind> TENANCY = List.of(GRANT_TEMPLATE, NAMESPACE);

  /** SolAr's kinds that conditions depend on. They are in sync together or not at all. */
  public static final List<Kind> ESSENTIAL = SOLAR.stream().filter(Kind::isEssential).toList();

  /** The kinds that a query can ask about. */
  private static final List<Kind> ASKABLE =
      Stream.concat(SOLAR.stream(), EnumSet.range(HTTP_ROUTE, CONFIG_MAP).stream()).toList();

  private static final ListMultimap<String, Kind> BY_NAME =
      Multimaps.index(List.of(values()), Kind::toString);

  private final String group;
  private final String version;
  private final String kind;
  private final String plural;
  private final String shortName;
  private final boolean essential;

  Kind(String kind, String plural, String shortName, boolean essential) {
    this(Kind.GROUP, "v1alpha1", kind, plural, shortName, essential);
  }

  Kind(String group, String version, String kind, String plural) {
    this(group, version, kind, plural, plural, false);
  }

  Kind(
      String group,
      String version,
      String kind,
      String plural,
      String shortName,
      boolean essential) {
    this.group = group;
    this.version = version;
    this.kind = kind;
    this.plural = plural;
    this.shortName = shortName;
    this.essential = essential;
  }

  /** The kind of SolAr's with exactly this group and name, if there is one. */
  public static Optional<Kind> find(String group, String kind) {
    return of(group, kind).filter(Kind::isSolars);
  }

  /** The kind of SolAr's that a person means: by name, plural or short name, in any case. */
  public static Optional<Kind> named(String typed) {
    return SOLAR.stream().filter(kind -> kind.answersTo(typed)).findAny();
  }

  /**
   * The kind of any API that a person means, or a problem that lists the kinds. ReferenceGrant
   * alone is SolAr's.
   */
  public static Kind require(String typed) {
    return ASKABLE.stream()
        .filter(kind -> kind.answersTo(typed))
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    "\"%s\" is not a kind of SolAr's or Gateway API's. The kinds are %s."
                        .formatted(
                            typed,
                            ASKABLE.stream()
                                .map(Kind::toString)
                                .distinct()
                                .sorted()
                                .collect(joining(", ")))));
  }

  /** Whether a person can mean this kind: by name, plural or short name, in any case. */
  public boolean answersTo(String typed) {
    String name = typed.toLowerCase(Locale.ROOT);
    String bare = group.isEmpty() ? name : name.replace("." + group, "");
    return kind.equalsIgnoreCase(bare) || plural.equals(bare) || shortName.equals(bare);
  }

  public static Optional<Kind> of(ObjectId id) {
    return of(id.getGroup(), id.getKind());
  }

  /** The kind with exactly this group and name, if Grantline knows it. */
  public static Optional<Kind> of(String group, String kind) {
    for (Kind known : BY_NAME.get(kind)) {
      if (known.group.equals(group)) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  /** The name of an object's kind as snapshots and gaps list it. */
  public static String qualifiedName(ObjectId id) {
    return id.getKind() + "." + id.getGroup();
  }

  public String qualifiedName() {
    return kind + "." + group;
  }

  public ObjectId id(String namespace, String name) {
    return new ObjectId(group, kind, namespace, name);
  }

  public boolean is(ObjectId id) {
    return kind.equals(id.getKind()) && group.equals(id.getGroup());
  }

  public boolean isSolars() {
    return group.equals(GROUP);
  }

  /** Empty for the core group. */
  public String group() {
    return group;
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  public String plural() {
    return plural;
  }

  public boolean isEssential() {
    return essential;
  }

  /** Bindings have no status subresource, so a status write moves their generation. */
  public boolean isBinding() {
    return this == RELEASE_BINDING || this == REGISTRY_BINDING;
  }

  /** The name as Kubernetes spells it. */
  @Override
  public String toString() {
    return kind;
  }
}
