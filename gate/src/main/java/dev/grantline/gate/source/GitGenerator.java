package dev.grantline.gate.source;

import com.google.common.base.Splitter;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The parameters that an ApplicationSet's git generator takes from directories or files. */
record GitGenerator(ArgoApplicationSet set, JsonNode options) {
  List<Map<String, String>> elements() {
    Tree tree =
        set.treeOf(options.path("repoURL").asString(""), options.path("revision").asString(""), "");
    List<String> files = tree.filesUnder("");
    if (!options.path("directories").isEmpty()) {
      return directoriesOf(files).stream()
          .filter(chosenBy(options.path("directories"), PathGlobs::bySegment))
          .map(this::pathParameters)
          .toList();
    }
    if (options.path("files").isEmpty()) {
      throw set.problem("has a git generator without directories or files; add them");
    }
    // Argo CD hands these patterns to git, whose star also matches slashes.
    return files.stream()
        .filter(
            chosenBy(
                options.path("files"),
                (glob, at) -> PathGlobs.matching(glob, at).or(file -> file.startsWith(glob + "/"))))
        .flatMap(file -> elementsIn(tree, file))
        .toList();
  }

  /** Argo CD does not look into hidden directories. */
  private static Set<String> directoriesOf(List<String> files) {
    Set<String> directories = new TreeSet<>();
    for (String file : files) {
      Stream.iterate(TreePaths.parent(file), path -> !path.isEmpty(), TreePaths::parent)
          .filter(path -> !("/" + path).contains("/."))
          .forEach(directories::add);
    }
    return directories;
  }

  /** An exclusion wins, wherever it stands. */
  private Predicate<String> chosenBy(
      JsonNode entries, BiFunction<String, Place, Predicate<String>> pattern) {
    Predicate<String> included = path -> false;
    Predicate<String> excluded = path -> false;
    for (JsonNode entry : entries) {
      Predicate<String> matches =
          pattern.apply(entry.path("path").asString(""), Place.of(set.manifest()));
      if (entry.path("exclude").asBoolean(false)) {
        excluded = excluded.or(matches);
      } else {
        included = included.or(matches);
      }
    }
    return included.and(excluded.negate());
  }

  private Stream<Map<String, String>> elementsIn(Tree tree, String file) {
    set.alsoRead().add(file);
    JsonNode content = tree.documents(file).stream().findFirst().orElse(MissingNode.getInstance());
    return (content.isArray() ? content.valueStream() : Stream.of(content))
        .map(
            item -> {
              Map<String, String> parameters = ParameterTemplate.flatten("", item);
              parameters.putAll(pathParameters(TreePaths.shown(TreePaths.parent(file))));
              putName(parameters, "filename", TreePaths.name(file));
              return parameters;
            });
  }

  private Map<String, String> pathParameters(String directory) {
    Map<String, String> parameters = new HashMap<>();
    parameters.put(set.isGo() ? key() + ".path" : key(), directory);
    putName(parameters, "basename", TreePaths.name(directory));
    List<String> segments = Splitter.on('/').splitToList(directory);
    for (int i = 0; i < segments.size(); i++) {
      parameters.put(key() + (set.isGo() ? ".segments." + i : "[" + i + "]"), segments.get(i));
    }
    return parameters;
  }

  private void putName(Map<String, String> parameters, String field, String name) {
    parameters.put(key() + "." + field, name);
    parameters.put(key() + "." + field + "Normalized", ParameterTemplate.normalised(name));
  }

  private String key() {
    return ParameterTemplate.child(options.path("pathParamPrefix").asString(""), "path");
  }
}
