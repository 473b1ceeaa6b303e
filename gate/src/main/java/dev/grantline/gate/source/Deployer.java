package dev.grantline.gate.source;

import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An object that tells Argo CD or Flux what to deploy. A subclass works out its sources, and notes
 * on the way all that the report needs to be honest about them.
 */
abstract class Deployer {
  /**
   * The version of the repository that is being read.
   *
   * @param existsAtBase a path that passes it but is gone now was emptied, and is not in another
   *     repository
   * @param namespace for objects whose source names none
   */
  record Checkout(
      Tree tree, Origins origins, Predicate<String> existsAtBase, @Nullable String namespace) {}

  private final Manifest manifest;
  private final Checkout checkout;
  private final Set<String> alsoRead = new TreeSet<>();
  private final Set<String> suspects = new TreeSet<>();
  private final Set<String> revisions = new TreeSet<>();
  private final List<NotCovered> caveats = new ArrayList<>();
  private final List<JsonNode> decidedBy = new ArrayList<>();
  private final List<Iterable<String>> referentOrigins = new ArrayList<>();

  Deployer(Manifest manifest, Checkout checkout) {
    this.manifest = manifest;
    this.checkout = checkout;
    decidedBy.add(spec());
  }

  /** Call it once, before anything else is asked. */
  abstract List<ManifestSource> sources();

  abstract KnownFields knownFields();

  /** What arrives in the cluster, given the readings of each source in turn. */
  List<List<Reading>> applied(List<List<Reading>> bySource) {
    return bySource;
  }

  /** The name of its sources in keys and messages. */
  String label() {
    return manifest.kind() + " " + manifest.name();
  }

  final Manifest manifest() {
    return manifest;
  }

  final JsonNode spec() {
    return manifest.object().path("spec");
  }

  final Checkout checkout() {
    return checkout;
  }

  /** The files that decided how its sources are rendered, but are no part of them. */
  final Set<String> alsoRead() {
    return alsoRead;
  }

  /** The files that a source may use if it could not be rendered. */
  final Set<String> suspects() {
    return suspects;
  }

  /** Its spec, and that of each object that it refers to. */
  final List<JsonNode> decidedBy() {
    return decidedBy;
  }

  /** For each object that it refers to, the files that decide that object's content. */
  final List<Iterable<String>> referentOrigins() {
    return referentOrigins;
  }

  /** The branches, tags and commits of this repository that it takes files from. */
  final Set<String> revisions() {
    return revisions;
  }

  /** Why its sources may yield other objects than the gate finds. */
  final List<NotCovered> caveats() {
    return caveats;
  }

  final void caveat(String predicate) {
    caveats.add(new NotCovered(Place.of(manifest), label() + " " + predicate));
  }

  /** The files of a repository at a revision. Throws unless they are at hand. */
  final Tree treeOf(String url, String revision, String path) {
    Optional<Tree> tree = checkout.origins.at(revision, checkout.tree);
    boolean hasPath = tree.orElse(checkout.tree).exists(path) || checkout.existsAtBase.test(path);
    if (!checkout.origins.isOwn(url, hasPath)) {
      throw notRenderable(
          "takes its files from %s; use --live, or if that is this repository, list it under repositories in %s"
              .formatted(Origins.canonical(url), Settings.FILE));
    }
    revisions.add(revision);
    String cause = "is pinned to " + revision + ", which this clone lacks; run git fetch --tags";
    return tree.orElseThrow(() -> notRenderable(cause));
  }

  /** Whether the change removes a path. Throws if the path never existed. */
  final boolean isEmptied(Tree tree, String path) {
    if (!tree.exists(path) && !checkout.existsAtBase.test(path) && !checkout.tree.exists(path)) {
      throw notRenderable("names the path %s, which does not exist; correct it".formatted(path));
    }
    return !tree.exists(path);
  }

  final String inTree(String directory, String path) {
    return TreePaths.follow(directory, path)
        .orElseThrow(
            () -> problem("names %s, which is outside the repository; correct it".formatted(path)));
  }

  final ManifestSource source(
      String cluster,
      String path,
      @Nullable String namespace,
      Tree tree,
      ManifestSource.Content content) {
    return new ManifestSource(
        new Reading.Key(label(), cluster, path), namespace, tree, manifest.file(), content);
  }

  final ManifestSource failed(String cluster, ManifestProblem problem) {
    return source(cluster, "", null, checkout.tree, new ManifestSource.Failed(problem));
  }

  final ManifestProblem problem(String reason) {
    return new ManifestProblem(manifest.file(), manifest.line(), label() + " " + reason);
  }

  final NotRenderable notRenderable(String reason) {
    return new NotRenderable(manifest.file(), manifest.line(), label() + " " + reason);
  }
}
