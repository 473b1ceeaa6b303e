package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the files of a repository say of Flux before anything is rendered. */
final class FluxLayout {
  private final Tree tree;
  private final Settings settings;
  private final Set<String> clusterNames = new HashSet<>();

  /** For the path of each Kustomization, the files in which it is written. */
  private final SetMultimap<String, String> builtBy = HashMultimap.create();

  FluxLayout(Tree tree, Settings settings) {
    this.tree = tree;
    this.settings = settings;
  }

  void add(FoundObject written) {
    String file = written.manifest().file();
    if (written.isFluxKustomization()) {
      FluxKustomization.pathOf(written.manifest()).ifPresent(path -> builtBy.put(path, file));
    }
    directoryOfCluster(file).ifPresent(clusterNames::add);
  }

  /** Whether a Kustomization that is written elsewhere than in {@code own} builds a path. */
  boolean isBuiltFromElsewhere(String path, Collection<String> own) {
    return builtBy.entries().stream()
        .anyMatch(
            entry -> TreePaths.isWithin(path, entry.getKey()) && !own.contains(entry.getValue()));
  }

  /**
   * The cluster in which the objects of a path live, or empty text. Flux has no names for clusters,
   * so each is named after its directory. If there is only one, the settings may name it.
   */
  String clusterOf(String path) {
    return declaredCluster(path)
        .or(
            () ->
                directoryOfCluster(path)
                    .map(
                        name ->
                            clusterNames.size() == 1
                                ? requireNonNullElse(settings.cluster(), name)
                                : name))
        .orElse("");
  }

  /** The one cluster that the closest entries of the settings give a path. */
  Optional<String> declaredCluster(String path) {
    ListMultimap<String, Settings.Entry> entries =
        Multimaps.index(settings.sources(), Settings.Entry::path);
    return TreePaths.nearest(path, entries.keySet())
        .map(entries::get)
        .filter(closest -> closest.size() == 1)
        .map(closest -> closest.get(0).cluster());
  }

  /**
   * The name of the directory that {@code flux bootstrap} was given, or of one in {@code clusters}.
   */
  private Optional<String> directoryOfCluster(String path) {
    List<String> above =
        Stream.iterate(path, at -> !at.isEmpty(), TreePaths::parent)
            .filter(tree::isDirectory)
            .toList();
    return Stream.concat(
            above.stream().filter(at -> tree.exists(at + "/flux-system/gotk-sync.yaml")),
            above.stream().filter(at -> TreePaths.name(TreePaths.parent(at)).equals("clusters")))
        .findFirst()
        .map(TreePaths::name);
  }
}
