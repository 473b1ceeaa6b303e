package dev.grantline.gate.migrate.internal;

import static dev.grantline.gate.report.Report.count;
import static java.util.stream.Collectors.joining;

import dev.grantline.gate.migrate.Migration;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out a {@link Migration} of files, or shows it as a diff, and says what it did. */
public final class ManifestRewriter {
  private ManifestRewriter() {}

  /** Returns whether nothing is left for a person to migrate. */
  public static boolean run(
      List<Path> paths, boolean dryRun, PrintWriter out, Consumer<String> notes) {
    Migration migration = new Migration(paths);
    int references = 0;
    for (Migration.Rewrite rewrite : migration.rewrites()) {
      references += rewrite.references();
      if (dryRun) {
        // Control characters are escaped, except tabs, which the diff needs in order to apply.
        for (String line : rewrite.diff()) {
          out.println(Stream.of(line.split("\t", -1)).map(Names::inert).collect(joining("\t")));
        }
      } else {
        rewrite.save();
        out.println(Names.inert(rewrite.name()) + ": " + count(rewrite.references(), "reference"));
      }
    }
    migration.left().forEach(left -> notes.accept("Left as it is: " + left));
    String verb = dryRun ? "Would rewrite" : "Rewrote";
    String files = count(migration.rewrites().size(), "file");
    notes.accept("%s %s in %s.".formatted(verb, count(references, "reference"), files));
    return migration.left().isEmpty();
  }
}
