package dev.grantline.gate.render;

import com.google.common.collect.Multimaps;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lays out the files that kustomize is run on. It always runs with its load restrictions and
 * without helm, so what a kustomization takes from elsewhere is first copied into its directory.
 */
final class KustomizeJob {
  private static final String COPIES = ".grantline-copies/";

  private final Tree tree;
  private final Renderer renderer;
  private final Renderer.Job job;

  /** From each file in the job to the file of the tree that it stands for. */
  private final Map<String, String> origins = new HashMap<>();

  KustomizeJob(Tree tree, Renderer renderer, String subject, Set<String> inputs) {
    this.tree = tree;
    this.renderer = renderer;
    this.job = new Renderer.Job(subject);
    inputs.forEach(input -> put(input, input, tree.read(input)));
  }

  Renderer.Job job() {
    return job;
  }

  Map<String, String> origins() {
    return origins;
  }

  /** Replaces a kustomization file by one that names the copies. */
  void rewrite(KustomizationTracer.Layer layer, boolean copiesOutsideFiles, boolean top) {
    String home = TreePaths.parent(layer.file());
    Map<String, String> renamed = new HashMap<>();
    if (copiesOutsideFiles) {
      layer
          .outside()
          .forEach((entry, file) -> renamed.put(entry, copy(home, file, tree.read(file))));
    }
    ObjectNode settings = (ObjectNode) withEntries(layer.settings(), renamed);
    ArrayNode resources =
        settings
            .arrayNode()
            .addAll(KustomizationTracer.valuesUnder(settings, List.of("resources")));
    for (Chart chart : layer.charts()) {
      Multimaps.index(chart.render(renderer, true), Manifest::file)
          .asMap()
          .forEach((template, objects) -> resources.add(copy(home, template, list(objects))));
    }
    settings
        .properties()
        .removeIf(
            field ->
                field.getKey().equalsIgnoreCase("resources")
                    || InflatedCharts.KEYS.stream().anyMatch(field.getKey()::equalsIgnoreCase));
    settings.set("resources", resources);
    if (top) {
      settings.putArray("buildMetadata").add("originAnnotations");
    }
    job.put("tree/" + layer.file(), JsonMapper.shared().writeValueAsBytes(settings));
  }

  /** Returns the entry that names the copy. A generator takes its key from a file's name. */
  private String copy(String home, String file, byte[] content) {
    String entry = COPIES + origins.size() + "/" + TreePaths.name(file);
    put(TreePaths.child(home, entry), file, content);
    return entry;
  }

  private void put(String path, String origin, byte[] content) {
    origins.put(path, origin);
    job.put("tree/" + path, content);
  }

  private static byte[] list(Collection<Manifest> objects) {
    ObjectNode list =
        JsonNodeFactory.instance.objectNode().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(objects.stream().map(Manifest::object).toList());
    return JsonMapper.shared().writeValueAsBytes(list);
  }

  /** An entry of a generator may have a key before it, as in {@code key=file}. */
  private static JsonNode withEntries(JsonNode settings, Map<String, String> renamed) {
    return JsonTrees.mapTexts(
        settings,
        text -> {
          int start = text.indexOf('=') + 1;
          String entry = text.substring(start);
          return text.substring(0, start) + renamed.getOrDefault(entry, entry);
        });
  }
}
