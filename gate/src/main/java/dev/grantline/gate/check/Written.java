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
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One SolAr object or GrantTemplate as a source has it.
 *
 * @param id as far as it can be told; its namespace is {@link Chart#NO_NAMESPACE} if it has none
 * @param state null if a cluster would refuse it
 * @param flaws why it would be refused, or would not do what it says
 * @param doubt why it cannot be checked, if it cannot
 */
record Written(
    Manifest manifest,
    ObjectId id,
    @Nullable ObjectState state,
    List<Flaw> flaws,
    @Nullable String doubt) {
  private static final LevenshteinDistance TYPOS = new LevenshteinDistance(2);
  private static final Pattern LIKE_SOLAR =
      Pattern.compile("(?is)(.*\\b)?(solar|opendefen[sc]e)\\b.*");

  /** Empty for an object that is meant to be neither SolAr's nor a GrantTemplate. */
  static Optional<Written> of(Manifest manifest, @Nullable String namespace) {
    JsonNode object = manifest.object();
    String kindName = manifest.kind();
    Kind meant = kindLike(kindName).orElse(null);
    boolean inGroup = Admission.isOfSolarsGroup(manifest);
    if (kindName.equals(Kind.GRANT_TEMPLATE.toString())
        && (inGroup || manifest.apiVersion().contains(Names.GRANTLINE))) {
      return Optional.of(template(manifest));
    }
    if (!inGroup && (meant == null || !isMeantForSolar(object))) {
      return Optional.empty();
    }
    String home = requireNonNullElse(namespace, Chart.NO_NAMESPACE);
    ObjectId id =
        new ObjectId(
            Kind.GROUP,
            meant == null ? kindName : meant.toString(),
            object
                .path("metadata")
                .path("namespace")
                .asStringOpt()
                .filter(text -> !text.isEmpty())
                .orElse(home),
            manifest.name());
    if (meant == null) {
      return doubtful(manifest, id, "is not a kind that Grantline knows; check the spelling");
    }
    if (id.getName().isEmpty() && object.path("metadata").hasNonNull("generateName")) {
      return doubtful(manifest, id, "has a generated name; give it a fixed one");
    }
    try {
      Kind kind =
          Admission.kindOf(manifest).orElseThrow(() -> Admission.notServed(manifest, meant));
      ObjectState state = Normaliser.PLAIN.normalise(kind, Admission.placed(manifest, kind, home));
      String doubt =
          lacksANamespace(state)
              ? "names no namespace, and its source gives none; pass -n, or set namespace in "
                  + Settings.FILE
              : null;
      return Optional.of(
          new Written(manifest, id, state, Flaws.of(kind, state, object.path("spec")), doubt));
    } catch (Admission.Refusal refusal) {
      return Optional.of(new Written(manifest, id, null, List.of(refusal.flaw()), null));
    }
  }

  private static Written template(Manifest manifest) {
    Kind kind = Kind.GRANT_TEMPLATE;
    ObjectState state = Normaliser.PLAIN.normalise(kind, manifest.object());
    ObjectId id = state.getId();
    if (!manifest.is(kind)) {
      Flaw flaw = new Flaw("/apiVersion", "its apiVersion must be " + kind.apiVersion() + ".");
      return new Written(manifest, id, null, List.of(flaw), null);
    }
    List<Flaw> flaws =
        TemplateFlaws.first(state).map(flaw -> new Flaw("/spec", flaw + ".")).stream().toList();
    return new Written(manifest, id, state, flaws, null);
  }

  Place place() {
    return Place.of(manifest);
  }

  /** As in {@code Release provider/app}. */
  String subject() {
    return id.getNamespace().equals(Chart.NO_NAMESPACE)
        ? id.getKind() + " " + id.getName()
        : Names.describe(id);
  }

  /** The kind that a name is, or is a slip of the finger for. */
  static Optional<Kind> kindLike(String name) {
    String typed = Ascii.toLowerCase(name.strip());
    return Kind.find(Kind.GROUP, name)
        .or(() -> Kind.named(typed))
        .or(
            () ->
                Kind.SOLAR.stream()
                    .filter(kind -> TYPOS.apply(typed, Ascii.toLowerCase(kind.toString())) >= 0)
                    .findFirst());
  }

  /** Gateway API has a ReferenceGrant too, and others have Targets and Releases. */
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

  private static Optional<Written> doubtful(Manifest manifest, ObjectId id, String doubt) {
    return Optional.of(new Written(manifest, id, null, List.of(), doubt));
  }
}
