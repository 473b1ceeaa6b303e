package dev.grantline.gate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A read-only tree of files, from git or from disk. It follows links only while they stay inside.
 */
public abstract class Tree {
  private static final int MAX_LINKS_IN_A_PATH = 40;
  private static final int MAX_LINKED_DIRECTORIES = 10_000;

  private static final int CACHED_BYTES = 32 << 20;

  // A file is searched for Applications before it is parsed, and asking git twice is slow.
  private final Cache<String, byte[]> recent =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_BYTES)
          .<String, byte[]>weigher((path, content) -> content.length)
          .build();
  private final Map<String, String> resolved = new HashMap<>();

  enum Type {
    FILE,
    DIRECTORY,
    LINK,
    SUBMODULE
  }

  // These three are given paths that lead through no link.

  abstract @Nullable Type type(String path);

  abstract Collection<String> names(String directory);

  /** A file's bytes, or a link's target. */
  abstract byte[] content(String path) throws IOException;

  /** This tree as a tool sees it that leaves some files out. */
  public final Tree without(Predicate<String> files) {
    return new FilteredTree(this, files);
  }

  /** This tree with the files that {@link #without} has left out. */
  public Tree whole() {
    return this;
  }

  public final boolean isFile(String path) {
    return typeBehind(path) == Type.FILE;
  }

  public final boolean isDirectory(String path) {
    return typeBehind(path) == Type.DIRECTORY;
  }

  public final boolean exists(String path) {
    return typeBehind(path) != null;
  }

  /** Whether a path leads into a submodule or out of the tree, where nothing can be read. */
  public final boolean isOpaque(String path) {
    return typeBehind(path) == Type.SUBMODULE;
  }

  public final byte[] read(String path) {
    String real = resolve(path);
    if (type(real) != Type.FILE) {
      throw ManifestFiles.unreadable(path, new NoSuchFileException(path));
    }
    byte[] content = recent.getIfPresent(real);
    if (content == null) {
      content = load(real);
      recent.put(real, content);
    }
    return content;
  }

  /** Whether another tree has the same bytes at a path. False if either cannot be read. */
  public final boolean agreesWith(Tree other, String path) {
    try {
      return Arrays.equals(read(path), other.read(path));
    } catch (ManifestProblem unreadable) {
      return false;
    }
  }

  /** The start of the SHA-256 of a file, or "unreadable". */
  public final String digest(String path) {
    try {
      return "sha256:" + Hashing.sha256().hashBytes(read(path)).toString().substring(0, 16);
    } catch (ManifestProblem e) {
      return "unreadable";
    }
  }

  /** The documents of a YAML file, without the empty ones. */
  public final List<JsonNode> documents(String path) {
    return Manifests.documents(path, new ByteArrayInputStream(read(path)));
  }

  /** Everything at or below a path that is not a directory, in order of name. */
  public final List<String> filesUnder(String path) {
    List<String> files = new ArrayList<>();
    if (exists(path)) {
      collect(path, new HashSet<>(), new HashSet<>(), files);
    }
    return files;
  }

  private void collect(String path, Set<String> open, Set<String> linked, List<String> files) {
    if (!isDirectory(path)) {
      files.add(path);
      return;
    }
    String real = resolve(path);
    if (!real.equals(path) && linked.add(path) && linked.size() > MAX_LINKED_DIRECTORIES) {
      throw new ManifestProblem(
          path, 0, "links lead to over " + MAX_LINKED_DIRECTORIES + " directories; remove some");
    }
    if (open.add(real)) {
      names(real).forEach(name -> collect(TreePaths.child(path, name), open, linked, files));
      open.remove(real);
    }
  }

  /** The same path without links. It need not exist. */
  public final String resolve(String path) {
    return resolved.computeIfAbsent(path, this::follow);
  }

  private String follow(String path) {
    // A listing resolves a directory before its files.
    String directory = resolved.get(TreePaths.parent(path));
    Deque<String> ahead =
        new ArrayDeque<>(TreePaths.parts(directory == null ? path : TreePaths.name(path)));
    String real = requireNonNullElse(directory, "");
    int links = 0;
    while (!ahead.isEmpty()) {
      String part = ahead.pop();
      String next = TreePaths.child(real, part);
      if (part.equals("..")) {
        if (real.isEmpty()) {
          throw leadsOut(path);
        }
        real = TreePaths.parent(real);
      } else if (type(next) == Type.SUBMODULE) {
        throw new ManifestProblem(
            path, 0, "is in a submodule, which is not read; run the gate in its own repository");
      } else if (type(next) == Type.LINK) {
        String target = new String(load(next), UTF_8);
        if (target.startsWith("/") || ++links > MAX_LINKS_IN_A_PATH) {
          throw leadsOut(path);
        }
        Lists.reverse(TreePaths.parts(target)).forEach(ahead::push);
      } else {
        real = next;
      }
    }
    return real;
  }

  private @Nullable Type typeBehind(String path) {
    try {
      return type(resolve(path));
    } catch (ManifestProblem opaque) {
      return Type.SUBMODULE;
    }
  }

  private byte[] load(String path) {
    try {
      return content(path);
    } catch (IOException e) {
      throw ManifestFiles.unreadable(path, e);
    }
  }

  private static ManifestProblem leadsOut(String path) {
    return new ManifestProblem(
        path,
        0,
        "is a link that leads out of the repository, or in a circle; commit the file itself");
  }
}
