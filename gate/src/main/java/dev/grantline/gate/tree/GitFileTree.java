package dev.grantline.gate.tree;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that git lists, for a commit or for the working tree. */
final class GitFileTree extends Tree {
  interface Content {
    byte[] get() throws IOException;
  }

  private record Entry(Type type, Content content) {}

  private final Map<String, Entry> entries = new HashMap<>();
  private final SetMultimap<String, String> directories =
      MultimapBuilder.hashKeys().treeSetValues().build();

  void add(String path, Type type, Content content) {
    // Git stores any name, but an empty name, "." or ".." would resolve to another file.
    if (Stream.of("//", "/./", "/../").anyMatch(("/" + path + "/")::contains)) {
      return;
    }
    entries.put(path, new Entry(type, content));
    String at = path;
    while (!at.isEmpty() && directories.put(TreePaths.parent(at), TreePaths.name(at))) {
      at = TreePaths.parent(at);
    }
  }

  @Override
  @Nullable Type type(String path) {
    Entry entry = entries.get(path);
    if (entry != null) {
      return entry.type;
    }
    return path.isEmpty() || directories.containsKey(path) ? Type.DIRECTORY : null;
  }

  @Override
  Collection<String> names(String directory) {
    return directories.get(directory);
  }

  @Override
  byte[] content(String path) throws IOException {
    return requireNonNull(entries.get(path)).content.get();
  }
}
