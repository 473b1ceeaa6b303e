package dev.grantline.kube.manifest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a command's paths stand for, each once, in a stable order. */
public final class ManifestFiles {
  public static final Path STANDARD_INPUT = Path.of("-");

  // "._x.yaml" is macOS metadata and ".#x.yaml" an Emacs lock.
  private static final Pattern MANIFEST = Pattern.compile("(?is)(?!\\.[_#]).*\\.(ya?ml|json)");

  private final List<Path> files = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();

  private ManifestFiles() {}

  static List<Path> under(List<Path> paths) {
    var search = new ManifestFiles();
    paths.forEach(search::visit);
    return search.files;
  }

  /** Whether a search of a directory takes a file with this name. */
  public static boolean isManifest(String name) {
    return MANIFEST.matcher(name).matches();
  }

  public static ManifestProblem unreadable(String name, IOException e) {
    if (e instanceof NoSuchFileException) {
      return new ManifestProblem(name, 0, "no such file or directory; check the path");
    }
    if (e instanceof AccessDeniedException) {
      return new ManifestProblem(name, 0, "permission denied; make it readable, or leave it out");
    }
    return new ManifestProblem(name, 0, "cannot be read (" + e.getMessage() + "); check the path");
  }

  private void visit(Path path) {
    try {
      if (!path.equals(STANDARD_INPUT) && Files.isDirectory(path)) {
        visitDirectory(path);
      } else if (seen.add(Files.isRegularFile(path) ? path.toRealPath() : path)) {
        // A pipe, such as a shell's <(...), has no real path.
        files.add(path);
      }
    } catch (IOException e) {
      throw unreadable(path.toString(), e);
    } catch (UncheckedIOException e) {
      throw unreadable(path.toString(), new IOException(e.getMessage(), e));
    }
  }

  private void visitDirectory(Path directory) throws IOException {
    if (seen.add(directory.toRealPath())) {
      try (Stream<Path> entries = Files.list(directory)) {
        entries.filter(ManifestFiles::isSearched).sorted().forEachOrdered(this::visit);
      }
    }
  }

  private static boolean isSearched(Path entry) {
    String name = String.valueOf(entry.getFileName());
    return Files.isDirectory(entry) ? !name.startsWith(".") : isManifest(name);
  }
}
