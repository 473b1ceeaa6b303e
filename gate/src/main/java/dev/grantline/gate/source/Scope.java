package dev.grantline.gate.source;

import dev.grantline.gate.tree.TreePaths;
import java.util.List;
import java.util.Set;

/**
 * The paths that a run checks, and those in which it looks for sources.
 *
 * @param paths the sources that touch these are checked
 * @param searched where Applications and kustomizations are looked for
 * @param namedFilesCount whether a file among the paths is read even if no source deploys it
 */
public record Scope(Set<String> paths, List<String> searched, boolean namedFilesCount) {
  boolean contains(String path) {
    return TreePaths.nearest(path, paths).isPresent();
  }

  /** Whether a path is in scope, and not in a hidden directory below the path that was named. */
  public boolean shows(String path) {
    return TreePaths.nearest(path, paths)
        .map(named -> "/" + TreePaths.parent(TreePaths.below(path, named)))
        .filter(between -> !between.contains("/."))
        .isPresent();
  }
}
