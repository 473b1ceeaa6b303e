package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The sources of one Argo CD Application, rendered with the options that Argo CD would use. */
final class ArgoApplication {
  private final Manifest manifest;
  private final String name;
  private final Tree version;
  private final Origins origins;
  private final Predicate<String> existsAtBase;
  private final List<JsonNode> sources;

  /**
   * A path that {@code existsAtBase} but is gone now was emptied, and is not in another repository.
   */
  ArgoApplication(
      Manifest manifest, Tree version, Origins origins, Predicate<String> existsAtBase) {
    JsonNode spec = manifest.object().path("spec");
    this.manifest = manifest;
    this.name = manifest.name();
    this.version = version;
    this.origins = origins;
    this.existsAtBase = existsAtBase;
    this.sources =
        spec.path("sources").isEmpty()
            ? List.of(spec.path("source"))
            : spec.path("sources").valueStream().toList();
  }

  /** The name of its sources in keys and messages. */
  String label() {
    return "Application " + name;
  }

  /** The branches, tags and commits that it takes files from. */
  List<String> revisions() {
    return sources.stream()
        .filter(source -> !source.hasNonNull("chart"))
        .map(source -> source.path("targetRevision").asString(""))
        .toList();
  }

  /** Notes each new branch. All are read as the checked files, so a switch would show no change. */
  List<NotCovered> branchesOtherThan(Set<String> before) {
    String caveat =
        ", which was taken to hold the files of this change; if it does not, run the gate on that branch";
    return revisions().stream()
        .filter(revision -> !before.contains(revision))
        .filter(revision -> origins.at(revision, version).filter(version::equals).isPresent())
        .map(branch -> label() + " now follows " + (branch.isEmpty() ? "HEAD" : branch) + caveat)
        .map(cause -> new NotCovered(Place.of(manifest), cause))
        .toList();
  }

  /** Its sources, whose cluster is a name or a server, as the Application writes it. */
  List<ManifestSource> sources(@Nullable String defaultNamespace) {
    JsonNode destination = manifest.object().at("/spec/destination");
    String named = destination.path("name").stringValue("");
    String cluster =
        named.isEmpty() ? Destination.server(destination.path("server").stringValue("")) : named;
    String given = destination.path("namespace").asString("");
    String namespace = given.isEmpty() ? defaultNamespace : given;
    List<ManifestSource> found = new ArrayList<>();
    for (JsonNode source : sources) {
      if (source.has("ref") && !source.has("path") && !source.has("chart")) {
        continue;
      }
      Function<String, Reading.Key> key = path -> new Reading.Key(label(), cluster, path);
      try {
        if (source.hasNonNull("chart")) {
          throw notRenderable(
              "takes a chart from a Helm repository, which is not fetched; if it holds SolAr objects, use --live");
        }
        String written = inTree("", source.path("path").asString(""));
        Tree tree = treeOf(source, written);
        String path = tree.resolve(written);
        ManifestSource.Content content =
            content(tree, path, namespace, overridden(source, tree, path));
        found.add(new ManifestSource(key.apply(path), namespace, tree, manifest.file(), content));
      } catch (ManifestProblem e) {
        found.add(
            new ManifestSource(
                key.apply(""), namespace, version, manifest.file(), new ManifestSource.Failed(e)));
      }
    }
    return found;
  }

  private Tree treeOf(JsonNode source, String path) {
    String url = source.path("repoURL").asString("");
    String revision = source.path("targetRevision").asString("");
    Optional<Tree> tree = origins.at(revision, version);
    if (!origins.isOwn(url, tree.orElse(version).exists(path) || existsAtBase.test(path))) {
      throw notRenderable(
          "takes its files from %s; use --live, or if that is this repository, list it under repositories in %s"
              .formatted(Origins.canonical(url), Settings.FILE));
    }
    String cause = "is pinned to " + revision + ", which this clone lacks; run git fetch --tags";
    return tree.orElseThrow(() -> notRenderable(cause));
  }

  /** Argo CD lets files beside the manifests override a source's options. */
  private JsonNode overridden(JsonNode source, Tree tree, String path) {
    JsonNode merged = source;
    for (String override : List.of(".argocd-source.yaml", ".argocd-source-" + name + ".yaml")) {
      String file = TreePaths.child(path, override);
      if (tree.isFile(file)) {
        for (JsonNode patch : tree.documents(file)) {
          merged = patch.isObject() ? merge(merged, patch) : merged;
        }
      }
    }
    return merged;
  }

