package dev.grantline.gate.source;

import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.tree.Tree;
import dev.grantline.schemas.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records what became of the files of one version, so that each changed one can be accounted for.
 */
final class FileUses {
  /** What a source did with a file. Of several, the first counts. */
  enum Outcome {
    NOT_COVERED,
    RENDERED,
    /** It feeds a source that the paths leave out. */
    PASSED_OVER,
    /** Its source reads it at a tag or a commit. */
    PINNED
  }

  /**
   * Some files and their use.
   *
   * @param about if the other version has a use that is about the same, no change has a part in it.
   *     Null for a use that every change to the files has a part in
   */
  record Use(
      Outcome outcome, Tree tree, Iterable<String> files, String cause, @Nullable Object about) {}

  private final Tree version;
  private final List<Use> uses = new ArrayList<>();

  FileUses(Tree version) {
    this.version = version;
  }

  Tree version() {
    return version;
  }

  List<Use> all() {
    return uses;
  }

  void rendered(Iterable<String> files, String source) {
    add(Outcome.RENDERED, version, files, source);
  }

  void notCovered(Iterable<String> files, String cause) {
    add(Outcome.NOT_COVERED, version, files, cause);
  }

  /** For the files behind an object that is not covered. They count only if the object changes. */
  void doubted(Iterable<String> files, NotCovered cause, Object content) {
    uses.add(
        new Use(
            Outcome.NOT_COVERED,
            version,
            files,
            feeding(cause.cause()),
            List.of(cause.cause(), content)));
  }

  void passedOver(ManifestSource source) {
    add(Outcome.PASSED_OVER, source.tree(), source.inputs(), source.describe());
  }

  /**
   * A plain file that yields nothing to check may be data for something else, so it is left open.
   */
  void read(ManifestSource source, List<Reading> readings) {
    for (Reading reading : readings) {
      Collection<String> files =
          source.content() instanceof ManifestSource.Plain
              ? List.of(reading.key().path())
              : source.inputs();
      if (reading.failure() != null) {
        String file = reading.failure().place().file();
        add(
            Outcome.NOT_COVERED,
            source.tree(),
            files,
            "feeds %s, which could not be read because of %s".formatted(source.describe(), file));
      } else if (reading.rendered()
          || reading.manifests().stream()
              .anyMatch(object -> !object.apiVersion().equals("v1") || object.is(Kind.NAMESPACE))) {
        add(Outcome.RENDERED, source.tree(), files, source.describe());
      }
    }
  }

  static String feeding(String cause) {
    return "feeds what is not covered: " + cause;
  }

  private void add(Outcome outcome, Tree tree, Iterable<String> files, String cause) {
    boolean pinned = !tree.whole().equals(version);
    uses.add(new Use(pinned ? Outcome.PINNED : outcome, tree, files, cause, null));
  }
}
