package dev.grantline.gate.source;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.render.Renderer;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds and reads everything that a revision deploys from the paths in scope. The proposed version
 * is read with the base at hand, because files that lose their Application or their place in a
 * kustomization are undeployed, and must not come back as loose manifests.
 */
public final class Survey {
  private static final int MAX_NESTING = 5;
  private static final int MAX_SOURCES = 50_000;

  /**
   * The scope, settings and tools with which both versions are read.
   *
   * @param namespace for objects whose source names none
   */
  public record Terms(
      Scope scope,
      Settings settings,
      Origins origins,
      Renderer renderer,
      @Nullable String namespace) {}

  /**
   * What was read. One revision alone has an empty base.
   *
   * @param beyondScope looks for a file with SolAr objects that the paths leave out
   */
  public record Result(
      List<Reading> base,
      List<Reading> head,
      List<NotCovered> gaps,
      Supplier<Optional<String>> beyondScope) {}

  /** An Application or an ApplicationSet, and how many others it took to render it. */
  private record Pending(Manifest manifest, int nesting) {}

  private final Tree tree;
  private final Terms terms;
  private final @Nullable Survey base;
  private final Set<String> selectedInOther;
  private final RepositoryLayout layout;
  private final UnusedFileFinder usage;
  private final KnownClusters clusters;
  private final ArgoApplicationParents parents = new ArgoApplicationParents();

  private final Deque<Pending> applications = new ArrayDeque<>();
  private final Deque<Pending> sets = new ArrayDeque<>();
  private final Set<List<JsonNode>> seen = new HashSet<>();
  private final SetMultimap<String, String> revisions = HashMultimap.create();
  private int applicationCount;

  private final Set<String> claimed = new HashSet<>();
  private final Set<String> selected = new HashSet<>();
  private final Set<String> passedOver = new HashSet<>();
  private final List<Reading> readings = new ArrayList<>();
  private final List<NotCovered> notCovered = new ArrayList<>();

  public static Result ofRevision(Tree tree, Terms terms) {
    return new Survey(tree, terms, null, Set.of(), Set.of()).result(null);
  }

  /** Reads both versions. Either may be read again, but the renderer does no work twice. */
  public static Result ofChange(Tree before, Tree after, Terms terms) {
    Survey base = new Survey(before, terms, null, Set.of(), Set.of());
    Set<String> orphans = new HashSet<>();
    Survey proposed;
    do {
      proposed = new Survey(after, terms, base, base.selected, orphans);
    } while (orphans.addAll(
        proposed.parents.orphanedSince(base.parents, proposed::isStillAParent)));
    if (!Collections.disjoint(base.passedOver, proposed.selected)) {
      base = new Survey(before, terms, null, proposed.selected, Set.of());
    }
    return proposed.result(base);
  }

  /**
   * Surveys a tree.
   *
   * @param selectedInOther the sources that are in scope in the other version
   * @param orphans files whose Applications are no longer deployed
   */
  private Survey(
      Tree tree,
      Terms terms,
      @Nullable Survey base,
      Set<String> selectedInOther,
      Set<String> orphans) {
    this.tree = tree;
    this.terms = terms;
    this.base = base;
    this.selectedInOther = selectedInOther;
    this.layout = new RepositoryLayout(tree, terms.scope, terms.settings.excluded());
    this.usage = new UnusedFileFinder(tree, terms.scope, layout, terms.renderer.families());
    this.clusters = new KnownClusters(terms.settings);
    if (base != null) {
      claimed.addAll(base.claimed);
    }
    findApplications(orphans);

    NonArgoSources declared =
        new NonArgoSources(tree, terms, layout, base == null ? Set.of() : base.layout.included());
    declared.rendered().forEach(source -> claim(source, 0));
    // What Applications claim is not rendered by default, so they go first. Sets go last, since
    // anything may register a cluster.
    Set<ManifestSource> rendered = new HashSet<>();
    for (ManifestSource root : declared.roots()) {
      drainApplications();
      if (isUnclaimed(root.key().path()) && holdsApplications(root)) {
        collectArgoObjects(root.read(terms.renderer), root, 1);
        rendered.add(root);
      }
    }
    drainApplications();
    while (!sets.isEmpty()) {
      expand(sets.pop());
      drainApplications();
    }

    for (ManifestSource root : declared.roots()) {
      if (isUnclaimed(root.key().path()) && (isSelected(root) || rendered.contains(root))) {
        keep(root, root.read(terms.renderer));
      } else if (isUnclaimed(root.key().path())) {
        passedOver.add(root.name());
      }
    }
    for (String file : layout.manifests()) {
      if (terms.scope.shows(file) && isLoose(file)) {
        declared.looseFile(file).forEach(source -> keep(source, source.read(terms.renderer)));
      }
    }
  }

  private Result result(@Nullable Survey before) {
    KnownClusters first = before == null ? clusters : before.clusters;
    notCovered.addAll(usage.unusedFiles());
    return new Result(
        first.named(before == null ? List.of() : before.readings, clusters),
        first.named(readings, clusters),
        notCovered,
        usage::beyondScope);
  }

