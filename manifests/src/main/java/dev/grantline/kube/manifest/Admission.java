package dev.grantline.kube.manifest;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Optional;
import java.util.Set;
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

  public static boolean isOfSolarsGroup(Manifest manifest) {
    return isOf(ApiFamily.SOLAR, manifest);
  }

  /** Also true if the version is missing, since an object that was ignored would look deleted. */
  public static boolean isOf(ApiFamily family, Manifest manifest) {
    return Normaliser.groupOf(apiVersion(manifest) + "/").equalsIgnoreCase(family.group());
  }

  /** The family whose grant a manifest is, if it is one. */
  public static Optional<ApiFamily> grantsFamily(Manifest manifest) {
    return ApiFamily.ALL.stream()
        .filter(
            family -> manifest.kind().equals(family.grant().toString()) && isOf(family, manifest))
        .findAny();
  }

  /** Empty for a group other than SolAr's, or for a kind that Grantline does not know. */
  public static Optional<Kind> kindOf(Manifest manifest) {
    return kindOf(manifest, ApiFamily.DEFAULT);
  }

  /** The same for the groups of some families. */
  public static Optional<Kind> kindOf(Manifest manifest, Set<ApiFamily> families) {
    for (ApiFamily family : families) {
      if (isOf(family, manifest)) {
        String name = manifest.kind();
        Optional<Kind> meant =
            Kind.of(family.group(), name)
                .or(
                    () ->
                        family.kinds().stream()
                            .filter(kind -> kind.answersTo(name.strip()))
                            .findAny());
        if (meant.isPresent()
            && !(meant.get().toString().equals(name) && hasVersionOf(meant.get(), manifest))) {
          throw notServed(manifest, meant.get());
        }
        return meant;
      }
    }
    return Optional.empty();
  }

  private static boolean hasVersionOf(Kind kind, Manifest manifest) {
    return ApiFamily.covering(kind.group()).apiVersions().contains(apiVersion(manifest));
  }

  public static Refusal notServed(Manifest manifest, Kind meant) {
    return new Refusal(
        manifest,
        hasVersionOf(meant, manifest) ? "/kind" : "/apiVersion",
        "no cluster serves \"%s\" of %s. Write %s of %s."
            .formatted(manifest.kind(), apiVersion(manifest), meant, meant.apiVersion()));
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
