package dev.grantline.gate.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A directory that kustomize builds. Its files are traced first, so that kustomize is never handed
 * a path that leaves the tree, nor a URL unless it may fetch. Plugins stay off.
 */
public final class Kustomization implements Rendering {
  private static final List<String> NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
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
  private final String directory;
  private final String file;
  private final Set<String> inputs = new TreeSet<>();
  private final Set<String> included = new TreeSet<>();
  private final List<ManifestProblem> obstacles = new ArrayList<>();
  private final List<ManifestProblem> remotes = new ArrayList<>();
  private final ObjectNode settings;

  /**
   * The directory must {@link #isIn} the tree.
   *
   * @param edit changes its settings, as Argo CD does before it builds
   */
  public Kustomization(Tree tree, String directory, Consumer<ObjectNode> edit) {
    this.tree = tree;
    this.directory = directory;
    this.file = fileIn(tree, directory).orElseThrow();
    this.settings = settingsIn(file).deepCopy();
    edit.accept(settings);
    trace(file, directory, settings);
  }

  public static boolean isIn(Tree tree, String directory) {
    return fileIn(tree, directory).isPresent();
  }

  public static boolean isNamed(String name) {
    return NAMES.contains(name);
  }

  /** A Component is built only as part of another kustomization. */
  public boolean isComponent() {
    return settings.path("kind").asString("").equals("Component");
  }

  /** The other directories that this one builds on. */
  public Set<String> included() {
    return Sets.difference(included, Set.of(directory));
  }

  @Override
  public Set<String> inputs() {
    return inputs;
  }

  @Override
  public List<Manifest> render(Renderer renderer) {
    if (!obstacles.isEmpty()) {
      throw obstacles.get(0);
    }
    if (!remotes.isEmpty() && !renderer.fetches()) {
      throw remotes.get(0);
    }
    String path = "./" + TreePaths.child("tree", directory);
    Optional<String> kustomize = renderer.program("kustomize");
    String program = kustomize.or(() -> renderer.program("kubectl")).orElse(null);
    if (program == null) {
      throw new NotRenderable(file, 0, "neither kustomize nor kubectl is on PATH; install one");
    }
    List<String> command = List.of(program, kustomize.isPresent() ? "build" : "kustomize", path);
    Renderer.Job job = new Renderer.Job(file);
    inputs.forEach(input -> job.put("tree/" + input, tree.read(input)));
    ObjectNode traced = settings.deepCopy();
    traced.putArray("buildMetadata").add("originAnnotations");
    job.put("tree/" + file, JsonMapper.shared().writeValueAsBytes(traced));
    return renderer.run(
        job,
        List.of(command),
        output ->
            new KustomizeOriginTracer(tree, file, inputs).placed(Renderer.objectsIn(output, file)));
  }

  private ObjectNode settingsIn(String path) {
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
    if (!valuesUnder(node, List.of("helmCharts", "helmChartInflationGenerator")).isEmpty()) {
      unsupported(
          at, "inflates Helm charts, which takes a plugin; make the chart a source of its own");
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
      String base = fileIn(tree, path).orElse(null);
      if (base == null) {
        broken(at, "names the directory " + path + ", which has no kustomization; add one");
      } else {
        trace(base, path, settingsIn(base));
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
  private static List<JsonNode> valuesUnder(JsonNode node, List<String> keys) {
    return node.propertyStream()
        .filter(field -> keys.stream().anyMatch(field.getKey()::equalsIgnoreCase))
        .map(Map.Entry::getValue)
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(value -> !value.isNull())
        .toList();
  }

  private static Optional<String> fileIn(Tree tree, String directory) {
    return NAMES.stream()
        .map(name -> TreePaths.child(directory, name))
        .filter(tree::exists)
        .findFirst();
  }
}
