package dev.grantline.kube.manifest;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes the checks that an API server would make before it stores a manifest. */
public final class Admission {
  /** The rejection of an object that no API server would store. */
  public static final class Refusal extends ManifestProblem {
    private static final long serialVersionUID = 1L;

    private final String field;

    private Refusal(Manifest manifest, String field, String reason) {
      super(manifest.file(), manifest.line(), reason);
      this.field = field;
    }

    public Flaw flaw() {
      return new Flaw(field, reason());
    }
  }

  private Admission() {}

  /** Also true if the version is missing, since an object that was ignored would look deleted. */
  public static boolean isOfSolarsGroup(Manifest manifest) {
    return Normaliser.groupOf(apiVersion(manifest) + "/").equalsIgnoreCase(Kind.GROUP);
  }

  /** Empty for another group, or for a kind that Grantline does not know. */
  public static Optional<Kind> kindOf(Manifest manifest) {
    if (!isOfSolarsGroup(manifest)) {
      return Optional.empty();
    }
    String name = manifest.kind();
    Optional<Kind> meant = Kind.find(Kind.GROUP, name).or(() -> Kind.named(name.strip()));
    if (meant.isPresent()
        && !(meant.get().toString().equals(name)
            && apiVersion(manifest).equals(Kind.API_VERSION))) {
      throw notServed(manifest, meant.get());
    }
    return meant;
  }

  public static Refusal notServed(Manifest manifest, Kind meant) {
    return new Refusal(
        manifest,
        apiVersion(manifest).equals(Kind.API_VERSION) ? "/kind" : "/apiVersion",
        "no cluster serves \"%s\" of %s. Write %s of %s."
            .formatted(manifest.kind(), apiVersion(manifest), meant, Kind.API_VERSION));
  }

  /**
   * The object with its namespace filled in.
   *
   * @param namespace for an object that names none
   */
  public static JsonNode placed(Manifest manifest, Kind kind, @Nullable String namespace) {
    JsonNode object = manifest.object();
    Optional<Flaw> flaw = UnquotedValueCheck.firstFlaw(kind, object);
    if (flaw.isPresent()) {
      throw new Refusal(manifest, flaw.get().field(), flaw.get().text());
    }
    ObjectId id = Normaliser.idOf(kind, object);
    if (id.getName().isEmpty()) {
      throw new Refusal(
          manifest, "/metadata", "this %s has no metadata.name. Give it one.".formatted(kind));
    }
    String home = id.getNamespace().isEmpty() ? namespace : id.getNamespace();
    if (home == null) {
      throw new Refusal(
          manifest,
          "/metadata",
          "%s %s names no namespace. Add one, or give it with -n.".formatted(kind, id.getName()));
    }
    if (!Names.isNamespace(home)) {
      throw new Refusal(manifest, "/metadata/namespace", notANamespace(home));
    }
    if (id.getNamespace().isEmpty()) {
      object = object.deepCopy();
      object.withObjectProperty("metadata").put("namespace", home);
    }
    return object;
  }

  public static String notANamespace(String text) {
    return "\"%s\" is not a valid namespace name. If it is a placeholder, substitute it."
        .formatted(text);
  }

  private static String apiVersion(Manifest manifest) {
    return manifest.apiVersion().strip();
  }
}
