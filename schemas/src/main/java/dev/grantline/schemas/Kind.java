package dev.grantline.schemas;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that Grantline watches. */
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
  ROLE_BINDING("rbac.authorization.k8s.io", "v1", "RoleBinding", "rolebindings");

  public static final String GROUP = "solar.opendefense.cloud";
  public static final String API_VERSION = GROUP + "/v1alpha1";

  /** SolAr's kinds, in the order of listing. */
  public static final List<Kind> SOLAR = Stream.of(values()).filter(Kind::isSolars).toList();

  /** The kinds that tell who is a tenant. They are in sync together or not at all. */
  public static final List<Kind> TENANCY = List.of(GRANT_TEMPLATE, NAMESPACE);

  /** The kinds that conditions depend on. They are in sync together or not at all. */
  public static final List<Kind> ESSENTIAL = SOLAR.stream().filter(Kind::isEssential).toList();

  private static final Map<String, Kind> BY_NAME =
      Maps.uniqueIndex(List.of(values()), Kind::toString);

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
    return Optional.ofNullable(GROUP.equals(group) ? BY_NAME.get(kind) : null)
        .filter(Kind::isSolars);
  }

  /** The kind of SolAr's that a person means: by name, plural or short name, in any case. */
  public static Optional<Kind> named(String typed) {
    String name = typed.toLowerCase(Locale.ROOT).replace("." + GROUP, "");
    return SOLAR.stream()
        .filter(
            known ->
                known.kind.equalsIgnoreCase(name)
                    || known.plural.equals(name)
                    || known.shortName.equals(name))
        .findAny();
  }

  /** The same, or a problem that lists the kinds. */
  public static Kind require(String typed) {
    return named(typed)
        .orElseThrow(
            () ->
                new Problem(
                    "\"%s\" is not a kind of SolAr's. The kinds are %s."
                        .formatted(
                            typed,
                            SOLAR.stream().map(Kind::toString).sorted().collect(joining(", ")))));
  }

  public static Optional<Kind> of(ObjectId id) {
    return Optional.ofNullable(BY_NAME.get(id.getKind())).filter(kind -> kind.is(id));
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
