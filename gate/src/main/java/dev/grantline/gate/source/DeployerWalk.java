package dev.grantline.gate.source;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the objects of Argo CD and Flux to their sources, and to the objects that those hold. */
final class DeployerWalk {
  private final Deployer.Checkout checkout;
  private final Tree tree;
  private final Survey.Terms terms;
  private final RepositoryLayout layout;
  private final SourceLedger ledger;
  private final @Nullable DeployerWalk base;
  private final List<String> argoFiles = new ArrayList<>();
  private final List<String> fluxFiles = new ArrayList<>();
  private final ArgoSettings argo;
  private final FluxLayout flux;
  private final KnownClusters clusters;
  private final FluxReferents referents = new FluxReferents(this::referentsInFiles);
  private final DeployerQueue queue = new DeployerQueue(referents);
  private final DeployerParents parents = new DeployerParents();
  private final ListMultimap<String, Deployer> followed = ArrayListMultimap.create();

  DeployerWalk(
      Deployer.Checkout checkout,
      Survey.Terms terms,
      RepositoryLayout layout,
      SourceLedger ledger,
      @Nullable DeployerWalk base) {
    this.checkout = checkout;
    this.tree = checkout.tree();
    this.terms = terms;
    this.layout = layout;
    this.ledger = ledger;
    this.base = base;
    this.clusters = new KnownClusters(terms.settings());
    this.flux = new FluxLayout(tree, terms.settings());
    List<String> settingsFiles = new ArrayList<>();
    for (String file : layout.manifests()) {
      Mentions mentions = Mentions.in(tree, file);
      if (ArgoSettings.mayBeIn(mentions)) {
        settingsFiles.add(file);
      }
      if (mentions.flux()) {
        asWritten(file, "").forEach(flux::add);
      }
      if (mentions.argoOrFlux() && layout.standsAlone(file)) {
        (mentions.argo() ? argoFiles : fluxFiles).add(file);
      }
    }
    this.argo = new ArgoSettings(tree, settingsFiles, terms.renderer().families());
    ledger.uses().rendered(argo.files(), "Argo CD's settings");
    argo.caveats().forEach(ledger::report);
  }

  KnownClusters clusters() {
    return clusters;
  }

  DeployerParents parents() {
    return parents;
  }

  boolean areIn(ManifestSource source) {
    return source.inputs().stream().anyMatch(file -> Mentions.in(source.tree(), file).argoOrFlux());
  }

  /** Whether no Flux Kustomization from elsewhere seems to build a source. */
  boolean isAtTheTop(ManifestSource root) {
    return !flux.isBuiltFromElsewhere(root.key().path(), root.inputs());
  }

  void startFromApplications(Set<String> orphans) {
    argoFiles.forEach(file -> startFromFile(file, orphans));
  }

  /**
   * Takes the files at the {@code top}, or those others that no Kustomization has built after all.
   */
  void startFromFluxFiles(Set<String> orphans, boolean top) {
    for (String file : fluxFiles) {
      if (flux.isBuiltFromElsewhere(file, List.of(file)) != top
          && (top || !ledger.isClaimed(file))) {
        startFromFile(file, orphans);
        if (!top) {
          follow(false);
        }
      }
    }
  }

  /** For a chart or a kustomization that the settings name. */
  void startFromDeclared(ManifestSource source) {
    if (!ledger.claim(source)) {
      return;
    }
    if (ledger.isSelected(source) || areIn(source)) {
      List<Reading> read = ledger.read(source);
      collect(read, source, List.of(), 1);
      ledger.keep(source, read);
    } else {
      ledger.passOver(source);
    }
  }

  void startFromRoot(ManifestSource root) {
    collect(ledger.read(root), root, List.of(), 1);
    follow(false);
  }

  /** Follows what has been found so far. See {@link DeployerQueue#next}. */
  void follow(boolean allAreFound) {
    Stream.generate(() -> queue.next(allAreFound))
        .takeWhile(Optional::isPresent)
        .forEach(next -> follow(next.orElseThrow()));
  }

  private void startFromFile(String file, Set<String> orphans) {
    if (orphans.contains(tree.resolve(file))) {
      ledger.report(
          new NotCovered(
              new Place(file, 0),
              "nothing deploys this file any more, so all that it deployed counts as removed"));
      return;
    }
    // Its SolAr objects are read with the source that deploys them, if any does.
    Reading.Key key = new Reading.Key("Applications", "", file);
    try {
      Reading reading = new Reading(key, null, terms.renderer().parse(tree, file), false, null);
      collect(List.of(UnappliedObjects.without(reading, tree, ledger::report)), null, List.of(), 0);
      ledger.searched(reading.keeping(manifest -> false));
    } catch (ManifestProblem e) {
      ledger.searched(Reading.failed(key, e, Mentions.in(tree, file).aManifest()));
    }
  }

