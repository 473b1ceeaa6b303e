package dev.grantline.kube;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grantline.kube.internal.NotServed;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Spelling;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The SolAr resources that a cluster serves. An upgrade changes them: ask after each outage. */
public final class Discovery {
  private final Set<String> resources;

  private Discovery(Set<String> resources) {
    this.resources = resources;
  }

  public static Discovery of(Api api) throws InterruptedException {
    return of(api, Kind.API_VERSION);
  }

  /** Whether the CRD of GrantTemplate, which is optional, is installed. */
  public static boolean servesTemplates(Api api) throws InterruptedException {
    return of(api, Kind.GRANT_TEMPLATE.apiVersion())
        .resources
        .contains(Kind.GRANT_TEMPLATE.plural());
  }

  private static Discovery of(Api api, String apiVersion) throws InterruptedException {
    JsonNode resources = api.getIfPresent("/apis/" + apiVersion).path("resources");
    return new Discovery(
        Normaliser.items(resources).map(each -> Normaliser.text(each, "name")).collect(toSet()));
  }

  public void require(List<Kind> kinds) {
    String missing =
        kinds.stream()
            .filter(kind -> !resources.contains(kind.plural()))
            .map(Kind::toString)
            .sorted()
            .collect(joining(", "));
    if (!missing.isEmpty()) {
      throw new NotServed(
          "Waiting for %s of %s to be installed. Install SolAr, or for a trial apply deploy/trial/solar-crds.yaml."
              .formatted(missing, Kind.API_VERSION));
    }
  }

  /** Where an object's status is written. */
  public String statusPath(ObjectId id) {
    Kind kind = Kind.of(id).orElseThrow();
    boolean separate = kind == Kind.GRANT_TEMPLATE || resources.contains(kind.plural() + "/status");
    return Api.path(id) + (separate ? "/status" : "");
  }

  /** How this server wants a ReleaseBinding to spell its Target's namespace. */
  public static Spelling spelling(Api api) throws InterruptedException {
    return spellingIn(api.get("/openapi/v3/apis/" + Kind.API_VERSION));
  }

  static Spelling spellingIn(JsonNode openApi) {
    JsonNode schemas = openApi.path("components").path("schemas");
    JsonNode binding =
        schemas.valueStream().filter(Discovery::describesReleaseBinding).findAny().orElse(null);
    if (binding == null) {
      throw new Problem("The API server's OpenAPI document does not describe ReleaseBinding yet.");
    }
    JsonNode spec = resolve(binding.path("properties").path("spec"), schemas).path("properties");
    JsonNode reference =
        resolve(spec.path(ReferenceField.BINDING_TARGET.field()), schemas).path("properties");
    return !reference.has("namespace") && spec.has(ReferenceField.BINDING_TARGET.flatNamespace())
        ? Spelling.FLAT
        : Spelling.NESTED;
  }

  private static boolean describesReleaseBinding(JsonNode schema) {
    return Normaliser.items(schema.path("x-kubernetes-group-version-kind"))
        .anyMatch(kind -> Normaliser.text(kind, "kind").equals(Kind.RELEASE_BINDING.toString()));
  }

  /** A CRD's schema is inline; an aggregated server's refers to its Go types. */
  private static JsonNode resolve(JsonNode schema, JsonNode schemas) {
    String target =
        Normaliser.text(schema.has("allOf") ? schema.path("allOf").path(0) : schema, "$ref");
    return target.isEmpty() ? schema : schemas.path(target.substring(target.lastIndexOf('/') + 1));
  }
}
