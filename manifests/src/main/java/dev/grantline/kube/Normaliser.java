package dev.grantline.kube;

import static java.util.Comparator.comparing;

import dev.grantline.kube.internal.ReferenceReader;
import dev.grantline.kube.internal.TextClipper;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.RegistrySpec;
import dev.grantline.schemas.avro.ReleaseSpec;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.Expiry;
import dev.grantline.schemas.internal.ToEntries;
import dev.grantline.schemas.internal.UnreadableMark;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Turns an object's JSON into an {@link ObjectState}, keeping only the allow-listed fields. It
 * never fails: a field of the wrong shape reads as absent, as far as that cannot widen access, and
 * a very long text is clipped. If either changes what an object is or refers to, the object is
 * marked as {@link UnreadableMark}.
 *
 * <p>A field that is read here needs an entry in {@link
 * dev.grantline.kube.internal.FieldAllowList}.
 *
 * @param grantAnnotations the annotations of grants that an operator wants in the log
 */
public record Normaliser(Set<String> grantAnnotations) {
  public static final Normaliser PLAIN = new Normaliser(Set.of());

  /** The kind is passed in because the items of a list need not name theirs. */
  public ObjectState normalise(Kind kind, JsonNode object) {
    ReferenceReader references = new ReferenceReader(kind, object.path("spec"));
    Object spec;
    try {
      spec = spec(kind, object);
    } catch (RuntimeException e) {
      // The exception's message could quote the object.
      return UnreadableMark.mark(
          state(kind, object, references, spec(kind, MissingNode.getInstance())),
          "reading it failed with " + e.getClass().getSimpleName());
    }
    ObjectState state = state(kind, object, references, spec);
    return flaw(state)
        .or(references::firstFlaw)
        .map(reason -> UnreadableMark.mark(state, reason))
        .orElse(state);
  }

  private static Optional<String> flaw(ObjectState state) {
    if (Stream.of(state.getId().getNamespace(), state.getId().getName(), state.getUid())
        .anyMatch(TextClipper::isClipped)) {
      return Optional.of(tooLong("its name, namespace or uid"));
    }
    if (state.getSpec() instanceof ReleaseSpec release
        && TextClipper.isClipped(release.getUniqueName())) {
      return Optional.of(tooLong("spec.uniqueName"));
    }
    return Optional.empty();
  }

  private static String tooLong(String what) {
    return what + " is longer than " + TextClipper.LONGEST + " characters";
  }

  private static ObjectState state(
      Kind kind, JsonNode object, ReferenceReader references, @Nullable Object spec) {
    JsonNode metadata = object.path("metadata");
    ObjectId id = idOf(kind, object);
    Map<String, String> labels = texts(metadata.path("labels"));
    if (kind == Kind.GRANT_TEMPLATE) {
      labels.putAll(GrantTemplateReader.dropLimit(object));
    }
    return new ObjectState(
        id,
        clipped(metadata, "uid"),
        metadata.path("generation").longValue(0),
        clipped(metadata, "resourceVersion"),
        time(clipped(metadata, "creationTimestamp")),
        labels,
        controller(metadata),
        metadata.hasNonNull("deletionTimestamp"),
        references.references(id.getNamespace()),
        spec);
  }

  public static ObjectId idOf(Kind kind, JsonNode object) {
    JsonNode metadata = object.path("metadata");
    // Kustomize gives a namespace to any kind that it does not know. The server drops it.
    String namespace = Kind.TENANCY.contains(kind) ? "" : clipped(metadata, "namespace");
    return kind.id(namespace, clipped(metadata, "name"));
  }

  private @Nullable Object spec(Kind kind, JsonNode object) {
    JsonNode spec = object.path("spec");
    if (ApiFamily.isGrant(kind)) {
      return grant(ApiFamily.covering(kind.group()), object.path("metadata"), spec);
    }
    return switch (kind) {
      case PROFILE -> new ProfileSpec(SelectorField.read(spec.path("targetSelector")));
      case RELEASE -> new ReleaseSpec(clipped(spec, "uniqueName"));
      case REGISTRY -> new RegistrySpec(spec.hasNonNull("solarSecretRef"));
      case GRANT_TEMPLATE -> GrantTemplateReader.read(spec);
      case ROLE_BINDING ->
          object.path("metadata").path("labels").has(Names.TEMPLATE) ? roleBinding(object) : null;
      default -> null;
    };
  }

