package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Decides which files Flux leaves out of a GitRepository. The patterns have the syntax of {@code
 * .gitignore}, and come from {@code .sourceignore} files and from the object's {@code ignore}.
 */
final class SourceIgnore implements Predicate<String> {
  private static final String FILE = ".sourceignore";

  /**
   * Those of Flux's own patterns that can hide a manifest. Any pattern of the user replaces them.
   */
  private static final String DEFAULTS =
      """
      .github/
      .circleci/
      .travis.yml
      .gitlab-ci.yml
      appveyor.yml
      .drone.yml
      cloudbuild.yaml
      codeship-services.yml
      codeship-steps.yml
      .goreleaser.yml
      .sops.yaml
      .flux.yaml
      """;

  private record Line(String directory, Predicate<String> matches, boolean hides) {}

  private final Tree tree;
  private final Consumer<String> consulted;
  private final List<Line> ofObject;
  private final Map<String, List<Line>> byDirectory = new HashMap<>();

  /** {@code consulted} is told of each file of patterns that is read. */
  SourceIgnore(Tree tree, String patterns, Place at, Consumer<String> consulted) {
    this.tree = tree;
    this.consulted = consulted;
    this.ofObject = parse("", patterns.isEmpty() && !tree.isFile(FILE) ? DEFAULTS : patterns, at);
    linesFor("");
  }

  /** The last pattern that matches decides. */
  @Override
  public boolean test(String file) {
    boolean hidden = false;
    for (Line line : Iterables.concat(linesFor(TreePaths.parent(file)), ofObject)) {
      if (line.hides != hidden && line.matches.test(TreePaths.below(file, line.directory))) {
        hidden = line.hides;
      }
    }
    return hidden;
  }

  private List<Line> linesFor(String directory) {
    List<Line> lines = byDirectory.get(directory);
    if (lines == null) {
      lines =
          new ArrayList<>(directory.isEmpty() ? List.of() : linesFor(TreePaths.parent(directory)));
      String file = TreePaths.child(directory, FILE);
      if (tree.isFile(file)) {
        consulted.accept(file);
        lines.addAll(parse(directory, new String(tree.read(file), UTF_8), new Place(file, 0)));
      }
      byDirectory.put(directory, lines);
    }
    return lines;
  }

  private static List<Line> parse(String directory, String patterns, Place at) {
    List<Line> lines = new ArrayList<>();
    for (String line : patterns.lines().map(String::strip).toList()) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        String pattern = line.replaceFirst("^!", "");
        boolean anchored = CharMatcher.is('/').trimTrailingFrom(pattern).contains("/");
        String glob = (anchored ? "" : "**/") + CharMatcher.is('/').trimFrom(pattern);
        Predicate<String> below = PathGlobs.bySegment(glob + "/**", at);
        lines.add(
            new Line(
                directory,
                pattern.endsWith("/") ? below : below.or(PathGlobs.bySegment(glob, at)),
                !line.startsWith("!")));
      }
    }
    return lines;
  }
}
