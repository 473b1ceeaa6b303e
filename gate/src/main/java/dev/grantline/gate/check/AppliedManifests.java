package dev.grantline.gate.check;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.source.Settings;
import dev.grantline.kube.manifest.Flaw;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The manifests that one version applies to one cluster, and their flaws. */
final class AppliedManifests {
  /**
   * Where a flaw is: in which object, and in which field of it.
   *
   * @param notes what may change while the flaw stays the same
   */
  record FlawLocation(Place object, String field, List<String> notes) {}

  static final AppliedManifests NONE = new AppliedManifests(List.of(), null);

  private final Map<ObjectId, ValidatedManifest> written = new HashMap<>();
  private final SetMultimap<ObjectId, Place> copies =
      MultimapBuilder.hashKeys().hashSetValues(1).build();
  private final Map<String, FlawLocation> flaws = new HashMap<>();
  private final Map<String, Place> uncheckable = new HashMap<>();
  private final List<NotCovered> notCovered = new ArrayList<>();
  private final Map<Spelling, ValidatedManifest> spellings = new HashMap<>();

  /** {@code kept} is the spelling that the cluster keeps, if that is known. */
  AppliedManifests(List<SourceObjects> sources, @Nullable Spelling kept) {
    sources.forEach(source -> source.objects().forEach(object -> add(object, kept)));
    if (kept == null
        && spellings.containsKey(Spelling.NESTED)
        && spellings.containsKey(Spelling.FLAT)) {
      notCovered.add(
          new NotCovered(
              spellings.get(Spelling.FLAT).place(),
              "this has the flat spelling and others the nested one, but a cluster keeps only one; say which with --spelling, or use --live"));
    }
  }

  /** Each flaw as a sentence that starts with its object. */
  Map<String, FlawLocation> flaws() {
    return flaws;
  }

  /** Why each object that cannot be checked cannot, as a sentence that starts with the object. */
  Map<String, Place> uncheckable() {
    return uncheckable;
  }

  List<NotCovered> notCovered() {
    return notCovered;
  }

  /** Objects that have fewer copies than they had. Each copy may have had a cluster of its own. */
  List<NotCovered> copiesLostSince(AppliedManifests base) {
    List<NotCovered> lost = new ArrayList<>();
    for (ValidatedManifest object : written.values()) {
      Set<Place> before = base.copies.get(object.id());
      Set<Place> after = copies.get(object.id());
      if (after.size() < before.size()) {
        lost.add(
            new NotCovered(
                Collections.min(Sets.difference(before, after)).inBase(),
                "a copy of %s is removed, and that at %s was taken to stand in for it; if they go to different clusters, give each its cluster in %s"
                    .formatted(object.describe(), object.place(), Settings.FILE)));
      }
    }
    return lost;
  }

  int checked() {
    return written.size();
  }

  /**
   * Applies this version to a cluster in place of another. A rejected object stays as it was.
   *
   * @param objects what it holds, which is brought up to date
   * @return where each of this version's objects is written
   */
  Map<ObjectId, Place> applyTo(Map<ObjectId, ObjectState> objects, AppliedManifests previous) {
    Sets.difference(previous.written.keySet(), written.keySet()).forEach(objects::remove);
    Map<ObjectId, Place> places = new HashMap<>();
    written.forEach(
        (id, object) -> {
          places.put(id, object.place());
          if (object.state() != null) {
            objects.merge(id, object.state(), previous::keepForeignLabels);
          }
        });
    return places;
  }

  /** Applying a Target keeps the labels that others gave it, and Profiles may select by those. */
  private ObjectState keepForeignLabels(ObjectState held, ObjectState applied) {
    if (!Kind.TARGET.is(held.getId())) {
      return applied;
    }
    Map<String, String> labels = new TreeMap<>(held.getLabels());
    Optional.ofNullable(written.get(held.getId()))
        .map(ValidatedManifest::state)
        .ifPresent(own -> labels.keySet().removeAll(own.getLabels().keySet()));
    labels.putAll(applied.getLabels());
    // Avro's builder would copy the whole object deeply.
    return new ObjectState(
        applied.getId(),
        applied.getUid(),
        applied.getGeneration(),
        applied.getResourceVersion(),
        applied.getCreated(),
        labels,
        applied.getController(),
        applied.getTerminating(),
        applied.getReferences(),
        applied.getSpec());
  }

  private void add(ValidatedManifest object, @Nullable Spelling kept) {
    ObjectState state = object.state();
    object.flaws().forEach(flaw -> addFlaw(object, flaw));
    if (state != null) {
      if (kept != null) {
        SpecValidator.spellingFlaws(state, object.manifest().object().path("spec"), kept)
            .forEach(flaw -> addFlaw(object, flaw));
      } else if (ApiFamily.hasFlatSpelling(object.id())) {
        state
            .getReferences()
            .forEach(reference -> spellings.putIfAbsent(reference.getSpelling(), object));
      }
    }
    if (object.uncheckable() != null) {
      String why = object.describe() + " " + object.uncheckable();
      uncheckable.putIfAbsent(why, object.place());
      notCovered.add(new NotCovered(object.place(), why));
      return;
    }
    copies.put(object.id(), object.place());
    ValidatedManifest first = written.putIfAbsent(object.id(), object);
    if (first == null) {
      return;
    }
    if (!Objects.equals(first.state(), state)) {
      flaws.putIfAbsent(
          "%s: another copy of it differs. Keep one, or give each its cluster in %s."
              .formatted(object.describe(), Settings.FILE),
          new FlawLocation(object.place(), "", List.of("The other is at " + first.place() + ".")));
    } else if (!first.place().equals(object.place())) {
      notCovered.add(
          new NotCovered(
              object.place(),
              "%s is also at %s, so removing one copy shows nothing; keep one, or give each its cluster in %s"
                  .formatted(object.describe(), first.place(), Settings.FILE)));
    }
  }

  private void addFlaw(ValidatedManifest object, Flaw flaw) {
    flaws.putIfAbsent(
        object.describe() + ": " + flaw.text(),
        new FlawLocation(object.place(), flaw.field(), List.of()));
  }
}
