package dev.grantline.gate.source;

import dev.grantline.kube.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Records which source deploys each Application, ApplicationSet or object of Flux. One without a
 * parent is taken to be applied by hand, unless the change removes its parent, which switches it
 * off.
 */
final class DeployerParents {
  private final List<Manifest> foundInFiles = new ArrayList<>();
  private final Set<String> files = new HashSet<>();
  private final Map<String, ManifestSource> parentByFile = new HashMap<>();
  private final Map<String, ManifestSource> parentByName = new HashMap<>();

  /** The parent is null for one that was found by searching the files. */
  void add(Manifest application, @Nullable ManifestSource parent) {
    files.add(application.file());
    if (parent == null) {
      foundInFiles.add(application);
    } else {
      parentByFile.putIfAbsent(application.file(), parent);
      parentByName.putIfAbsent(nameOf(application), parent);
    }
  }

  /** The files of Applications that had a parent that {@code counts}, and now have none. */
  List<String> orphanedSince(DeployerParents base, Predicate<ManifestSource> counts) {
    return foundInFiles.stream()
        .filter(application -> !parentByFile.containsKey(application.file()))
        .filter(application -> base.parentOf(application).filter(counts).isPresent())
        .map(Manifest::file)
        .toList();
  }

  /** Different Argo CDs reuse names, so the name is used only if the file has moved. */
  private Optional<ManifestSource> parentOf(Manifest application) {
    return Optional.ofNullable(
        files.contains(application.file())
            ? parentByFile.get(application.file())
            : parentByName.get(nameOf(application)));
  }

  private static String nameOf(Manifest application) {
    return application.kind() + " " + application.name();
  }
}
