package dev.grantline.gate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.Manifests;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A directory as it is on disk. */
final class DiskFileTree extends Tree {
  private static final Set<String> NEVER_LISTED = Set.of(".git", "node_modules");

  private final Path root;
  private final Map<String, Optional<Type>> types = new HashMap<>();

  DiskFileTree(Path root) {
    this.root = root;
  }

  @Override
  @Nullable Type type(String path) {
    return types.computeIfAbsent(path, this::inspect).orElse(null);
  }

  private Optional<Type> inspect(String path) {
    try {
      BasicFileAttributes is =
          Files.readAttributes(
              TreePaths.onDisk(root, path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return is.isOther()
          ? Optional.empty()
          : Optional.of(
              is.isSymbolicLink() ? Type.LINK : is.isDirectory() ? Type.DIRECTORY : Type.FILE);
    } catch (AccessDeniedException e) {
      // A file that may not be read must not look deleted. Reading it reports the cause.
      return Optional.of(Type.FILE);
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }

  @Override
  Collection<String> names(String directory) {
    try (Stream<Path> entries = Files.list(TreePaths.onDisk(root, directory))) {
      return entries
          .map(DiskFileTree::name)
          .filter(name -> !NEVER_LISTED.contains(name))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw ManifestFiles.unreadable(TreePaths.shown(directory), e);
    }
  }

  /** Decodes a name that is not ASCII, as the reverse of {@link TreePaths#onDisk}. */
  private static String name(Path entry) {
    String name = String.valueOf(entry.getFileName());
    return CharMatcher.ascii().matchesAllOf(name)
        ? name
        : TreePaths.name(CharMatcher.is('/').trimTrailingFrom(entry.toUri().getPath()));
  }

  @Override
  byte[] content(String path) throws IOException {
    Path file = TreePaths.onDisk(root, path);
    if (type(path) == Type.LINK) {
      return Files.readSymbolicLink(file).toString().getBytes(UTF_8);
    }
    if (Files.size(file) > Manifests.MAX_BYTES) {
      throw Manifests.tooLarge(path);
    }
    return Files.readAllBytes(file);
  }
}
