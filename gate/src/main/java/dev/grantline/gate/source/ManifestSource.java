package dev.grantline.gate.source;

import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.render.Renderer;
import dev.grantline.gate.render.Rendering;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plain files, a kustomization or a chart, as deployed to one cluster.
 *
 * @param namespace for objects that name none
 * @param declaredIn the file of its Application; empty if it has none
 */
record ManifestSource(
    Reading.Key key, @Nullable String namespace, Tree tree, String declaredIn, Content content) {
  /** What it consists of. */
  sealed interface Content {}

  /** Files that are each read, and can fail, on their own. */
  record Plain(List<String> files) implements Content {}

  record Rendered(Rendering rendering) implements Content {}

  record Failed(ManifestProblem problem) implements Content {}

  /** An ApplicationSet, whose Applications are sources of their own. */
  record Expanded() implements Content {}

  boolean hasFiles() {
    return content instanceof Plain || content instanceof Rendered;
  }

  /** An Application keeps its name when it moves. Anything else is known by its path. */
  String name() {
    return declaredIn.isEmpty() ? key.path() : key.source();
  }

  String describe() {
    return key.source().isEmpty() ? TreePaths.shown(key.path()) : key.source();
  }

  Collection<String> inputs() {
    if (content instanceof Plain plain) {
      return plain.files;
    }
    return content instanceof Rendered rendered ? rendered.rendering.inputs() : List.of();
  }

  List<Reading> read(Renderer renderer) {
    if (content instanceof Plain plain) {
      List<Reading> readings = new ArrayList<>();
      Consumer<String> read = file -> readings.add(readFile(file, renderer));
      if (plain.files.size() > 1) {
        renderer.parsingAhead(tree, plain.files, read);
      } else {
        plain.files.forEach(read);
      }
      return readings;
    }
    if (content instanceof Failed failed) {
      return List.of(Reading.failed(key, failed.problem, true));
    }
    if (content instanceof Expanded) {
      return List.of(new Reading(key, namespace, List.of(), false, null));
    }
    try {
      return List.of(
          new Reading(key, namespace, ((Rendered) content).rendering.render(renderer), true, null));
    } catch (ManifestProblem e) {
      boolean matters =
          !key.source().isEmpty()
              || inputs().stream()
                  .anyMatch(file -> Mentions.in(tree, file).any(renderer.families()));
      return List.of(Reading.failed(key, e, matters));
    }
  }

  private Reading readFile(String file, Renderer renderer) {
    Reading.Key ofFile = new Reading.Key(key.source(), key.cluster(), file);
    try {
      if (file.endsWith(".jsonnet")) {
        throw new NotRenderable(file, 0, "Jsonnet is not rendered; commit what it renders");
      }
      return new Reading(ofFile, namespace, renderer.parse(tree, file), false, null);
    } catch (ManifestProblem e) {
      boolean matters =
          e instanceof ManifestProblem.OverLimit
              || (tree.isOpaque(file) && ManifestFiles.isManifest(TreePaths.name(file)))
              || Mentions.in(tree, file).any(renderer.families())
              || Mentions.in(tree, file).aManifest();
      return Reading.failed(ofFile, e, matters);
    }
  }
}
