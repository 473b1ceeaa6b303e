package dev.grantline.gate.source;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.ChangedFile;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says of each changed file whether it was rendered, is beside the point, or is not covered. */
final class ChangeAccount {
  private final FileUses base;
  private final FileUses proposed;
  private final Survey.Terms terms;

  ChangeAccount(FileUses base, FileUses proposed, Survey.Terms terms) {
    this.base = base;
    this.proposed = proposed;
    this.terms = terms;
  }

  List<ChangedFile> of(Set<String> changed) {
    Map<String, FileUses.Use> uses = new HashMap<>();
    collect(proposed, base, changed, uses);
    collect(base, proposed, changed, uses);
    return changed.stream().map(file -> account(file, uses.get(file))).toList();
  }

  private void collect(
      FileUses side, FileUses other, Set<String> changed, Map<String, FileUses.Use> uses) {
    Set<Object> unchanged =
        other.all().stream().flatMap(use -> Stream.ofNullable(use.about())).collect(toSet());
    for (FileUses.Use use : side.all()) {
      if (use.about() != null && unchanged.contains(use.about())) {
        continue;
      }
      for (String input : use.files()) {
        // A link that has changed may lead to the input, and a link may lead to a changed file.
        Stream.of(input, use.tree().isOpaque(input) ? input : use.tree().resolve(input))
            .flatMap(path -> TreePaths.nearest(path, changed).stream())
            .forEach(
                file ->
                    uses.merge(
                        file,
                        use,
                        BinaryOperator.minBy(Comparator.comparing(FileUses.Use::outcome))));
      }
    }
  }

  private ChangedFile account(String file, FileUses.@Nullable Use use) {
    if (use == null) {
      return unused(file);
    }
    return switch (use.outcome()) {
      case NOT_COVERED -> ChangedFile.notCovered(file, use.cause());
      case RENDERED -> ChangedFile.rendered(file, use.cause());
      case PINNED ->
          ChangedFile.unrelated(
              file, "is deployed from a tag or a commit, and not from this change");
      case PASSED_OVER ->
          Streams.stream(use.files()).anyMatch(input -> matters(Mentions.in(use.tree(), input)))
              ? outsideThePaths(file)
              : ChangedFile.unrelated(
                  file,
                  "feeds %s, which is outside the paths and names no checked API"
                      .formatted(use.cause()));
    };
  }

  private ChangedFile unused(String file) {
    if (file.equals(Settings.FILE)) {
      return ChangedFile.unrelated(file, "holds the gate's own settings");
    }
    if (terms.settings().excluded().test(file)) {
      return ChangedFile.unrelated(file, "is excluded in " + Settings.FILE);
    }
    List<ChangedFile> sides =
        Stream.of(proposed.version(), base.version())
            .filter(tree -> tree.exists(file))
            .map(tree -> unused(tree, file))
            .toList();
    return sides.stream()
        .filter(ChangedFile::isNotCovered)
        .findFirst()
        .or(() -> sides.stream().findFirst())
        .orElse(ChangedFile.notCovered(file, "cannot be read on either side"));
  }

  private ChangedFile unused(Tree tree, String file) {
    ChangedFile judged = UnreadFiles.judge(tree, file, terms.renderer().families());
    if (terms.scope().contains(file) || !judged.isNotCovered()) {
      return judged;
    }
    return matters(Mentions.in(tree, file))
        ? outsideThePaths(file)
        : ChangedFile.unrelated(file, "is outside the paths, and names no checked API");
  }

  private boolean matters(Mentions file) {
    return file.any(terms.renderer().families()) || file.argoOrFlux();
  }

  private static ChangedFile outsideThePaths(String file) {
    return ChangedFile.notCovered(
        file, "is outside the paths, and may bear on access; name it too");
  }
}
