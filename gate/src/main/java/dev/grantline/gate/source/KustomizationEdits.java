package dev.grantline.gate.source;

import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Changes a kustomization's settings by the options of an Application, before it is built. */
final class KustomizationEdits {
  private KustomizationEdits() {}

  /** Flux's options have the same meaning under other names. */
  static JsonNode optionsOfFlux(JsonNode spec) {
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    spec.forEachEntry(options::set);
    options.set("namespace", spec.path("targetNamespace"));
    options.set("commonLabels", spec.at("/commonMetadata/labels"));
    options.set("commonAnnotations", spec.at("/commonMetadata/annotations"));
    return options.put("labelWithoutSelector", true);
  }

  static void apply(JsonNode options, ObjectNode settings, Tree tree, String directory) {
    for (String key : List.of("namespace", "namePrefix", "nameSuffix")) {
      String text = options.path(key).stringValue("");
      if (!text.isEmpty()) {
        settings.put(key, text);
      }
    }
    options.path("patches").forEach(patch -> append(settings, "patches", patch));
    for (JsonNode component : options.path("components")) {
      if (!options.path("ignoreMissingComponents").asBoolean(false)
          || TreePaths.follow(directory, component.asString("")).filter(tree::exists).isPresent()) {
        append(settings, "components", component);
      }
    }
    if (!options.path("commonLabels").isEmpty()) {
      boolean inSelectors = !options.path("labelWithoutSelector").asBoolean(false);
      ObjectNode labels = settings.objectNode().put("includeSelectors", inSelectors);
      append(settings, "labels", labels.set("pairs", options.path("commonLabels")));
    }
    String annotations = "commonAnnotations";
    if (!options.path(annotations).isEmpty()) {
      settings.set(
          annotations, JsonTrees.merge(settings.path(annotations), options.path(annotations)));
    }
  }

  private static void append(ObjectNode settings, String key, JsonNode item) {
    (settings.get(key) instanceof ArrayNode list ? list : settings.putArray(key)).add(item);
  }
}
