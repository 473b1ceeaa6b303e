package dev.grantline.gate.source;

import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.render.Rendering;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds files that seem to hold objects to check or their values, but that no checked source uses.
 */
final class UnusedFileFinder {
  private final Tree tree;
  private final Scope scope;
  private final Set<ApiFamily> families;
  private final RepositoryLayout layout;
  private final Set<String> deployed = new HashSet<>();
  private final Set<String> valuesInUse = new HashSet<>();
  private final Map<String, Chart> valuesOnOffer = new HashMap<>();

  UnusedFileFinder(Tree tree, Scope scope, RepositoryLayout layout, Set<ApiFamily> families) {
    this.families = families;
    this.tree = tree;
    this.scope = scope;
    this.layout = layout;
  }

  void add(ManifestSource source) {
    deployed.addAll(source.inputs());
    if (source.content() instanceof ManifestSource.Rendered rendered) {
      for (Chart chart : chartsOf(rendered.rendering())) {
        valuesInUse.addAll(chart.valuesInUse());
        chart.valuesOnOffer().forEach(file -> valuesOnOffer.putIfAbsent(file, chart));
      }
    }
  }

  private static List<Chart> chartsOf(Rendering rendering) {
    return rendering instanceof Kustomization built ? built.charts() : List.of((Chart) rendering);
  }

  boolean isDeployed(String file) {
    return deployed.contains(file);
  }

  /** Files in scope that seem to bear on objects to check, and that nothing uses. */
  List<NotCovered> unusedFiles() {
    List<NotCovered> found = new ArrayList<>();
    for (String file : layout.manifests().stream().filter(scope::shows).toList()) {
      if (isLeftOut(file) || isUnusedValuesFile(file)) {
        String cause =
            isLeftOut(file)
                ? "no Application, kustomization or chart deploys this file from this revision; list it in one, or exclude it"
                : "no Application or source renders its chart with these values; add a source for them, or exclude them";
        found.add(new NotCovered(new Place(file, 0), cause + " in " + Settings.FILE));
      }
    }
    return found;
  }

  /** The first file that seems to hold objects to check, and that the paths leave out. */
  Optional<String> beyondScope() {
    return layout.manifests().stream()
        .filter(file -> !scope.contains(file) && isLeftOut(file))
        .findFirst();
  }

  private boolean isLeftOut(String file) {
    return !isDeployed(file) && Mentions.in(tree, file).any(families);
  }

  private boolean isUnusedValuesFile(String file) {
    Chart chart = valuesOnOffer.get(file);
    return chart != null
        && !valuesInUse.contains(file)
        && chart.inputs().stream().anyMatch(input -> Mentions.in(tree, input).any(families));
  }
}
