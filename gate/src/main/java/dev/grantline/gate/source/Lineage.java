package dev.grantline.gate.source;

import dev.grantline.kube.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which source deploys each Application or ApplicationSet. One without a parent is taken to be
 * applied by hand, unless it has just lost its parent: that is how people switch one off.
 */
final class Lineage {
  private final List<Manifest> lying = new ArrayList<>();
  private final Set<String> files = new HashSet<>();
  private final Map<String, Source> parentByFile = new HashMap<>();
  private final Map<String, Source> parentByName = new HashMap<>();

  /** The parent is null for one that was found by searching the files. */
  void add(Manifest application, @Nullable Source parent) {
    files.add(application.file());
    if (parent == null) {
      lying.add(application);
    } else {
      parentByFile.putIfAbsent(application.file(), parent);
      parentByName.putIfAbsent(nameOf(application), parent);
    }
  }

  /** The files of those that had a parent that {@code counts}, and now have none. */
  List<String> orphanedSince(Lineage base, Predicate<Source> counts) {
    return lying.stream()
        .filter(application -> !parentByFile.containsKey(application.file()))
        .filter(
            application -> {
              Source parent = base.parentOf(application);
              return parent != null && counts.test(parent);
            })
        .map(Manifest::file)
        .toList();
  }

  /** Names repeat from hub to hub, so a name is asked only for a file that has moved. */
  private @Nullable Source parentOf(Manifest application) {
    return files.contains(application.file())
        ? parentByFile.get(application.file())
        : parentByName.get(nameOf(application));
  }

  private static String nameOf(Manifest application) {
    return application.kind() + " " + application.name();
  }
}
