package dev.grantline.gate.check;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.gate.render.Chart;
import dev.grantline.kube.ReferenceField;
import dev.grantline.kube.internal.ReferenceReader;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.kube.manifest.Flaw;
import dev.grantline.rules.Link;
import dev.grantline.rules.Matches;
import dev.grantline.rules.NearMisses;
import dev.grantline.rules.Selectors;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.Expiry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Finds mistakes in a spec that a cluster would store but not act on. No message names a list
 * index, so that reordering entries does not make an old flaw look new.
 */
final class SpecValidator {
  private static final Set<String> FROM_KEYS = Set.of("group", "kind", "namespace");
  private static final Set<String> TO_KEYS = Set.of("group", "kind");

  private static final Set<String> NAMED_TO_KEYS = Set.of("group", "kind", "name");

  private final List<Flaw> flaws = new ArrayList<>();
  private final ObjectState object;
  private final JsonNode spec;
  private final ApiFamily family;

  private SpecValidator(ObjectState object, JsonNode spec) {
    this.object = object;
    this.spec = spec;
    this.family = ApiFamily.covering(object.getId().getGroup());
  }

  static List<Flaw> flaws(Kind kind, ObjectState object, JsonNode spec) {
    SpecValidator found = new SpecValidator(object, spec);
    if (ApiFamily.isGrant(kind)) {
      found.checkEntries("from", FROM_KEYS);
      found.checkEntries(
          "to", found.family.has(ApiFamily.Trait.NAMED_GRANTS) ? NAMED_TO_KEYS : TO_KEYS);
      if (Expiry.isInvalid(object)) {
        found.flaws.add(new Flaw("/metadata/annotations", Expiry.ADVICE));
      }
    } else if (kind == Kind.PROFILE) {
      Selectors.flaw(Matches.selector(object))
          .map(
              "spec.targetSelector is invalid: %s. It binds no new Target until that is mended."
                  ::formatted)
          .ifPresent(text -> found.add("targetSelector", text));
    }
    ReferenceField.of(kind).forEach(found::checkReference);
    if (found.family.has(ApiFamily.Trait.ANY_KIND)) {
      found.checkReferencesToAnyKind(new ReferenceReader(kind, spec));
    }
    return found.flaws;
  }

  /** The references that would point elsewhere on a server that keeps only one spelling. */
  static List<Flaw> spellingFlaws(ObjectState object, JsonNode spec, Spelling kept) {
    SpecValidator found = new SpecValidator(object, spec);
    for (ReferenceField field : ReferenceField.of(Kind.of(object.getId()).orElseThrow())) {
      String flat = field.flatNamespace();
      String nested = field.field() + "/namespace";
      if (flat != null && kept == Spelling.FLAT) {
        found.checkSpelling(field.to(), flat, nested, ".");
      } else if (flat != null) {
        found.checkSpelling(field.to(), nested, flat, "; `grantline migrate` does that.");
      }
    }
    return found.flaws;
  }

  private void checkSpelling(Kind to, String kept, String dropped, String advice) {
    String reached = text(kept).isEmpty() ? object.getId().getNamespace() : text(kept);
    if (!reached.equals(Link.of(object, to).to().getNamespace())) {
      add(
          dropped,
          "this cluster's SolAr would drop spec.%s, and look in the wrong namespace. Write spec.%s%s"
              .formatted(dropped.replace('/', '.'), kept.replace('/', '.'), advice));
    }
  }

  private void checkReference(ReferenceField field) {
    ObjectId to = Link.of(object, field.to()).to();
    String nested = field.field() + "/namespace";
    String home = object.getId().getNamespace();
    String written = spec.path(field.field()).path("namespace").stringValue("");
    if (!to.getNamespace().equals(home) && !Names.isNamespace(to.getNamespace())) {
      add(
          written.isEmpty() ? requireNonNullElse(field.flatNamespace(), nested) : nested,
          badNamespace(to.getNamespace()));
    }
    if (to.getName().contains("*")) {
      add(
          field.field() + "/name",
          "\"%s\" matches no %s, since there are no wildcards. Name one."
              .formatted(to.getName(), to.getKind()));
    }
    if (field.reach() == ReferenceField.Reach.LOCAL
        && !List.of("", home).contains(written)
        && !home.equals(Chart.NO_NAMESPACE)) {
      add(
          nested,
          "spec.%s.namespace would be dropped, since this reference is always local. Remove it, and keep the %s beside this object."
              .formatted(field.field(), field.to()));
    }
  }

