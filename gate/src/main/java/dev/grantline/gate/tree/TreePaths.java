package dev.grantline.gate.tree;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.PercentEscaper;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Paths within a {@link Tree}: relative, separated by slashes, and empty for the root. */
public final class TreePaths {
  private static final PercentEscaper BYTES = new PercentEscaper("/.-_", false);

  private TreePaths() {}

  /** Follows a relative path from a directory, by its text alone. Empty if it leaves the tree. */
  public static Optional<String> follow(String directory, String relative) {
    Deque<String> parts = new ArrayDeque<>(parts(directory));
    for (String part : parts(relative)) {
      if (!part.equals("..")) {
        parts.add(part);
      } else if (parts.pollLast() == null) {
        return Optional.empty();
      }
    }
    return relative.startsWith("/") ? Optional.empty() : Optional.of(String.join("/", parts));
  }

  static List<String> parts(String path) {
    return Splitter.on('/')
        .omitEmptyStrings()
        .splitToStream(path)
        .filter(part -> !part.equals("."))
        .toList();
  }

  public static String child(String directory, String name) {
    return directory.isEmpty() ? name : directory + "/" + name;
  }

  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** A path is within itself. */
  public static boolean isWithin(String path, String directory) {
    return directory.isEmpty()
        || (path.startsWith(directory)
            && (path.length() == directory.length() || path.charAt(directory.length()) == '/'));
  }

  /** What is left of a path below a directory that it is within. */
  public static String below(String path, String directory) {
    return directory.isEmpty()
        ? path
        : path.substring(Math.min(path.length(), directory.length() + 1));
  }

  /** The path itself or the closest directory above it that is among some. */
  public static Optional<String> nearest(String path, Set<String> among) {
    String at = path;
    while (!among.contains(at) && !at.isEmpty()) {
      at = parent(at);
    }
    return Optional.of(at).filter(among::contains);
  }

  public static String shown(String path) {
    return path.isEmpty() ? "." : path;
  }

  /** In the POSIX locale of most containers, only a URI can name a file that is not ASCII. */
  public static Path onDisk(Path root, String path) {
    return CharMatcher.ascii().matchesAllOf(path)
        ? root.resolve(path)
        : Path.of(URI.create(root.toUri() + BYTES.escape(path)));
  }
}
