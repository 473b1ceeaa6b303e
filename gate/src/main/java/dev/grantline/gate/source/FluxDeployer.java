package dev.grantline.gate.source;

import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a Flux Kustomization and a HelmRelease share: a cluster, and files from a GitRepository. */
abstract class FluxDeployer extends Deployer {
  /** The GitRepository that {@code flux bootstrap} makes, which is the one that it is run on. */
  private static final String BOOTSTRAPPED = "flux-system";

  private final FoundObject found;
  private final FluxReferents referents;
  private final Function<String, Optional<String>> declaredCluster;

  /** {@code declaredCluster} gives the cluster to which the settings assign a path. */
  FluxDeployer(
      FoundObject found,
      Checkout checkout,
      FluxReferents referents,
      Function<String, Optional<String>> declaredCluster) {
    super(found.manifest(), checkout);
    this.found = found;
    this.referents = referents;
    this.declaredCluster = declaredCluster;
  }

  /** Throws a {@link ManifestProblem}. */
  abstract ManifestSource source();

  @Override
  final List<ManifestSource> sources() {
    try {
      return List.of(source());
    } catch (ManifestProblem e) {
      return List.of(failed(cluster(""), e));
    }
  }

  @Override
  final String label() {
    return manifest().kind() + " " + TreePaths.child(found.namespace(), manifest().name());
  }

  final FoundObject found() {
    return found;
  }

  /** With a {@code kubeConfig} it deploys to a cluster that is known only by that name. */
  final String cluster(String path) {
    List<JsonNode> remote = spec().path("kubeConfig").findValues("name");
    return declaredCluster
        .apply(path)
        .orElse(remote.isEmpty() ? found.cluster() : remote.get(0).asString(""));
  }

  final Optional<FoundObject> referent(JsonNode reference) {
    Optional<FoundObject> referent = referents.find(found, reference);
    referent.ifPresent(
        object -> {
          alsoRead().add(object.manifest().file());
          decidedBy().add(FluxReferents.content(object));
          referentOrigins().add(object.origins());
        });
    return referent;
  }

  /** The files of the source that a {@code sourceRef} names, without those that Flux ignores. */
  final Tree treeOf(JsonNode sourceRef, String path) {
    String kind = sourceRef.path("kind").asString("");
    String name = sourceRef.path("name").asString("");
    if (!kind.equals("GitRepository")) {
      throw notRenderable(
          "takes its files from a source that is no GitRepository, and is not fetched; if it holds SolAr objects, use --live");
    }
    JsonNode repository =
        referent(sourceRef)
            .map(object -> object.manifest().object().path("spec"))
            .orElse(MissingNode.getInstance());
    Tree tree = checkout().tree();
    if (!repository.isMissingNode()) {
      KnownFields.GIT_REPOSITORY
          .othersIn(repository)
          .forEach(
              field ->
                  caveat(
                      "has a GitRepository with spec.%s, which the gate does not model"
                          .formatted(field)));
      tree = treeOf(repository.path("url").asString(""), revision(repository.path("ref")), path);
    } else if (!name.equals(BOOTSTRAPPED)) {
      caveat(
          "takes its files from a GitRepository that is in no file here, and was taken for this repository");
    }
    return tree.without(
        new SourceIgnore(
            tree, repository.path("ignore").asString(""), Place.of(manifest()), alsoRead()::add));
  }

  private String revision(JsonNode ref) {
    if (ref.hasNonNull("semver") && !ref.hasNonNull("commit") && !ref.hasNonNull("name")) {
      throw notRenderable(
          "follows a range of tags, which is not resolved; run the gate between two tags");
    }
    return Stream.of("commit", "name", "tag", "branch")
        .map(field -> ref.path(field).asString("").replaceFirst("^refs/heads/", ""))
        .filter(revision -> !revision.isEmpty())
        .findFirst()
        .orElse("");
  }
}
