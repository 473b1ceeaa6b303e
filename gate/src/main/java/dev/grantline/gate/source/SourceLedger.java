package dev.grantline.gate.source;

import com.google.common.collect.Iterables;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps which sources of one version are checked, what they yield, and what is not covered. */
final class SourceLedger {
  private final Survey.Terms terms;
  private final Set<String> selectedInOther;
  private final UnusedFileFinder unused;
  private final FileUses uses;
  private final Set<String> claimed = new HashSet<>();
  private final Set<String> selected = new HashSet<>();
  private final Set<String> passedOver = new HashSet<>();
  private final List<Reading> readings = new ArrayList<>();
  private final List<NotCovered> notCovered = new ArrayList<>();

  /** {@code selectedInOther} names the sources that are in scope in the other version. */
  SourceLedger(
      Tree tree, Survey.Terms terms, RepositoryLayout layout, Set<String> selectedInOther) {
    this.terms = terms;
    this.selectedInOther = selectedInOther;
    this.unused = new UnusedFileFinder(tree, terms.scope(), layout, terms.renderer().families());
    this.uses = new FileUses(tree);
  }

  /** Notes that a source decides what is deployed from its path. False if that is excluded. */
  boolean claim(ManifestSource source) {
    if (!source.hasFiles()) {
      return true;
    }
    boolean included = !terms.settings().excluded().test(source.key().path());
    if (included) {
      claimed.add(source.key().path());
    }
    return included;
  }

  boolean isClaimed(String path) {
    return TreePaths.nearest(path, claimed).isPresent();
  }

  /** A source is in scope in both versions or in neither, or it would look new or deleted. */
  boolean isSelected(ManifestSource source) {
    Scope scope = terms.scope();
    return selectedInOther.contains(source.name())
        || (!source.declaredIn().isEmpty() && scope.contains(source.declaredIn()))
        || source.inputs().stream()
            .anyMatch(source.key().source().isEmpty() ? scope::shows : scope::contains);
  }

  /** The objects of a source that are applied. */
  List<Reading> read(ManifestSource source) {
    return source.read(terms.renderer()).stream()
        .map(reading -> UnappliedObjects.without(reading, source.tree(), notCovered::add))
        .toList();
  }

  void keep(ManifestSource source, List<Reading> read) {
    unused.add(source);
    uses.read(source, read);
    readings.addAll(read);
    selected.add(source.name());
    for (Reading reading : read) {
      for (Manifest project :
          Iterables.filter(
              reading.manifests(),
              each -> Mentions.isOfArgoOrFlux(each) && each.kind().equals("AppProject"))) {
        String cause =
            "AppProject %s limits what Argo CD may deploy, which the gate does not model"
                .formatted(project.name());
        uses.doubted(
            reading.rendered() ? source.inputs() : List.of(project.file()),
            new NotCovered(Place.of(project), cause),
            project.object().path("spec"));
      }
      for (Manifest manifest :
          Iterables.filter(reading.manifests(), Mentions::isOfAnotherDeployer)) {
        String cause =
            "%s %s belongs to a tool whose deployments the gate does not follow"
                .formatted(manifest.kind(), manifest.name());
        doubt(
            reading.rendered() ? source.inputs() : List.of(manifest.file()),
            new NotCovered(Place.of(manifest), cause),
            manifest.object());
      }
    }
  }

  /** For a file that was searched for Argo CD's and Flux's objects alone. */
  void searched(Reading reading) {
    readings.add(reading);
  }

  void passOver(ManifestSource source) {
    passedOver.add(source.name());
    uses.passedOver(source);
  }

  void report(NotCovered gap) {
    notCovered.add(gap);
  }

  /** Reports a gap, which also counts against some files if the change alters {@code content}. */
  void doubt(Iterable<String> files, NotCovered gap, Object content) {
    notCovered.add(gap);
    uses.doubted(files, gap, content);
  }

  boolean isDeployed(String file) {
    return unused.isDeployed(file);
  }

  Optional<String> beyondScope() {
    return unused.beyondScope();
  }

  FileUses uses() {
    return uses;
  }

  Set<String> selected() {
    return selected;
  }

  Set<String> passedOver() {
    return passedOver;
  }

  List<Reading> readings() {
    return readings;
  }

  List<NotCovered> notCovered() {
    return Stream.concat(notCovered.stream(), unused.unusedFiles().stream()).toList();
  }
}
