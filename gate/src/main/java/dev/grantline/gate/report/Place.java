package dev.grantline.gate.report;

import static java.util.Comparator.comparing;

import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.Comparator;
import java.util.function.UnaryOperator;

/**
 * A file and line in a report.
 *
 * @param line 0 for a whole file or directory
 * @param atBase whether it is a place in the merge base, since the change removes it
 */
public record Place(String file, int line, boolean atBase) implements Comparable<Place> {
  private static final Comparator<Place> ORDER =
      comparing(Place::file).thenComparingInt(Place::line);

  public Place(String file, int line) {
    this(file, line, false);
  }

  public static Place of(Manifest manifest) {
    return new Place(manifest.file(), manifest.line());
  }

  public static Place of(ManifestProblem problem) {
    return new Place(problem.file(), problem.line());
  }

  public Place inBase() {
    return new Place(file, line, true);
  }

  Place renamed(UnaryOperator<String> name) {
    return new Place(name.apply(file), line, atBase);
  }

  @Override
  public int compareTo(Place other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return file + (line == 0 ? "" : ":" + line) + (atBase ? " at the base" : "");
  }
}
