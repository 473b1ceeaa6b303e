package dev.grantline.gate.source;

import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The manifests read from one file, kustomization or chart, or the failure to read them.
 *
 * @param namespace for objects that name none
 * @param rendered whether a tool made it
 */
public record Reading(
    Key key,
    @Nullable String namespace,
    List<Manifest> manifests,
    boolean rendered,
    @Nullable Failure failure) {

  /**
   * Identifies a reading, so that it can be found in both versions.
   *
   * @param source what declares it; empty if nothing does
   * @param cluster empty if nothing names one
   */
  public record Key(String source, String cluster, String path) {
    /** Whether another key has the same source and cluster, and a path within this one. */
    public boolean includes(Key other) {
      return source.equals(other.source)
          && cluster.equals(other.cluster)
          && TreePaths.isWithin(other.path, path);
    }
  }

  /**
   * Why a source could not be read.
   *
   * @param mistake whether it needs mending even if it never worked: it is neither unrelated, nor
   *     merely beyond what can be rendered here
   */
  public record Failure(Place place, String reason, boolean mistake) {}

  Reading keeping(Predicate<Manifest> wanted) {
    return replacing(manifest -> Stream.of(manifest).filter(wanted));
  }

  Reading replacing(Function<Manifest, Stream<Manifest>> change) {
    return new Reading(
        key, namespace, manifests.stream().flatMap(change).toList(), rendered, failure);
  }

  Reading in(String cluster) {
    return new Reading(
        new Key(key.source, cluster, key.path), namespace, manifests, rendered, failure);
  }

  static Reading failed(Key key, ManifestProblem problem, boolean matters) {
    Failure failure =
        new Failure(
            Place.of(problem), problem.reason(), matters && !(problem instanceof NotRenderable));
    return new Reading(key, null, List.of(), false, failure);
  }

  /** Objects that are in no tree, such as those of standard input. */
  public static Reading loose(String name, @Nullable String namespace, List<Manifest> manifests) {
    return new Reading(new Key("", "", name), namespace, manifests, false, null);
  }

  public static Reading unreadable(ManifestProblem problem) {
    return failed(new Key("", "", problem.file()), problem, true);
  }
}
