package dev.grantline.gate.tree;

import java.io.IOException;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Another tree without some of its files. */
final class FilteredTree extends Tree {
  private final Tree whole;
  private final Predicate<String> hidden;

  FilteredTree(Tree whole, Predicate<String> hidden) {
    this.whole = whole;
    this.hidden = hidden;
  }

  @Override
  public Tree whole() {
    return whole.whole();
  }

  @Override
  @Nullable Type type(String path) {
    Type type = whole.type(path);
    return type == Type.FILE && hidden.test(path) ? null : type;
  }

  @Override
  Collection<String> names(String directory) {
    return whole.names(directory).stream()
        .filter(name -> type(TreePaths.child(directory, name)) != null)
        .toList();
  }

  @Override
  byte[] content(String path) throws IOException {
    return whole.content(path);
  }
}
