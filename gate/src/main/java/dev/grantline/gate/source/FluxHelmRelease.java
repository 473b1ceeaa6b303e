package dev.grantline.gate.source;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Rendering;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The chart that a Flux HelmRelease installs, with its values and its post-renderers. */
final class FluxHelmRelease extends FluxDeployer {
  private final List<Chart.Values> values = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();

  FluxHelmRelease(
      FoundObject found,
      Checkout checkout,
      FluxReferents referents,
      Function<String, Optional<String>> declaredCluster) {
    super(found, checkout, referents, declaredCluster);
  }

  @Override
  KnownFields knownFields() {
    return KnownFields.HELM_RELEASE;
  }

  @Override
  ManifestSource source() {
    // Even a chart from elsewhere must note where its values come from.
    List<Runnable> referredValues =
        spec().path("valuesFrom").valueStream().map(this::valuesFrom).toList();
    JsonNode template = chartTemplate();
    String written = inTree("", template.path("chart").asString(""));
    Tree tree = treeOf(template.path("sourceRef"), written);
    String path = tree.resolve(written);
    String target = spec().path("targetNamespace").asString("");
    String namespace = Strings.emptyToNull(target.isEmpty() ? found().namespace() : target);
    if (isEmptied(tree, path)) {
      return source(cluster(path), path, namespace, tree, new ManifestSource.Plain(List.of()));
    }
    if (!Chart.isIn(tree, path)) {
      suspects().addAll(tree.filesUnder(path));
      throw notRenderable(
          "names %s, which is no directory with a Chart.yaml; unpack or restore it"
              .formatted(path));
    }
    Tree ofChart = withValuesFiles(tree, path, template);
    referredValues.forEach(Runnable::run);
    if (spec().hasNonNull("values")) {
      values.add(Chart.Values.written(spec().path("values").toString()));
    }
    String release =
        spec()
            .path("releaseName")
            .asString(target.isEmpty() ? manifest().name() : target + "-" + manifest().name());
    Chart chart =
        new Chart(
            ofChart,
            path,
            new Chart.Install(Ascii.truncate(release, 53, ""), namespace, values, flags));
    return source(
        cluster(path),
        path,
        namespace,
        tree,
        new ManifestSource.Rendered(postRendered(tree, chart)));
  }

  /**
   * In no known cluster, a release belongs to the overlay that holds it, and competes with others'.
   */
  @Override
  List<List<Reading>> applied(List<List<Reading>> bySource) {
    Reading first = Iterables.getFirst(bySource.get(0), null);
    if (first == null || !first.key().cluster().isEmpty() || found().overlay().isEmpty()) {
      return bySource;
    }
    Reading.Key key = new Reading.Key(label(), "", found().overlay());
    return List.of(
        List.of(
            new Reading(
                key, first.namespace(), first.manifests(), first.rendered(), first.failure())));
  }

  private JsonNode chartTemplate() {
    JsonNode reference = spec().path("chartRef");
    return reference.isMissingNode()
        ? spec().at("/chart/spec")
        : referent(reference)
            .map(chart -> chart.manifest().object().path("spec"))
            .orElse(MissingNode.getInstance());
  }

  /** Such files take the place of the chart's own values.yaml. Returns the tree without that. */
  private Tree withValuesFiles(Tree tree, String chart, JsonNode template) {
    for (JsonNode entry : template.path("valuesFiles")) {
      String file = inTree("", entry.asString(""));
      if (tree.exists(file) || !template.path("ignoreMissingValuesFiles").asBoolean(false)) {
        values.add(Chart.Values.in(tree, file));
      }
    }
    return values.isEmpty() ? tree : tree.without(TreePaths.child(chart, "values.yaml")::equals);
  }

  /** Looks the holder up now, and returns the step that adds its values. */
  private Runnable valuesFrom(JsonNode reference) {
    Optional<Map<String, String>> data = referent(reference).flatMap(FluxReferents::dataOf);
    String text =
        data.map(entries -> entries.get(reference.path("valuesKey").asString("values.yaml")))
            .orElse(null);
    return () -> {
      if (text == null) {
        caveat(
            "was rendered without the values of %s %s, which cannot be read here"
                .formatted(
                    reference.path("kind").asString(""), reference.path("name").asString("")));
      } else if (reference.hasNonNull("targetPath")) {
        flags.add("--set=" + reference.path("targetPath").asString("") + "=" + text);
      } else {
        values.add(Chart.Values.written(text));
      }
    };
  }

  private Rendering postRendered(Tree tree, Chart chart) {
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    options.set("commonMetadata", spec().path("commonMetadata"));
    ArrayNode patches = options.putArray("patches");
    spec()
        .path("postRenderers")
        .forEach(step -> step.at("/kustomize/patches").forEach(patches::add));
    if (!JsonTrees.isSet(options)) {
      return chart;
    }
    ObjectNode settings = options.objectNode();
    KustomizationEdits.apply(KustomizationEdits.optionsOfFlux(options), settings, tree, "");
    return new Kustomization(tree, "", manifest().file(), settings, List.of(chart));
  }
}