  private GrantSpec grant(ApiFamily family, JsonNode metadata, JsonNode spec) {
    SortedMap<String, String> annotations = texts(metadata.path("annotations"));
    String expiry = annotations.get(Expiry.ANNOTATION);
    annotations.keySet().retainAll(grantAnnotations);
    if (expiry != null && family == ApiFamily.SOLAR) {
      annotations.put(
          Expiry.ANNOTATION, Expiry.parse(expiry).isPresent() ? expiry : Expiry.NOT_A_TIME);
    }
    return new GrantSpec(
        items(spec.path("from"))
            .map(
                from ->
                    new GrantFrom(
                        clipped(from, "group"), clipped(from, "kind"), clipped(from, "namespace")))
            .toList(),
        items(spec.path("to")).map(to -> toEntry(family, to)).toList(),
        items(metadata.path("managedFields"))
            .filter(entry -> entry.path("fieldsV1").has("f:spec"))
            .max(comparing(entry -> clipped(entry, "time")))
            .map(entry -> clipped(entry, "manager"))
            .orElse(""),
        annotations);
  }

  /** A name that is not text reads as empty, which covers nothing, and not as absent. */
  private static GrantTo toEntry(ApiFamily family, JsonNode to) {
    if (!family.has(ApiFamily.Trait.NAMED_GRANTS)) {
      return new GrantTo(clipped(to, "group"), clipped(to, "kind"));
    }
    // No kind has a slash, and one that does must not pose as a kind and a name.
    return ToEntries.of(
        clipped(to, "group"),
        clipped(to, "kind").replace('/', '?'),
        isAbsent(to.path("name")) ? null : clipped(to, "name"));
  }

  private static RoleBindingSpec roleBinding(JsonNode binding) {
    JsonNode role = binding.path("roleRef");
    List<String> groups =
        items(binding.path("subjects"))
            .filter(subject -> clipped(subject, "kind").equals("Group"))
            .map(subject -> clipped(subject, "name"))
            .toList();
    return new RoleBindingSpec(
        clipped(role, "kind").equals("ClusterRole") ? clipped(role, "name") : "",
        groups,
        groups.size() < binding.path("subjects").size() || binding.path("subjects").isObject());
  }

  private static @Nullable Owner controller(JsonNode metadata) {
    return items(metadata.path("ownerReferences"))
        .filter(owner -> owner.path("controller").booleanValue(false))
        .findFirst()
        .map(
            owner ->
                new Owner(
                    TextClipper.clip(groupOf(text(owner, "apiVersion"))),
                    clipped(owner, "kind"),
                    clipped(owner, "name"),
                    clipped(owner, "uid")))
        .orElse(null);
  }

  /** The group in an apiVersion. */
  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** To the millisecond, as the log keeps it. Null if the text is no time. */
  public static @Nullable Instant time(String text) {
    try {
      return text.isEmpty() ? null : Instant.ofEpochMilli(Instant.parse(text).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      return null;
    }
  }

  /** Sorted, so that equal objects encode to equal bytes. */
  private static SortedMap<String, String> texts(JsonNode map) {
    SortedMap<String, String> texts = new TreeMap<>();
    map.propertyNames().forEach(key -> texts.put(TextClipper.clip(key), clipped(map, key)));
    return texts;
  }

  static Stream<JsonNode> items(JsonNode array) {
    return array.isArray() ? array.valueStream() : Stream.empty();
  }

  static String clipped(JsonNode parent, String field) {
    return TextClipper.clip(text(parent, field));
  }

  static boolean isAbsent(JsonNode node) {
    return node.isMissingNode() || node.isNull();
  }

  /** Empty unless the field is text. */
  public static String text(JsonNode parent, String field) {
    return parent.path(field).stringValueOpt().orElse("");
  }
}
