package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The sources of one Argo CD Application, rendered with the options that Argo CD would use. */
final class ArgoApplication extends Deployer {
  private static final Pattern UNDERSTOOD_SYNC_OPTION =
      Pattern.compile(
          "(CreateNamespace|Validate|ServerSideApply|ApplyOutOfSyncOnly|PruneLast|Replace|Force"
              + "|PrunePropagationPolicy|SkipDryRunOnMissingResource|ClientSideApplyMigration)=.*");

  private final ArgoSettings argo;
  private final List<JsonNode> sources;
  private final @Nullable String namespace;

  ArgoApplication(Manifest manifest, Checkout checkout, ArgoSettings argo) {
    super(manifest, checkout);
    this.argo = argo;
    JsonNode single =
        spec().has("sourceHydrator")
            ? spec().at("/sourceHydrator/drySource")
            : spec().path("source");
    this.sources =
        spec().path("sources").isEmpty()
            ? List.of(single)
            : spec().path("sources").valueStream().toList();
    String given = spec().at("/destination/namespace").asString("");
    this.namespace = given.isEmpty() ? checkout.namespace() : given;
  }

  @Override
  KnownFields knownFields() {
    return KnownFields.APPLICATION;
  }

  /** Their cluster is a name or a server, as the Application writes it. */
  @Override
  List<ManifestSource> sources() {
    noteWhatHoldsObjectsBack();
    JsonNode destination = spec().path("destination");
    String named = destination.path("name").stringValue("");
    String cluster =
        named.isEmpty() ? Destination.server(destination.path("server").stringValue("")) : named;
    List<ManifestSource> found = new ArrayList<>();
    for (JsonNode source : sources) {
      try {
        if (source.hasNonNull("chart")) {
          throw notRenderable(
              "takes a chart from a Helm repository, which is not fetched; if it holds SolAr objects, use --live");
        } else if (source.has("path") || !source.has("ref")) {
          found.add(source(cluster, source));
        }
      } catch (ManifestProblem e) {
        found.add(failed(cluster, e));
        suspects().addAll(helm(source).filesOfOtherSources());
      }
    }
    return found;
  }

  /** Of several sources that give one object, the last wins. */
  @Override
  List<List<Reading>> applied(List<List<Reading>> bySource) {
    Set<List<String>> later = new HashSet<>();
    List<List<Reading>> applied = new ArrayList<>();
    for (List<Reading> readings : Lists.reverse(bySource)) {
      applied.add(
          0,
          readings.stream()
              .map(reading -> reading.keeping(object -> !later.contains(identity(object))))
              .toList());
      if (applied.size() < bySource.size()) {
        readings.forEach(each -> each.manifests().forEach(object -> later.add(identity(object))));
      }
    }
    return applied;
  }

  private List<String> identity(Manifest object) {
    String own = object.object().at("/metadata/namespace").asString("");
    return List.of(
        TreePaths.parent(object.apiVersion()),
        object.kind(),
        own.isEmpty() ? Strings.nullToEmpty(namespace) : own,
        object.name());
  }

  private void noteWhatHoldsObjectsBack() {
    for (JsonNode option : spec().at("/syncPolicy/syncOptions")) {
      if (!UNDERSTOOD_SYNC_OPTION.matcher(option.asString("")).matches()) {
        caveat(
            "has the sync option %s, which the gate does not model".formatted(option.asString("")));
      }
    }
    JsonNode annotations = manifest().object().at("/metadata/annotations");
    if (JsonTrees.isSet(annotations.path("argocd.argoproj.io/skip-reconcile"))) {
      caveat("is not reconciled, so its cluster may hold other objects than its files");
    }
  }

  private ManifestSource source(String cluster, JsonNode source) {
    String written = inTree("", source.path("path").asString(""));
    Tree tree = treeOf(source, written);
    String path = tree.resolve(written);
    try {
      JsonNode options = overridden(source, tree, path);
      KnownFields.APPLICATION_SOURCE
          .othersIn(options)
          .forEach(
              field -> caveat("sets source.%s, which the gate does not model".formatted(field)));
      return source(cluster, path, namespace, tree, content(tree, path, options));
    } catch (ManifestProblem e) {
      suspects().addAll(tree.filesUnder(path));
      throw e;
    }
  }

