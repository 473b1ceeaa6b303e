package dev.grantline.gate.render;

import com.google.common.base.Ascii;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Traces each object that kustomize printed back to the file and line where it was written.
 *
 * @param directory the one that was built
 * @param file where an object is placed whose origin is unknown
 * @param origins from each file that kustomize saw to the file of the tree that it stands for
 */
record KustomizeOriginTracer(
    Tree tree, String directory, String file, Map<String, String> origins) {
  List<Manifest> placed(List<Manifest> rendered) {
    Map<String, SortedMap<String, Integer>> lines = new HashMap<>();
    List<Manifest> placed = new ArrayList<>();
    for (Manifest manifest : rendered) {
      JsonNode note = manifest.object().at("/metadata/annotations/config.kubernetes.io~1origin");
      String origin =
          note.asString("")
              .lines()
              .filter(line -> line.startsWith("path: "))
              .map(line -> line.substring("path: ".length()))
              .flatMap(path -> TreePaths.follow(directory, path).stream())
              .flatMap(path -> Stream.ofNullable(origins.get(path)))
              .findFirst()
              .orElse(file);
      int line = lineOf(manifest, lines.computeIfAbsent(origin, this::linesIn));
      placed.add(new Manifest(manifest.object(), origin, line));
    }
    return placed;
  }

  private SortedMap<String, Integer> linesIn(String origin) {
    SortedMap<String, Integer> lines = new TreeMap<>();
    try {
      Manifests.parse(origin, new ByteArrayInputStream(tree.read(origin)))
          .forEach(
              written -> lines.putIfAbsent(written.kind() + "/" + written.name(), written.line()));
    } catch (ManifestProblem acceptedByKustomize) {
      lines.clear();
    }
    return lines;
  }

  /**
   * A name may have gained a prefix and a suffix, so the longest part of it that was written wins.
   */
  private static int lineOf(Manifest rendered, SortedMap<String, Integer> lines) {
    String name = Ascii.truncate(rendered.name(), 253, "");
    for (int length = name.length(); length > 0 && !lines.isEmpty(); length--) {
      for (int start = 0; start + length <= name.length(); start++) {
        Integer line = lines.get(rendered.kind() + "/" + name.substring(start, start + length));
        if (line != null) {
          return line;
        }
      }
    }
    return 1;
  }
}