  /** A JSON merge patch. Neither argument is changed. */
  static JsonNode merge(JsonNode target, JsonNode patch) {
    if (!(target instanceof ObjectNode mapping && patch.isObject())) {
      return patch;
    }
    ObjectNode merged = mapping.objectNode().setAll(mapping);
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      merged.set(field.getKey(), merge(target.path(field.getKey()), field.getValue()));
    }
    return merged;
  }

  private ManifestSource.Content content(
      Tree tree, String path, @Nullable String namespace, JsonNode source) {
    if (source.hasNonNull("plugin")) {
      throw notRenderable("uses a plugin, and plugins are never run; commit what it renders");
    }
    if (!tree.exists(path)) {
      if (!existsAtBase.test(path) && !version.exists(path)) {
        throw notRenderable("names the path %s, which does not exist; correct it".formatted(path));
      }
      return new ManifestSource.Plain(List.of());
    }
    boolean detected = source.path("directory").isEmpty();
    if (detected && source.path("helm").isEmpty() && Kustomization.isIn(tree, path)) {
      JsonNode options = source.path("kustomize");
      return new ManifestSource.Rendered(
          new Kustomization(
              tree, path, settings -> ArgoRenderOptions.editKustomization(settings, options)));
    }
    if (detected && Chart.isIn(tree, path)) {
      return new ManifestSource.Rendered(
          new Chart(tree, path, install(tree, path, namespace, source.path("helm"))));
    }
    if (!source.path("helm").isEmpty() || !source.path("kustomize").isEmpty()) {
      throw problem(
          "has options for helm or kustomize, but %s has no file of theirs; restore it"
              .formatted(TreePaths.shown(path)));
    }
    return new ManifestSource.Plain(files(tree, path, source.path("directory")));
  }

  private List<String> files(Tree tree, String path, JsonNode options) {
    Place at = Place.of(manifest);
    String include = options.path("include").asString("");
    Predicate<String> included = PathGlobs.matching(include.isEmpty() ? "*" : include, at);
    Predicate<String> excluded = PathGlobs.matching(options.path("exclude").asString(""), at);
    Predicate<String> wanted = included.and(excluded.negate());
    boolean recurse = options.path("recurse").asBoolean(false);
    return tree.filesUnder(path).stream()
        .filter(file -> recurse || TreePaths.parent(file).equals(path) || file.equals(path))
        .filter(file -> RepositoryLayout.mayHoldObjects(tree, file) || file.endsWith(".jsonnet"))
        .filter(file -> file.equals(path) || wanted.test(TreePaths.below(file, path)))
        .toList();
  }

  private Chart.Install install(Tree tree, String path, @Nullable String namespace, JsonNode helm) {
    if (!helm.path("fileParameters").isEmpty()) {
      throw notRenderable("has fileParameters, which are not read; use a values file");
    }
    List<Chart.Values> values = new ArrayList<>();
    boolean optional = helm.path("ignoreMissingValueFiles").asBoolean(false);
    for (JsonNode entry : helm.path("valueFiles")) {
      valuesFile(tree, path, entry.asString(""), optional).ifPresent(values::add);
    }
    String inline =
        helm.hasNonNull("valuesObject")
            ? helm.path("valuesObject").toString()
            : helm.path("values").asString("");
    values.add(new Chart.Values(null, () -> inline.getBytes(UTF_8)));
    return new Chart.Install(
        helm.path("releaseName").stringValue(name),
        helm.path("namespace").stringValueOpt().orElse(namespace),
        values,
        ArgoRenderOptions.helmFlags(helm, name, namespace));
  }

  private Optional<Chart.Values> valuesFile(Tree own, String path, String entry, boolean optional) {
    if (entry.contains("://")) {
      throw notRenderable("takes values from a URL, which is not fetched; commit them");
    }
    Tree tree = own;
    String file;
    int slash = entry.indexOf('/');
    if (entry.startsWith("$") && slash > 0) {
      JsonNode ref =
          sources.stream()
              .filter(source -> source.path("ref").asString("").equals(entry.substring(1, slash)))
              .findAny()
              .orElseThrow(
                  () -> problem("has no source with the ref of %s; add one".formatted(entry)));
      file = inTree("", entry.substring(slash + 1));
      tree = treeOf(ref, optional ? "" : file);
    } else {
      file = slash == 0 ? inTree("", entry.substring(1)) : inTree(path, entry);
    }
    return optional && !tree.exists(file)
        ? Optional.empty()
        : Optional.of(Chart.Values.in(tree, file));
  }

  private String inTree(String directory, String path) {
    return TreePaths.follow(directory, path)
        .orElseThrow(
            () -> problem("names %s, which is outside the repository; correct it".formatted(path)));
  }

  private ManifestProblem problem(String reason) {
    return new ManifestProblem(manifest.file(), manifest.line(), label() + " " + reason);
  }

  private NotRenderable notRenderable(String reason) {
    return new NotRenderable(manifest.file(), manifest.line(), label() + " " + reason);
  }
}
