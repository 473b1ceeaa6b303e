package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.gate.render.Chart;
import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Rendering;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the sources that neither Argo CD nor Flux names. An entry of the settings is a chart, a
 * kustomization, or a directory that lends its cluster and namespace to whatever lies in it.
 */
final class UnmanagedSources {
  private static final Settings.Entry ANYWHERE =
      new Settings.Entry("", "", null, null, null, List.of());

  private final Tree tree;
  private final Survey.Terms terms;
  private final List<ManifestSource> rendered = new ArrayList<>();
  private final List<ManifestSource> roots = new ArrayList<>();
  private final ListMultimap<String, Settings.Entry> directories = ArrayListMultimap.create();

  /** {@code includedAtBase} is as in {@link RepositoryLayout#roots}. */
  UnmanagedSources(
      Tree tree, Survey.Terms terms, RepositoryLayout layout, Set<String> includedAtBase) {
    this.tree = tree;
    this.terms = terms;
    for (Settings.Entry entry : terms.settings().sources()) {
      String path = entry.path();
      if (Kustomization.isIn(tree, path)) {
        rendered.add(source(entry, path, new Kustomization(tree, path, unedited -> {})));
      } else if (Chart.isIn(tree, path)) {
        List<Chart.Values> values =
            entry.values().stream().map(file -> Chart.Values.in(tree, file)).toList();
        String release = requireNonNullElse(entry.release(), RepositoryLayout.releaseFor(path));
        Chart.Install install = new Chart.Install(release, namespace(entry), values, List.of());
        rendered.add(source(entry, path, new Chart(tree, path, install)));
      } else {
        directories.put(path, entry);
      }
    }
    for (var root : layout.roots(includedAtBase).entrySet()) {
      for (Settings.Entry entry : entriesAround(root.getKey())) {
        roots.add(source(entry, root.getKey(), root.getValue().apply(namespace(entry))));
      }
    }
  }

  /** The charts and kustomizations that the settings name. */
  List<ManifestSource> rendered() {
    return rendered;
  }

  /** The charts and kustomizations that are deployed unless an Application says how. */
  List<ManifestSource> roots() {
    return roots;
  }

  List<ManifestSource> looseFile(String file) {
    return entriesAround(file).stream()
        .map(entry -> source(entry, file, new ManifestSource.Plain(List.of(file))))
        .toList();
  }

  private List<Settings.Entry> entriesAround(String path) {
    return TreePaths.nearest(path, directories.keySet())
        .map(directories::get)
        .orElse(List.of(ANYWHERE));
  }

  private ManifestSource source(Settings.Entry entry, String path, Rendering rendering) {
    return source(entry, path, new ManifestSource.Rendered(rendering));
  }

  private ManifestSource source(Settings.Entry entry, String path, ManifestSource.Content content) {
    Reading.Key key = new Reading.Key(entry.name(), Strings.nullToEmpty(entry.cluster()), path);
    return new ManifestSource(key, namespace(entry), tree, "", content);
  }

  private @Nullable String namespace(Settings.Entry entry) {
    return entry.namespace() != null ? entry.namespace() : terms.namespace();
  }
}