  Tree treeOf(JsonNode source, String path) {
    return treeOf(
        source.path("repoURL").asString(""), source.path("targetRevision").asString(""), path);
  }

  /** The source whose {@code ref} has a name. */
  Optional<JsonNode> sourceNamed(String ref) {
    return sources.stream().filter(source -> source.path("ref").asString("").equals(ref)).findAny();
  }

  /** Argo CD lets files beside the manifests override a source's options. */
  private JsonNode overridden(JsonNode source, Tree tree, String path) {
    JsonNode merged = source;
    for (String override :
        List.of(".argocd-source.yaml", ".argocd-source-" + manifest().name() + ".yaml")) {
      String file = TreePaths.child(path, override);
      if (tree.isFile(file)) {
        alsoRead().add(file);
        for (JsonNode patch : tree.documents(file)) {
          merged = patch.isObject() ? JsonTrees.merge(merged, patch) : merged;
        }
      }
    }
    return merged;
  }

  /** A block of options chooses the tool, unless it sets nothing. Otherwise the files do. */
  private ManifestSource.Content content(Tree tree, String path, JsonNode source) {
    if (source.hasNonNull("plugin")) {
      throw notRenderable("uses a plugin, and plugins are never run; commit what it renders");
    }
    if (isEmptied(tree, path)) {
      return new ManifestSource.Plain(List.of());
    }
    List<String> chosen =
        Stream.of("kustomize", "helm", "directory")
            .filter(tool -> JsonTrees.isSet(source.path(tool)))
            .toList();
    if (chosen.size() > 1) {
      throw problem(
          "has options for both %s; keep one block".formatted(String.join(" and ", chosen)));
    }
    Predicate<String> allows = tool -> chosen.isEmpty() || chosen.contains(tool);
    if (allows.test("kustomize") && Kustomization.isIn(tree, path)) {
      JsonNode options = kustomizeOptions(source);
      return new ManifestSource.Rendered(
          argo.applyTo(
              new Kustomization(
                  tree,
                  path,
                  settings -> KustomizationEdits.apply(options, settings, tree, path))));
    }
    if (allows.test("helm") && Chart.isIn(tree, path)) {
      return new ManifestSource.Rendered(new Chart(tree, path, helm(source).install(tree, path)));
    }
    if (!allows.test("directory")) {
      throw problem(
          "has options for helm or kustomize, but %s has no file of theirs; restore it"
              .formatted(TreePaths.shown(path)));
    }
    return new ManifestSource.Plain(files(tree, path, source.path("directory")));
  }

  private JsonNode kustomizeOptions(JsonNode source) {
    JsonNode options = source.path("kustomize");
    JsonNode labels = JsonTrees.mapTexts(options.path("commonLabels"), environment(source)::fill);
    return JsonTrees.merge(
        options, JsonNodeFactory.instance.objectNode().set("commonLabels", labels));
  }

  private ArgoHelmOptions helm(JsonNode source) {
    return new ArgoHelmOptions(this, source.path("helm"), namespace, environment(source));
  }

  private ArgoBuildEnvironment environment(JsonNode source) {
    return new ArgoBuildEnvironment(
        manifest(), source, requireNonNullElse(namespace, Chart.NO_NAMESPACE));
  }

  private List<String> files(Tree tree, String path, JsonNode options) {
    Place at = Place.of(manifest());
    String include = options.path("include").asString("");
    Predicate<String> included = PathGlobs.matching(include.isEmpty() ? "*" : include, at);
    Predicate<String> excluded = PathGlobs.matching(options.path("exclude").asString(""), at);
    Predicate<String> wanted = included.and(excluded.negate());
    boolean recurse = options.path("recurse").asBoolean(false);
    return tree.filesUnder(path).stream()
        .filter(file -> recurse || TreePaths.parent(file).equals(path) || file.equals(path))
        .filter(file -> tree.isOpaque(file) || file.matches("(?s).*\\.(yaml|yml|json|jsonnet)"))
        .filter(file -> file.equals(path) || wanted.test(TreePaths.below(file, path)))
        .toList();
  }
}
