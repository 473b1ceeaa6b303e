package dev.grantline.gate.source;

import dev.grantline.gate.render.Chart;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Turns the {@code helm} block of an Application's source into values and flags for helm.
 *
 * @param namespace that of the destination
 */
record ArgoHelmOptions(
    ArgoApplication application,
    JsonNode helm,
    @Nullable String namespace,
    ArgoBuildEnvironment environment) {
  /** A file or a pattern. */
  private record Location(Tree tree, String path) {}

  Chart.Install install(Tree tree, String chart) {
    if (!helm.path("fileParameters").isEmpty()) {
      throw application.notRenderable("has fileParameters, which are not read; use a values file");
    }
    List<Chart.Values> values = new ArrayList<>();
    for (Location file : valuesFiles(tree, chart)) {
      values.add(Chart.Values.in(file.tree, file.path));
      if (file.tree.equals(application.checkout().tree()) && !file.tree.equals(tree)) {
        // The chart is pinned, and its values are not.
        application.alsoRead().add(file.path);
      }
    }
    values.add(
        Chart.Values.written(
            helm.hasNonNull("valuesObject")
                ? helm.path("valuesObject").toString()
                : helm.path("values").asString("")));
    return new Chart.Install(
        helm.path("releaseName").stringValue(application.manifest().name()),
        helm.path("namespace").stringValueOpt().orElse(namespace),
        values,
        flags());
  }

  /** The files of this repository that a chart from elsewhere is given through {@code $ref}. */
  List<String> filesOfOtherSources() {
    Tree tree = application.checkout().tree();
    return helm.path("valueFiles")
        .valueStream()
        .map(entry -> entry.asString(""))
        .filter(entry -> ref(entry).isPresent())
        .map(entry -> environment.fill(entry.substring(entry.indexOf('/') + 1)))
        .flatMap(path -> TreePaths.follow("", path).filter(tree::exists).stream())
        .toList();
  }

  /** A file that is named keeps that place, even if a pattern matches it too. */
  private Set<Location> valuesFiles(Tree tree, String chart) {
    boolean optional = helm.path("ignoreMissingValueFiles").asBoolean(false);
    List<Location> entries =
        helm.path("valueFiles")
            .valueStream()
            .map(entry -> locate(tree, chart, entry.asString("")))
            .toList();
    Set<Location> files = new LinkedHashSet<>();
    for (Location entry : entries) {
      if (PathGlobs.isPattern(entry.path)) {
        List<Location> matches = matches(entry);
        if (matches.isEmpty() && !optional) {
          throw application.problem(
              "has no values file that matches %s; add one".formatted(entry.path));
        }
        matches.stream().filter(match -> !entries.contains(match)).forEach(files::add);
      } else if (!optional || entry.tree.exists(entry.path)) {
        files.add(entry);
      }
    }
    return files;
  }

  /** The files of a directory come before those of its subdirectories. */
  private List<Location> matches(Location pattern) {
    String above = TreePaths.parent(pattern.path.replaceFirst("(?s)[*?\\[{].*", ""));
    return pattern.tree.filesUnder(above).stream()
        .filter(PathGlobs.bySegment(pattern.path, Place.of(application.manifest())))
        .sorted(Comparator.comparing(TreePaths::parent))
        .map(file -> new Location(pattern.tree, file))
        .toList();
  }

  private Location locate(Tree own, String chart, String written) {
    if (written.contains("://")) {
      throw application.notRenderable("takes values from a URL, which is not fetched; commit them");
    }
    JsonNode ref = ref(written).orElse(null);
    if (ref != null) {
      String file =
          application.inTree("", environment.fill(written.substring(written.indexOf('/') + 1)));
      boolean mayBeMissing =
          helm.path("ignoreMissingValueFiles").asBoolean(false) || PathGlobs.isPattern(file);
      return new Location(application.treeOf(ref, mayBeMissing ? "" : file), file);
    }
    if (written.matches("\\$(?!ARGOCD_)[\\w-]+/.*")) {
      throw application.problem("has no source with the ref of %s; add one".formatted(written));
    }
    String entry = environment.fill(written);
    return new Location(
        own,
        entry.startsWith("/")
            ? application.inTree("", entry.substring(1))
            : application.inTree(chart, entry));
  }

  private Optional<JsonNode> ref(String entry) {
    int slash = entry.indexOf('/');
    return entry.startsWith("$") && slash > 1
        ? application.sourceNamed(entry.substring(1, slash))
        : Optional.empty();
  }

  private List<String> flags() {
    List<String> flags = new ArrayList<>(Chart.capabilityFlags(helm));
    flags.add("--include-crds=" + !helm.path("skipCrds").asBoolean(false));
    for (JsonNode parameter : helm.path("parameters")) {
      String value = environment.fill(parameter.path("value").asString(""));
      boolean isList = value.startsWith("{") && value.endsWith("}");
      String escaped = isList ? value : value.replaceAll("(?<!\\\\),", "\\\\,");
      String flag = parameter.path("forceString").asBoolean(false) ? "--set-string" : "--set";
      flags.add(flag + "=" + parameter.path("name").asString("") + "=" + escaped);
    }
    return flags;
  }
}