  /** False for a deleted kustomization that nothing declared: its files now count as plain ones. */
  private boolean isStillAParent(ManifestSource parent) {
    return !parent.key().source().isEmpty() || layout.belongsToATool(parent.key().path());
  }

  private boolean isLoose(String file) {
    boolean named = terms.scope.namedFilesCount() && terms.scope.paths().contains(file);
    return !usage.isDeployed(file)
        && (named || (isUnclaimed(file) && !layout.belongsToATool(file)));
  }

  private boolean isUnclaimed(String path) {
    return TreePaths.nearest(path, claimed).isEmpty();
  }

  private void findApplications(Set<String> orphans) {
    for (String file : layout.manifests()) {
      if (!layout.standsAlone(file) || !Mentions.in(tree, file).argo()) {
        continue;
      }
      if (orphans.contains(tree.resolve(file))) {
        notCovered.add(
            new NotCovered(
                new Place(file, 0),
                "nothing deploys this file any more, so all that its Applications deployed counts as removed"));
        continue;
      }
      // Its SolAr objects are read with the source that deploys them, if any does.
      Reading.Key key = new Reading.Key("Applications", "", file);
      try {
        List<Manifest> manifests = terms.renderer.parse(tree, file);
        collectArgoObjects(List.of(new Reading(key, null, manifests, false, null)), null, 0);
        readings.add(new Reading(key, null, List.of(), false, null));
      } catch (ManifestProblem e) {
        readings.add(Reading.failed(key, e, Mentions.in(tree, file).aManifest()));
      }
    }
  }

  private void collectArgoObjects(
      List<Reading> found, @Nullable ManifestSource parent, int nesting) {
    for (Reading reading : found) {
      for (Manifest manifest : reading.manifests()) {
        JsonNode object = manifest.object();
        Destination.registeredBy(object).ifPresent(clusters::register);
        String kind = manifest.kind();
        if (manifest.apiVersion().startsWith("argoproj.io/")
            && Set.of("Application", "ApplicationSet").contains(kind)) {
          parents.add(manifest, parent);
          if (seen.add(List.of(object.at("/metadata/name"), object.path("spec")))) {
            (kind.equals("Application") ? applications : sets).add(new Pending(manifest, nesting));
          }
        }
      }
    }
  }

  private void expand(Pending pending) {
    ArgoApplicationSet set = new ArgoApplicationSet(pending.manifest, clusters.all());
    set.applications()
        .forEach(application -> applications.add(new Pending(application, pending.nesting)));
    claim(set.asSource(tree), pending.nesting);
  }

  private void drainApplications() {
    while (!applications.isEmpty()) {
      Pending next = applications.pop();
      if (next.nesting > MAX_NESTING || ++applicationCount > MAX_SOURCES) {
        throw new Problem(
            "%s: Applications are nested over %d deep, or number over %d. Exclude some in %s."
                .formatted(next.manifest.place(), MAX_NESTING, MAX_SOURCES, Settings.FILE));
      }
      ArgoApplication application =
          new ArgoApplication(
              next.manifest, tree, terms.origins, path -> base != null && base.tree.exists(path));
      String name = application.label();
      application.sources(terms.namespace).forEach(source -> claim(source, next.nesting));
      revisions.putAll(name, application.revisions());
      if (base != null && base.revisions.containsKey(name) && selected.contains(name)) {
        notCovered.addAll(application.branchesOtherThan(base.revisions.get(name)));
      }
    }
  }

  private void claim(ManifestSource source, int nesting) {
    if (source.hasFiles()) {
      if (terms.settings.excluded().test(source.key().path())) {
        return;
      }
      claimed.add(source.key().path());
    }
    boolean wanted = isSelected(source);
    if (wanted || holdsApplications(source)) {
      List<Reading> read = source.read(terms.renderer);
      collectArgoObjects(read, source, nesting + 1);
      // If a rendered source breaks, its Applications vanish, so it is kept to report why.
      if (wanted || source.content() instanceof ManifestSource.Rendered) {
        keep(source, read);
        return;
      }
    }
    passedOver.add(source.name());
  }

  private void keep(ManifestSource source, List<Reading> read) {
    usage.add(source);
    readings.addAll(read);
    selected.add(source.name());
  }

  /** A source is in scope in both versions or in neither, or it would look new or deleted. */
  private boolean isSelected(ManifestSource source) {
    Scope scope = terms.scope;
    return selectedInOther.contains(source.name())
        || (!source.declaredIn().isEmpty() && scope.contains(source.declaredIn()))
        || source.inputs().stream()
            .anyMatch(source.key().source().isEmpty() ? scope::shows : scope::contains);
  }

  private static boolean holdsApplications(ManifestSource source) {
    return source.inputs().stream().anyMatch(file -> Mentions.in(source.tree(), file).argo());
  }
}