  private void collect(
      List<Reading> readings,
      @Nullable ManifestSource parent,
      Iterable<String> above,
      int nesting) {
    for (Reading reading : readings) {
      String path = reading.key().path();
      String cluster =
          reading.key().cluster().isEmpty() ? flux.clusterOf(path) : reading.key().cluster();
      Iterable<String> origins =
          Iterables.concat(
              parent != null && reading.rendered() ? parent.inputs() : List.of(path), above);
      for (Manifest manifest : reading.manifests()) {
        Optional<Destination> registered = Destination.registeredBy(manifest.object());
        if (registered.isPresent()) {
          clusters.register(registered.get());
          ledger.uses().rendered(List.of(manifest.file()), "Argo CD's clusters");
        }
        if (queue.add(
            FoundObject.of(
                manifest,
                reading.namespace(),
                cluster,
                reading.rendered() ? path : "",
                origins,
                nesting))) {
          parents.add(manifest, parent);
        }
      }
    }
  }

  private void follow(FoundObject found) {
    Deployer deployer = deployerOf(found);
    List<ManifestSource> sources = deployer.sources().stream().filter(ledger::claim).toList();
    followed.put(deployer.label(), deployer);
    if (deployer instanceof ArgoApplicationSet set) {
      Iterable<String> origins = Iterables.concat(set.alsoRead(), found.origins());
      set.applications()
          .forEach(made -> queue.add(FoundObject.of(made, null, "", "", origins, found.nesting())));
    }
    Iterable<String> origins =
        Iterables.concat(found.origins(), Iterables.concat(deployer.referentOrigins()));
    // If a rendered source breaks, the objects in it vanish, so it is kept to report why.
    boolean wanted =
        sources.stream().anyMatch(ledger::isSelected)
            || Iterables.any(
                Iterables.concat(deployer.alsoRead(), deployer.suspects(), origins),
                terms.scope()::contains)
            || sources.stream()
                .anyMatch(
                    source -> source.content() instanceof ManifestSource.Rendered && areIn(source));
    if (!wanted && !found.isFluxKustomization() && sources.stream().noneMatch(this::areIn)) {
      sources.forEach(ledger::passOver);
      return;
    }
    List<List<Reading>> read =
        sources.isEmpty()
            ? List.of()
            : deployer.applied(sources.stream().map(ledger::read).toList());
    for (int i = 0; i < sources.size(); i++) {
      collect(read.get(i), sources.get(i), origins, found.nesting() + 1);
      if (wanted) {
        ledger.keep(sources.get(i), read.get(i));
      } else {
        ledger.passOver(sources.get(i));
      }
    }
    if (wanted) {
      account(deployer, origins, sources, Iterables.concat(read));
    }
  }

  private Deployer deployerOf(FoundObject found) {
    if (found.isFluxKustomization()) {
      return new FluxKustomization(found, checkout, referents, flux::declaredCluster);
    }
    if (found.isHelmRelease()) {
      return new FluxHelmRelease(found, checkout, referents, flux::declaredCluster);
    }
    return found.manifest().kind().equals("Application")
        ? new ArgoApplication(found.manifest(), checkout, argo)
        : new ArgoApplicationSet(found.manifest(), checkout, clusters.all());
  }

  /** Reports what is not covered about a deployer, and notes the files that it concerns. */
  private void account(
      Deployer deployer,
      Iterable<String> origins,
      List<ManifestSource> sources,
      Iterable<Reading> read) {
    FileUses uses = ledger.uses();
    uses.rendered(
        Iterables.concat(List.of(deployer.manifest().file()), deployer.alsoRead()),
        deployer.label());
    for (String field : deployer.knownFields().othersIn(deployer.spec())) {
      deployer.caveat("sets spec.%s, which the gate does not model".formatted(field));
    }
    for (NotCovered caveat : deployer.caveats()) {
      ledger.doubt(origins, caveat, deployer.decidedBy());
      sources.forEach(source -> uses.notCovered(source.inputs(), FileUses.feeding(caveat.cause())));
    }
    for (Reading reading : read) {
      Reading.Failure failure = reading.failure();
      if (failure != null) {
        uses.doubted(
            origins, new NotCovered(failure.place(), failure.reason()), deployer.decidedBy());
        uses.notCovered(deployer.suspects(), FileUses.feeding(failure.reason()));
      }
    }
    if (base != null) {
      DeployerChanges.between(base.followed.get(deployer.label()), deployer)
          .forEach(change -> ledger.doubt(origins, change, deployer.decidedBy()));
    }
  }

  private Stream<FoundObject> referentsInFiles() {
    return layout.manifests().stream()
        .filter(
            file ->
                Mentions.in(tree, file).anyOf("GitRepository", "HelmChart", "ConfigMap", "Secret"))
        .flatMap(file -> asWritten(file, flux.clusterOf(file)));
  }

  /** A file that cannot be read is reported by the source that holds it. */
  private Stream<FoundObject> asWritten(String file, String cluster) {
    try {
      return terms.renderer().parse(tree, file).stream()
          .map(manifest -> FoundObject.of(manifest, null, cluster, "", List.of(file), 0));
    } catch (ManifestProblem e) {
      return Stream.empty();
    }
  }
}
