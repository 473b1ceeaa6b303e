package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The sources of one Argo CD Application, rendered with the options that Argo CD would use. */
final class Application {
  private final Manifest manifest;
  private final String name;
  private final Tree side;
  private final Origins origins;
  private final Predicate<String> existed;
  private final List<JsonNode> sources;

  /** {@code existed} says whether the base has a path, which is then emptied and not foreign. */
  Application(Manifest manifest, Tree side, Origins origins, Predicate<String> existed) {
    JsonNode spec = manifest.object().path("spec");
    this.manifest = manifest;
    this.name = manifest.name();
    this.side = side;
    this.origins = origins;
    this.existed = existed;
    this.sources =
        spec.path("sources").isEmpty()
            ? List.of(spec.path("source"))
            : spec.path("sources").valueStream().toList();
  }

  /** What its sources are known by. */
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

  /** Every branch is read as the side at hand, so a move to another would pass for no change. */
  List<NotCovered> branchesOtherThan(Set<String> before) {
    return revisions().stream()
        .filter(revision -> !before.contains(revision))
        .filter(revision -> origins.at(revision, side).filter(side::equals).isPresent())
        .map(
            branch ->
                new NotCovered(
                    Place.of(manifest),
                    "%s now follows %s, which was taken to hold the files of this change; if it does not, run the gate on that branch"
                        .formatted(label(), branch.isEmpty() ? "HEAD" : branch)))
        .toList();
  }

  /** Their cluster is a name or a server, as written. */
  List<Source> sources(@Nullable String otherwise) {
    JsonNode destination = manifest.object().at("/spec/destination");
    String named = destination.path("name").stringValue("");
    String cluster =
        named.isEmpty() ? Destination.server(destination.path("server").stringValue("")) : named;
    String namespace =
        destination
            .path("namespace")
            .asStringOpt()
            .filter(text -> !text.isEmpty())
            .orElse(otherwise);
    List<Source> found = new ArrayList<>();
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
        found.add(
            new Source(
                key.apply(path),
                namespace,
                tree,
                manifest.file(),
                content(tree, path, namespace, overridden(source, tree, path))));
      } catch (ManifestProblem e) {
        found.add(
            new Source(key.apply(""), namespace, side, manifest.file(), new Source.Refused(e)));
      }
    }
    return found;
  }

  private Tree treeOf(JsonNode source, String path) {
    String url = source.path("repoURL").asString("");
    String revision = source.path("targetRevision").asString("");
    Optional<Tree> tree = origins.at(revision, side);
    if (!origins.isOwn(url, tree.orElse(side).exists(path) || existed.test(path))) {
      throw notRenderable(
          "takes its files from %s; use --live, or if that is this repository, list it under repositories in %s"
              .formatted(Origins.canonical(url), Settings.FILE));
    }
    return tree.orElseThrow(
        () ->
            notRenderable(
                "is pinned to %s, which this clone lacks; run git fetch --tags"
                    .formatted(revision)));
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
    patch
        .properties()
        .forEach(
            field ->
                merged.set(field.getKey(), merge(target.path(field.getKey()), field.getValue())));
    return merged;
  }

  private Source.Content content(
      Tree tree, String path, @Nullable String namespace, JsonNode source) {
    if (source.hasNonNull("plugin")) {
      throw notRenderable("uses a plugin, and plugins are never run; commit what it renders");
    }
    if (!tree.exists(path)) {
      if (!existed.test(path) && !side.exists(path)) {
        throw notRenderable("names the path %s, which does not exist; correct it".formatted(path));
      }
      return new Source.Plain(List.of());
    }
    boolean detected = source.path("directory").isEmpty();
    if (detected && source.path("helm").isEmpty() && Kustomization.isIn(tree, path)) {
      return new Source.Rendered(
          new Kustomization(
              tree,
              path,
              settings -> ArgoOptions.editKustomization(settings, source.path("kustomize"))));
    }
    if (detected && Chart.isIn(tree, path)) {
      return new Source.Rendered(
          new Chart(tree, path, install(tree, path, namespace, source.path("helm"))));
    }
    if (!source.path("helm").isEmpty() || !source.path("kustomize").isEmpty()) {
      throw problem(
          "has options for helm or kustomize, but %s has no file of theirs; restore it"
              .formatted(TreePaths.shown(path)));
    }
    return new Source.Plain(files(tree, path, source.path("directory")));
  }

  private List<String> files(Tree tree, String path, JsonNode options) {
    Place at = Place.of(manifest);
    Predicate<String> included =
        Globs.matching(
            requireNonNullElse(Strings.emptyToNull(options.path("include").asString("")), "*"), at);
    Predicate<String> excluded = Globs.matching(options.path("exclude").asString(""), at);
    boolean recurse = options.path("recurse").asBoolean(false);
    return tree.filesUnder(path).stream()
        .filter(file -> recurse || TreePaths.parent(file).equals(path) || file.equals(path))
        .filter(file -> Layout.mayHoldObjects(tree, file) || file.endsWith(".jsonnet"))
        .filter(
            file ->
                file.equals(path)
                    || included.and(excluded.negate()).test(TreePaths.below(file, path)))
        .toList();
  }

  private Chart.Install install(Tree tree, String path, @Nullable String namespace, JsonNode helm) {
    if (!helm.path("fileParameters").isEmpty()) {
      throw notRenderable("has fileParameters, which are not read; use a values file");
    }
    List<Chart.Values> values = new ArrayList<>();
    for (JsonNode entry : helm.path("valueFiles")) {
      valuesFile(
              tree, path, entry.asString(""), helm.path("ignoreMissingValueFiles").asBoolean(false))
          .ifPresent(values::add);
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
        ArgoOptions.helmFlags(helm, name, namespace));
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
