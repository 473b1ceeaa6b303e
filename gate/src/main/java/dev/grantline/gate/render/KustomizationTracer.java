package dev.grantline.gate.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds every file that a kustomization and its bases name, so that kustomize is never handed a
 * path that leaves the tree, a plugin, or a URL unless it may fetch.
 */
final class KustomizationTracer {
  /**
   * One kustomization file.
   *
   * @param outside the entries that name a file outside its directory, each with that file
   * @param charts those that it inflates
   */
  record Layer(String file, ObjectNode settings, Map<String, String> outside, List<Chart> charts) {}

  private static final Pattern REMOTE =
      Pattern.compile("(?is).*://.*|[^/]+@[^/]+:.*|(git::|github\\.com[/:]).*");
  private static final Pattern FETCHABLE = Pattern.compile("(?is)(?!.*file:).*");

  // Every key under which a kustomization, or the settings of a built-in transformer, names a file.
  private static final List<String> BASES = List.of("resources", "bases", "components");
  private static final List<String> PLUGINS = List.of("generators", "transformers", "validators");
  private static final List<String> FILES =
      List.of(
          "crds",
          "configurations",
          "patchesStrategicMerge",
          "path",
          "paths",
          "files",
          "env",
          "envs",
          "targetFilePath");
  private static final List<String> NESTED =
      List.of(
          "patches",
          "patchesJson6902",
          "replacements",
          "configMapGenerator",
          "secretGenerator",
          "openapi");

  private final Tree tree;
  private final Map<String, Layer> layers = new TreeMap<>();
  private final Set<String> inputs = new TreeSet<>();
  private final Set<String> included = new TreeSet<>();
  private final List<ManifestProblem> obstacles = new ArrayList<>();
  private final List<ManifestProblem> remotes = new ArrayList<>();

  KustomizationTracer(Tree tree) {
    this.tree = tree;
  }

  Collection<Layer> layers() {
    return layers.values();
  }

  /** Without the files of charts. */
  Set<String> inputs() {
    return inputs;
  }

  /** The directories of bases and components. */
  Set<String> included() {
    return included;
  }

  /** Throws the first reason why kustomize must not be run. */
  void requireSafe(boolean fetches) {
    if (!obstacles.isEmpty()) {
      throw obstacles.get(0);
    }
    if (!remotes.isEmpty() && !fetches) {
      throw remotes.get(0);
    }
  }

  /**
   * Traces the settings of one file, and all that they lead to.
   *
   * @param at the file in which the user wrote them
   */
  void traceLayer(String file, String at, ObjectNode settings, List<Chart> charts) {
    String home = TreePaths.parent(file);
    Layer layer = new Layer(file, settings, new TreeMap<>(), new ArrayList<>(charts));
    layers.put(home, layer);
    trace(at, home, settings);
    try {
      layer.charts().addAll(InflatedCharts.of(tree, at, home, settings));
    } catch (ManifestProblem e) {
      obstacles.add(e);
    }
  }

  ObjectNode settingsIn(String path) {
    inputs.add(path);
    List<JsonNode> documents = documents(path, () -> tree.read(path));
    if (!documents.isEmpty() && documents.get(0) instanceof ObjectNode first) {
      return first;
    }
    broken(path, "is not a kustomization; list its resources");
    return JsonNodeFactory.instance.objectNode();
  }

  private List<JsonNode> documents(String path, Supplier<byte[]> content) {
    try {
      return Manifests.documents(path, new ByteArrayInputStream(content.get()));
    } catch (ManifestProblem e) {
      obstacles.add(e);
      return List.of();
    }
  }

  private void trace(String at, String home, JsonNode node) {
    for (JsonNode entry : valuesUnder(node, BASES)) {
      find(at, home, entry.stringValue("")).ifPresent(path -> include(at, path));
    }
    for (JsonNode entry : valuesUnder(node, FILES)) {
      String text = entry.stringValue("");
      // An entry may be a patch written out, and that of a generator "key=file".
      if (!text.strip().contains("\n") && !text.startsWith("{")) {
        String path = REMOTE.matcher(text).matches() ? text : text.substring(text.indexOf('=') + 1);
        find(at, home, path).ifPresent(inputs::add);
      } else if (text.regionMatches(true, 0, "http", 0, 4)) {
        find(at, home, text);
      }
    }
    for (JsonNode entry : valuesUnder(node, NESTED)) {
      if (entry.isObject()) {
        trace(at, home, entry);
      } else if (entry.isString()) {
        find(at, home, entry.stringValue()).ifPresent(inputs::add);
      }
    }
    valuesUnder(node, PLUGINS).forEach(entry -> tracePlugin(at, home, entry.stringValue("")));
    if (!valuesUnder(node, List.of("helmChartInflationGenerator")).isEmpty()) {
      unsupported(at, "uses helmChartInflationGenerator; write it as helmCharts");
    }
  }

  private void tracePlugin(String at, String home, String entry) {
    List<JsonNode> plugins;
    if (entry.contains("\n") && !entry.regionMatches(true, 0, "http", 0, 4)) {
      plugins = documents(at, () -> entry.getBytes(UTF_8));
    } else {
      String path = find(at, home, entry).orElse(null);
      if (path == null) {
        return;
      }
      if (tree.isDirectory(path)) {
        unsupported(at, "builds its plugins' settings from a directory; list their files instead");
        return;
      }
      inputs.add(path);
      plugins = documents(path, () -> tree.read(path));
    }
    for (JsonNode plugin : plugins) {
      if (plugin.path("apiVersion").asString("").equals("builtin")
          && !plugin.has("items")
          && valuesUnder(plugin, PLUGINS).isEmpty()) {
        trace(at, home, plugin);
      } else {
        unsupported(at, "uses a plugin, and plugins are never run; commit what it renders");
      }
    }
  }

  private void include(String at, String path) {
    if (!tree.isDirectory(path)) {
      inputs.add(path);
    } else if (included.add(path)) {
      String base = Kustomization.fileIn(tree, path).orElse(null);
      if (base == null) {
        broken(at, "names the directory " + path + ", which has no kustomization; add one");
      } else {
        traceLayer(base, base, settingsIn(base), List.of());
      }
    }
  }

  private Optional<String> find(String at, String home, String entry) {
    if (entry.isEmpty()) {
      return Optional.empty();
    }
    if (REMOTE.matcher(entry).matches() && FETCHABLE.matcher(entry).matches()) {
      remotes.add(
          new NotRenderable(
              at, 0, "names a remote resource; commit a copy, or allow it with --fetch"));
      return Optional.empty();
    }
    Optional<String> path =
        TreePaths.follow(home, entry)
            .filter(found -> !REMOTE.matcher(entry).matches() && tree.exists(found));
    if (path.isEmpty()) {
      broken(
          at, "names " + entry + ", which is not in the repository; add it, or remove the entry");
    } else if (!tree.isDirectory(path.get()) && !TreePaths.isWithin(path.get(), home)) {
      requireNonNull(layers.get(home)).outside().put(entry, path.get());
    }
    return path;
  }

  private void broken(String at, String reason) {
    obstacles.add(new ManifestProblem(at, 0, reason));
  }

  private void unsupported(String at, String reason) {
    obstacles.add(new NotRenderable(at, 0, reason));
  }

  /** Kustomize reads keys in any case. A list stands for its items. */
  static List<JsonNode> valuesUnder(JsonNode node, List<String> keys) {
    return node.propertyStream()
        .filter(field -> keys.stream().anyMatch(field.getKey()::equalsIgnoreCase))
        .map(Map.Entry::getValue)
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(value -> !value.isNull())
        .toList();
  }
}
