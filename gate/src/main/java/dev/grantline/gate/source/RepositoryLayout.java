package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Rendering;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.ManifestFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the charts, kustomizations and loose manifests in a tree, whatever deploys them. */
final class RepositoryLayout {
  private final Tree tree;
  private final List<String> manifests = new ArrayList<>();
  private final SortedSet<String> charts = new TreeSet<>();
  private final SortedMap<String, Kustomization> kustomizations = new TreeMap<>();
  private final Set<String> included = new HashSet<>();
  private final Set<String> listed = new HashSet<>();

  RepositoryLayout(Tree tree, Scope scope, Predicate<String> excluded) {
    this.tree = tree;
    Set<String> files = new TreeSet<>();
    scope.searched().forEach(path -> files.addAll(tree.filesUnder(path)));
    files.removeIf(excluded);
    for (String file : files) {
      if (TreePaths.name(file).equals(Chart.FILE)) {
        charts.add(TreePaths.parent(file));
      }
      if (mayHoldObjects(tree, file) || scope.paths().contains(file)) {
        manifests.add(file);
      }
    }
    Set<String> all = Set.copyOf(charts);
    charts.removeIf(
        chart -> !chart.isEmpty() && TreePaths.nearest(TreePaths.parent(chart), all).isPresent());
    for (String directory : charts) {
      Chart chart = chart(directory, null);
      included.addAll(chart.included());
      if (chart.isLibrary()) {
        included.add(directory);
      }
    }
    for (String file : files) {
      String directory = TreePaths.parent(file);
      if (Kustomization.isNamed(TreePaths.name(file)) && !isTemplate(file)) {
        Kustomization kustomization = new Kustomization(tree, directory, unedited -> {});
        kustomizations.put(directory, kustomization);
        included.addAll(kustomization.included());
        listed.addAll(kustomization.inputs());
        if (kustomization.isComponent()) {
          included.add(directory);
        }
      }
    }
  }

  static boolean mayHoldObjects(Tree tree, String file) {
    return ManifestFiles.isManifest(TreePaths.name(file)) || tree.isOpaque(file);
  }

  /** Every file that may hold objects, or a template of some. */
  List<String> manifests() {
    return manifests;
  }

  /** Whether a file means what it says, with no tool to patch it or fill it in. */
  boolean standsAlone(String file) {
    return !listed.contains(file) && !isTemplate(file);
  }

  /** Whether a tool decides if a file is deployed. */
  boolean belongsToATool(String file) {
    return TreePaths.nearest(file, Sets.union(charts, kustomizations.keySet())).isPresent();
  }

  /** The directories that others build on, or that are made for that alone. */
  Set<String> included() {
    return included;
  }

  /**
   * The charts and kustomizations that are not part of another.
   *
   * @param includedAtBase directories that were part of another at the base: leaving one out
   *     undeploys it
   */
  SortedMap<String, Function<@Nullable String, Rendering>> roots(Set<String> includedAtBase) {
    SortedMap<String, Function<@Nullable String, Rendering>> roots = new TreeMap<>();
    charts.forEach(directory -> roots.put(directory, namespace -> chart(directory, namespace)));
    kustomizations.forEach((directory, built) -> roots.put(directory, namespace -> built));
    roots.keySet().removeIf(Sets.union(included, includedAtBase)::contains);
    return roots;
  }

  private Chart chart(String directory, @Nullable String namespace) {
    return new Chart(
        tree, directory, new Chart.Install(releaseFor(directory), namespace, List.of(), List.of()));
  }

  /** A chart that nothing names is installed under its directory's name. */
  static String releaseFor(String directory) {
    String name =
        Ascii.truncate(
            Ascii.toLowerCase(TreePaths.name(directory)).replaceAll("[^a-z0-9]+", "-"), 53, "");
    return requireNonNullElse(Strings.emptyToNull(CharMatcher.is('-').trimFrom(name)), "release");
  }

  private boolean isTemplate(String file) {
    return TreePaths.nearest(file, charts)
        .filter(chart -> ("/" + TreePaths.below(file, chart)).contains("/templates/"))
        .isPresent();
  }
}