  private void checkReferencesToAnyKind(ReferenceReader reader) {
    reader.firstFlaw().ifPresent(flaw -> flaws.add(new Flaw("/spec", flaw + ".")));
    String home = object.getId().getNamespace();
    for (ReferenceReader.Written written : reader.written()) {
      ObjectId to = reader.read(written, home).map(Reference::getTo).orElse(null);
      if (to == null) {
        continue;
      }
      if (!to.getNamespace().equals(home) && !Names.isNamespace(to.getNamespace())) {
        flaws.add(new Flaw(written.pointer() + "/namespace", badNamespace(to.getNamespace())));
      }
      NearMisses.deadEntry(family, to.getGroup(), to.getKind())
          .ifPresent(slip -> flaws.add(new Flaw(written.pointer(), "a reference " + slip + ".")));
    }
  }

  private void checkEntries(String end, Set<String> keys) {
    JsonNode entries = spec.path(end);
    if (!entries.isArray() || entries.isEmpty()) {
      add(
          end,
          "spec.%s lists no entry, so the grant permits nothing. Start each entry with a dash."
              .formatted(end));
      return;
    }
    for (int i = 0; i < entries.size(); i++) {
      String entry = end + "/" + i;
      checkKind(end, entry, text(entry + "/group"), text(entry + "/kind"));
      String namespace = text(entry + "/namespace");
      if (keys.contains("namespace") && !Names.isNamespace(namespace)) {
        add(
            entry + "/namespace",
            namespace.isEmpty()
                ? "the from entry for %s has no namespace, so it permits nothing. Add one."
                    .formatted(text(entry + "/kind"))
                : badNamespace(namespace));
      }
      JsonNode name = entries.path(i).path("name");
      if (keys.contains("name")
          && name.isString()
          && (name.stringValue().isEmpty() || name.stringValue().contains("*"))) {
        add(
            entry + "/name",
            "the name \"%s\" matches nothing, since there are no wildcards. Leave it out to cover every object."
                .formatted(name.stringValue()));
      }
      if (family.has(ApiFamily.Trait.ANY_KIND) && !entries.path(i).hasNonNull("group")) {
        add(
            entry,
            "a %s entry has no group, so the grant is rejected. The core group is written as \"\"."
                .formatted(end));
      }
      for (String key : entries.path(i).propertyNames()) {
        if (!keys.contains(key)) {
          add(
              entry,
              "a %s entry has \"%s\", which %s drops%s. Remove it."
                  .formatted(
                      end,
                      key,
                      family.title(),
                      keys.contains("name") ? "" : ": an entry always covers a whole kind"));
        }
      }
    }
  }

  private void checkKind(String end, String entry, String group, String kind) {
    String field = entry + (group.equals(family.group()) ? "/kind" : "/group");
    Optional<String> dead = NearMisses.deadEntry(family, group, kind);
    if (group.contains("*") || kind.contains("*")) {
      add(
          field,
          "a %s entry has a * in its group or kind, which matches nothing, since there are no wildcards. List each kind."
              .formatted(end));
    } else if (dead.isPresent()) {
      String remedy =
          ValidatedManifest.kindLike(kind, family)
              .map(meant -> "Write %s of %s.".formatted(meant, family.group()))
              .orElse("Correct or remove it.");
      add(field, "a %s entry %s, so it permits nothing. %s".formatted(end, dead.get(), remedy));
    } else if (end.equals("from") && ApiFamily.covering(group) != family) {
      add(
          field,
          "a from entry is for %s, whose references only its own grants cover. Remove it."
              .formatted(ApiFamily.covering(group).title()));
    }
  }

  private static String badNamespace(String text) {
    return text.contains("*")
        ? "the namespace \"%s\" matches nothing, since there are no wildcards. Name each namespace."
            .formatted(text)
        : Admission.notANamespace(text);
  }

  private String text(String field) {
    return spec.at("/" + field).stringValue("");
  }

  private void add(String field, String text) {
    flaws.add(new Flaw("/spec/" + field, text));
  }
}
