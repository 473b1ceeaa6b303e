package dev.grantline.gate.source;

import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The directory that a Flux Kustomization builds, with its edits and its substitutions. */
final class FluxKustomization extends FluxDeployer {
  private static final Set<String> DATA_KINDS = Set.of("ConfigMap", "Secret");

  private FluxVariables variables = new FluxVariables(Map.of(), true);

  FluxKustomization(
      FoundObject found,
      Checkout checkout,
      FluxReferents referents,
      Function<String, Optional<String>> declaredCluster) {
    super(found, checkout, referents, declaredCluster);
  }

  static Optional<String> pathOf(Manifest kustomization) {
    return TreePaths.follow(
        "", kustomization.object().at("/spec/path").asString("").replaceFirst("^/", ""));
  }

  @Override
  KnownFields knownFields() {
    return KnownFields.FLUX_KUSTOMIZATION;
  }

  @Override
  ManifestSource source() {
    String written =
        pathOf(manifest())
            .orElseThrow(() -> problem("names a path outside the repository; correct it"));
    Tree tree = treeOf(spec().path("sourceRef"), written);
    String path = tree.resolve(written);
    variables = variables();
    ManifestSource.Content content =
        isEmptied(tree, path)
            ? new ManifestSource.Plain(List.of())
            : new ManifestSource.Rendered(kustomization(tree, path).allowing(true, false));
    return source(cluster(path), path, checkout().namespace(), tree, content);
  }

  private Kustomization kustomization(Tree tree, String path) {
    Consumer<ObjectNode> edit =
        settings ->
            KustomizationEdits.apply(
                KustomizationEdits.optionsOfFlux(spec()), settings, tree, path);
    if (Kustomization.isIn(tree, path)) {
      return new Kustomization(tree, path, edit);
    }
    ObjectNode settings = JsonNodeFactory.instance.objectNode();
    resourcesUnder(tree, path).forEach(settings.putArray("resources")::add);
    edit.accept(settings);
    return new Kustomization(tree, path, manifest().file(), settings, List.of());
  }

  /** Without a kustomization, Flux takes every YAML file and every directory that has one. */
  private static SortedSet<String> resourcesUnder(Tree tree, String path) {
    SortedSet<String> resources = new TreeSet<>();
    for (String file : tree.filesUnder(path)) {
      Stream.iterate(
              TreePaths.parent(file), above -> above.length() > path.length(), TreePaths::parent)
          .filter(above -> Kustomization.isIn(tree, above))
          .reduce((inner, outer) -> outer)
          .or(
              () ->
                  Optional.of(file).filter(name -> name.endsWith(".yaml") || name.endsWith(".yml")))
          .ifPresent(resource -> resources.add(TreePaths.below(resource, path)));
    }
    return resources;
  }

  /** Later holders override earlier ones, and what is written in place overrides all. */
  private FluxVariables variables() {
    Map<String, String> values = new HashMap<>();
    boolean complete = true;
    for (JsonNode reference : spec().at("/postBuild/substituteFrom")) {
      Optional<Map<String, String>> data = referent(reference).flatMap(FluxReferents::dataOf);
      data.ifPresent(values::putAll);
      complete &= data.isPresent();
    }
    values.putAll(Destination.texts(spec().at("/postBuild/substitute")));
    values.replaceAll((name, value) -> value.replace("\n", ""));
    return new FluxVariables(values, complete);
  }

  @Override
  List<List<Reading>> applied(List<List<Reading>> bySource) {
    return List.of(
        bySource.get(0).stream().map(reading -> reading.replacing(this::substituted)).toList());
  }

  /** An object to check is left out if a variable in it is unknown, since it would look invalid. */
  private Stream<Manifest> substituted(Manifest written) {
    Set<String> unknown = new TreeSet<>();
    Manifest filled = variables.fill(written, unknown::add);
    boolean encrypted = written.object().has("sops");
    if (DATA_KINDS.contains(written.kind()) || (unknown.isEmpty() && !encrypted)) {
      return Stream.of(filled);
    }
    String why =
        encrypted ? "is encrypted" : "uses variables whose values are not in this repository";
    caveats()
        .add(
            new NotCovered(
                Place.of(written),
                "%s %s %s, and was not checked as Flux applies it; use --live"
                    .formatted(written.kind(), written.name(), why)));
    return Mentions.isOfArgoOrFlux(written) ? Stream.of(filled) : Stream.empty();
  }
}
