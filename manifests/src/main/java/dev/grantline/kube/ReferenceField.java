package dev.grantline.kube;

import static java.util.Objects.requireNonNull;

import dev.grantline.kube.internal.TextClipper;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The field of a spec in which a kind writes one of its references.
 *
 * @param flatNamespace the field beside it in which SolAr up to v0.3.0-rc2 wrote the namespace
 */
public record ReferenceField(
    Kind owner, String field, Kind to, Reach reach, @Nullable String flatNamespace) {
  /** How far a reference can point. */
  public enum Reach {
    /** Within the referrer's namespace, whatever is written. */
    LOCAL,
    ANYWHERE
  }

  public static final ReferenceField BINDING_TARGET =
      new ReferenceField(
          Kind.RELEASE_BINDING, "targetRef", Kind.TARGET, Reach.ANYWHERE, "targetNamespace");

  private static final List<ReferenceField> ALL =
      List.of(
          new ReferenceField(
              Kind.RELEASE,
              "componentVersionRef",
              Kind.COMPONENT_VERSION,
              Reach.ANYWHERE,
              "componentVersionNamespace"),
          new ReferenceField(
              Kind.TARGET,
              "renderRegistryRef",
              Kind.REGISTRY,
              Reach.ANYWHERE,
              "renderRegistryNamespace"),
          BINDING_TARGET,
          new ReferenceField(Kind.RELEASE_BINDING, "releaseRef", Kind.RELEASE, Reach.LOCAL, null),
          new ReferenceField(
              Kind.REGISTRY_BINDING, "targetRef", Kind.TARGET, Reach.ANYWHERE, "targetNamespace"),
          new ReferenceField(
              Kind.REGISTRY_BINDING, "registryRef", Kind.REGISTRY, Reach.LOCAL, null),
          new ReferenceField(
              Kind.RENDER_ARTIFACT, "registryRef", Kind.REGISTRY, Reach.ANYWHERE, null),
          new ReferenceField(Kind.PROFILE, "releaseRef", Kind.RELEASE, Reach.LOCAL, null),
          new ReferenceField(
              Kind.COMPONENT_VERSION, "componentRef", Kind.COMPONENT, Reach.LOCAL, null));

  public static List<ReferenceField> of(Kind owner) {
    return ALL.stream().filter(field -> field.owner == owner).toList();
  }

  static List<Reference> readAll(Kind owner, String namespace, JsonNode spec) {
    return of(owner).stream().flatMap(field -> field.read(namespace, spec).stream()).toList();
  }

  private Optional<Reference> read(String ownNamespace, JsonNode spec) {
    String name = Normaliser.clipped(spec.path(field), "name");
    String nested = reach == Reach.LOCAL ? "" : Normaliser.clipped(spec.path(field), "namespace");
    String flat = flatNamespace == null ? "" : Normaliser.clipped(spec, flatNamespace);
    if (!nested.isEmpty()) {
      return Optional.of(new Reference(to.id(nested, name), Spelling.NESTED));
    }
    if (!flat.isEmpty()) {
      return Optional.of(new Reference(to.id(flat, name), Spelling.FLAT));
    }
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(new Reference(to.id(ownNamespace, name), Spelling.OMITTED));
  }

  /** Why some reference in a spec cannot be read as it was meant, if one cannot. */
  static Optional<String> firstFlaw(Kind owner, JsonNode spec) {
    return of(owner).stream().flatMap(field -> field.flaw(spec).stream()).findFirst();
  }

  private Optional<String> flaw(JsonNode spec) {
    JsonNode reference = spec.path(field);
    if (!isMap(spec) || !isMap(reference)) {
      return Optional.of((isMap(spec) ? "spec." + field : "spec") + " is not a map");
    }
    return textFlaw(reference, field, "name")
        .or(() -> reach == Reach.LOCAL ? Optional.empty() : textFlaw(reference, field, "namespace"))
        .or(() -> flatNamespace == null ? Optional.empty() : textFlaw(spec, "", flatNamespace));
  }

  private static boolean isMap(JsonNode node) {
    return node.isObject() || Normaliser.isAbsent(node);
  }

  private static Optional<String> textFlaw(JsonNode parent, String parentName, String name) {
    JsonNode text = parent.path(name);
    if (text.isString() ? !TextClipper.isClipped(text.stringValue()) : Normaliser.isAbsent(text)) {
      return Optional.empty();
    }
    String path = "spec." + (parentName.isEmpty() ? "" : parentName + ".") + name;
    return Optional.of(text.isString() ? Normaliser.tooLong(path) : path + " is not text");
  }

  /** Writes a reference into a spec. */
  public void write(ObjectNode spec, ObjectId referenced, Spelling spelling) {
    ObjectNode reference = spec.putObject(field).put("name", referenced.getName());
    if (spelling == Spelling.NESTED) {
      reference.put("namespace", referenced.getNamespace());
    } else if (spelling == Spelling.FLAT) {
      spec.put(requireNonNull(flatNamespace), referenced.getNamespace());
    }
  }
}
