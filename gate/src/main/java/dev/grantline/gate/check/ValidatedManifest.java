package dev.grantline.gate.check;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.grantline.gate.render.Chart;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.source.Settings;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.kube.manifest.Flaw;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One object of an API, or a GrantTemplate, from a manifest, with what is wrong with it.
 *
 * @param id as far as it can be told; its namespace is {@link Chart#NO_NAMESPACE} if it has none
 * @param state null if a cluster would reject it
 * @param flaws why it would be rejected, or would not do what it says
 * @param uncheckable why it cannot be checked, if it cannot
 */
record ValidatedManifest(
    Manifest manifest,
    ObjectId id,
    @Nullable ObjectState state,
    List<Flaw> flaws,
    @Nullable String uncheckable) {
  private static final LevenshteinDistance TYPOS = new LevenshteinDistance(2);
  private static final Pattern LIKE_SOLAR =
      Pattern.compile("(?is)(.*\\b)?(solar|opendefen[sc]e)\\b.*");

  /** Empty for an object that is meant for none of some families. */
  static Optional<ValidatedManifest> of(
      Manifest manifest, @Nullable String namespace, Set<ApiFamily> families) {
    for (ApiFamily family : families) {
      if (family != ApiFamily.SOLAR && Admission.isOf(family, manifest)) {
        // Its group has kinds that refer to nothing, such as GatewayClass.
        return kindLike(manifest.kind(), family)
            .flatMap(meant -> of(manifest, namespace, family, meant));
      }
    }
    return families.contains(ApiFamily.SOLAR) ? ofSolar(manifest, namespace) : Optional.empty();
  }

  private static Optional<ValidatedManifest> ofSolar(
      Manifest manifest, @Nullable String namespace) {
    JsonNode object = manifest.object();
    String kindName = manifest.kind();
    Kind meant = kindLike(kindName, ApiFamily.SOLAR).orElse(null);
    boolean inGroup = Admission.isOfSolarsGroup(manifest);
    if (kindName.equals(Kind.GRANT_TEMPLATE.toString())
        && (inGroup || manifest.apiVersion().contains(Names.GRANTLINE))) {
      return Optional.of(template(manifest));
    }
    if (!inGroup && (meant == null || !isMeantForSolar(object))) {
      return Optional.empty();
    }
    return of(manifest, namespace, ApiFamily.SOLAR, meant);
  }

  private static Optional<ValidatedManifest> of(
      Manifest manifest, @Nullable String namespace, ApiFamily family, @Nullable Kind meant) {
    JsonNode object = manifest.object();
    String home = requireNonNullElse(namespace, Chart.NO_NAMESPACE);
    String own = object.at("/metadata/namespace").asString("");
    String kindOfId = meant == null ? manifest.kind() : meant.toString();
    ObjectId id =
        new ObjectId(family.group(), kindOfId, own.isEmpty() ? home : own, manifest.name());
    if (meant == null) {
      return uncheckable(manifest, id, "is not a kind that Grantline knows; check the spelling");
    }
    if (id.getName().isEmpty() && object.path("metadata").hasNonNull("generateName")) {
      return uncheckable(manifest, id, "has a generated name; give it a fixed one");
    }
    try {
      Kind kind =
          Admission.kindOf(manifest, Set.of(family))
              .orElseThrow(() -> Admission.notServed(manifest, meant));
      ObjectState state = Normaliser.PLAIN.normalise(kind, Admission.placed(manifest, kind, home));
      String uncheckable =
          lacksANamespace(state)
              ? "names no namespace, and its source gives none; pass -n, or set namespace in "
                  + Settings.FILE
              : null;
      return Optional.of(
          new ValidatedManifest(
              manifest,
              id,
              state,
              SpecValidator.flaws(kind, state, object.path("spec")),
              uncheckable));
    } catch (Admission.Refusal rejection) {
      return Optional.of(
          new ValidatedManifest(manifest, id, null, List.of(rejection.flaw()), null));
    }
  }

  private static ValidatedManifest template(Manifest manifest) {
    Kind kind = Kind.GRANT_TEMPLATE;
    ObjectState state = Normaliser.PLAIN.normalise(kind, manifest.object());
    ObjectId id = state.getId();
    if (!manifest.is(kind)) {
      Flaw flaw = new Flaw("/apiVersion", "its apiVersion must be " + kind.apiVersion() + ".");
      return new ValidatedManifest(manifest, id, null, List.of(flaw), null);
    }
    List<Flaw> flaws =
        TemplateFlaws.first(state).map(flaw -> new Flaw("/spec", flaw + ".")).stream().toList();
    return new ValidatedManifest(manifest, id, state, flaws, null);
  }

  Place place() {
    return Place.of(manifest);
  }

  /** As in {@code Release provider/app}. */
  String describe() {
    return id.getNamespace().equals(Chart.NO_NAMESPACE)
        ? id.getKind() + " " + id.getName()
        : Names.describe(id);
  }

  /** The kind that a name means, allowing for two typing mistakes. */
  static Optional<Kind> kindLike(String name, ApiFamily family) {
    String typed = Ascii.toLowerCase(name.strip());
    Predicate<Kind> isClose = kind -> TYPOS.apply(typed, Ascii.toLowerCase(kind.toString())) >= 0;
    return Kind.of(family.group(), name)
        .or(() -> family.kinds().stream().filter(kind -> kind.answersTo(typed)).findFirst())
        .or(() -> family.kinds().stream().filter(isClose).findFirst());
  }

  /**
   * The kind alone does not tell: Gateway API has a ReferenceGrant too, and others have Targets.
   */
  private static boolean isMeantForSolar(JsonNode object) {
    String apiVersion = object.path("apiVersion").asString();
    return LIKE_SOLAR.matcher(apiVersion).matches()
        || apiVersion.equals("v1alpha1")
        || object
            .at("/spec/to")
            .valueStream()
            .anyMatch(to -> to.path("group").asString("").equals(Kind.GROUP));
  }

  private static boolean lacksANamespace(ObjectState state) {
    Stream<String> others =
        state.getSpec() instanceof GrantSpec grant
            ? grant.getFrom().stream().map(GrantFrom::getNamespace)
            : state.getReferences().stream().map(reference -> reference.getTo().getNamespace());
    return state.getId().getNamespace().equals(Chart.NO_NAMESPACE)
        || others.anyMatch(Chart.NO_NAMESPACE::equals);
  }

  private static Optional<ValidatedManifest> uncheckable(
      Manifest manifest, ObjectId id, String uncheckable) {
    return Optional.of(new ValidatedManifest(manifest, id, null, List.of(), uncheckable));
  }
}
