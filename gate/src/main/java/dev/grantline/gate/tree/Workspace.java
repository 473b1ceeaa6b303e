package dev.grantline.gate.tree;

import static java.util.Objects.requireNonNull;

import dev.grantline.kube.manifest.ManifestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The directory tree around the paths that a user typed, for commands that need no git.
 *
 * @param isProject whether the root is marked as one, so that all of it may be searched
 */
public record Workspace(Path root, Tree tree, List<String> paths, boolean isProject) {
  private static final Path HERE = real(Path.of(""));

  /**
   * Takes as the root the closest directory above all paths that holds one of the marker files.
   * Failing that, it takes the current directory, or else the paths' common ancestor.
   */
  public static Workspace around(List<Path> typed, Set<String> markers) {
    List<Path> paths = typed.stream().map(Workspace::existing).toList();
    Path common = paths.get(0);
    while (!Files.isDirectory(common) || !holdsAll(common, paths)) {
      common = requireNonNull(common.getParent());
    }
    Optional<Path> project =
        Stream.iterate(common, Objects::nonNull, Path::getParent)
            .filter(above -> markers.stream().anyMatch(name -> Files.exists(above.resolve(name))))
            .findFirst();
    Path root = project.orElse(holdsAll(HERE, paths) ? HERE : common);
    return new Workspace(
        root,
        new DiskFileTree(root),
        paths.stream().map(path -> root.relativize(path).toString()).toList(),
        project.isPresent());
  }

  /** A path in the tree, as it can be opened from the current directory. */
  public String shown(String path) {
    String whole = TreePaths.child(root.toString().substring(1), path.equals(".") ? "" : path);
    String here = HERE.toString().substring(1);
    return !here.isEmpty() && TreePaths.isWithin(whole, here)
        ? TreePaths.shown(TreePaths.below(whole, here))
        : "/" + whole;
  }

  private static boolean holdsAll(Path directory, List<Path> paths) {
    return paths.stream().allMatch(path -> path.startsWith(directory));
  }

  private static Path existing(Path typed) {
    try {
      return typed.toRealPath();
    } catch (IOException e) {
      throw ManifestFiles.unreadable(typed.toString(), e);
    }
  }

  /** Resolves the links in as much of a path as exists. */
  static Path real(Path typed) {
    Path path = typed.toAbsolutePath();
    Path parent = path.getParent();
    return Files.exists(path) || parent == null
        ? existing(path)
        : real(parent).resolve(requireNonNull(path.getFileName())).normalize();
  }
}
