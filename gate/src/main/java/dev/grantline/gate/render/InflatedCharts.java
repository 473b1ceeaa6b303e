package dev.grantline.gate.render;

import com.google.common.base.Strings;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Reads the {@code helmCharts} of a kustomization. Kustomize would run helm with none of the gate's
 * limits, so the gate renders each chart itself, and hands kustomize the objects.
 */
final class InflatedCharts {
  static final List<String> KEYS = List.of("helmCharts", "helmGlobals");

  private final Tree tree;
  private final String at;
  private final String home;
  private final JsonNode settings;

  private InflatedCharts(Tree tree, String at, String home, JsonNode settings) {
    this.tree = tree;
    this.at = at;
    this.home = home;
    this.settings = settings;
  }

  /** Throws a {@link ManifestProblem} at the file {@code at}. */
  static List<Chart> of(Tree tree, String at, String home, JsonNode settings) {
    return KustomizationTracer.valuesUnder(settings, List.of("helmCharts")).stream()
        .map(new InflatedCharts(tree, at, home, settings)::chart)
        .toList();
  }

  private Chart chart(JsonNode entry) {
    String name = entry.path("name").asString("");
    String version = entry.path("version").asString("");
    boolean pulled = entry.hasNonNull("repo");
    String charts = settings.at("/helmGlobals/chartHome").asString("charts");
    String directory =
        inTree(
            charts + (pulled && !version.isEmpty() ? "/" + name + "-" + version : "") + "/" + name);
    if (!Chart.isIn(tree, directory)) {
      throw pulled
          ? new NotRenderable(
              at, 0, "inflates a chart of a Helm repository; commit it in " + directory)
          : new ManifestProblem(
              at, 0, "inflates %s, which is not in the repository; add it".formatted(directory));
    }
    String namespace = entry.path("namespace").asString(settings.path("namespace").asString(""));
    Chart.Install install =
        new Chart.Install(
            entry.path("releaseName").asString(entry.path("nameTemplate").asString("release-name")),
            Strings.emptyToNull(namespace),
            values(entry, directory),
            flags(entry));
    return new Chart(tree, directory, install);
  }

  /** Later values win. */
  private List<Chart.Values> values(JsonNode entry, String directory) {
    List<Chart.Values> values = new ArrayList<>();
    String merge = entry.path("valuesMerge").asString("override");
    boolean inline = !entry.path("valuesInline").isEmpty();
    String file =
        entry.hasNonNull("valuesFile")
            ? inTree(entry.path("valuesFile").asString(""))
            : TreePaths.child(directory, "values.yaml");
    if (!(inline && merge.equals("replace")) && (entry.has("valuesFile") || tree.exists(file))) {
      values.add(Chart.Values.in(tree, file));
    }
    if (inline) {
      values.add(
          merge.equals("merge") ? 0 : values.size(),
          Chart.Values.written(entry.path("valuesInline").toString()));
    }
    for (JsonNode more : entry.path("additionalValuesFiles")) {
      values.add(Chart.Values.in(tree, inTree(more.asString(""))));
    }
    return values;
  }

  private static List<String> flags(JsonNode entry) {
    List<String> flags = new ArrayList<>(Chart.capabilityFlags(entry));
    flags.add("--include-crds=" + entry.path("includeCRDs").asBoolean(false));
    flags.add("--no-hooks=" + entry.path("skipHooks").asBoolean(false));
    return flags;
  }

  private String inTree(String path) {
    if (path.contains("://")) {
      throw new NotRenderable(at, 0, "takes values from a URL, which is not fetched; commit them");
    }
    return TreePaths.follow(home, path)
        .orElseThrow(
            () ->
                new ManifestProblem(
                    at, 0, "names %s, which is not in the repository; correct it".formatted(path)));
  }
}
