package dev.grantline.cli.internal.output;

import com.google.errorprone.annotations.FormatMethod;
import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.question.Columns;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints an explanation, a revocation or a narrowed grant as YAML: the words are comments, and any
 * grant is a document. So the whole of it can be read, or piped to {@code kubectl apply -f -}.
 */
public final class ExplanationPrinter {
  private static final int LISTED = 200;
  private static final int ALL = Integer.MAX_VALUE;

  private final PrintWriter out;
  private final Columns.TimeFormat time;

  ExplanationPrinter(PrintWriter out, Columns.TimeFormat time) {
    this.out = out;
    this.time = time.withRanges();
  }

  public void print(Explanation explanation) {
    String absent = explanation.exists() ? "" : " is not in the log at this time.";
    comment("%s in cluster %s%s", explanation.object(), explanation.cluster(), absent);
    for (var status : explanation.conditions()) {
      comment("  %s=%s, %s: %s", status.type(), status.status(), status.reason(), status.message());
    }
    section("References", explanation.hops(), ExplanationPrinter::describe, LISTED);
    var changes =
        Stream.concat(
                Stream.of(explanation.decision()),
                explanation.hops().stream().map(Explanation.Hop::decision))
            .filter(decision -> decision.cause() != null)
            .distinct();
    section(
        "Changes to grants behind this",
        changes.toList(),
        one ->
            change(time.show(one.changed(), one.notBefore()), one.cause(), one.actor(), one.hint()),
        LISTED);
    section("Near misses", explanation.nearMisses(), miss -> miss, LISTED);
    advise(explanation.advice());
    if (explanation.fix() != null) {
      manifest("The smallest grant that would permit what is refused", explanation.fix());
    }
  }

  /** Says what a revocation did not affect only if {@code whole}: the caller may see all of it. */
  public void print(RevocationReport report, boolean whole) {
    comment("Revocation %s in cluster %s", report.id(), report.cluster());
    comment(
        "%s",
        change(
            time.show(report.time(), report.notBefore()),
            report.cause(),
            report.actor(),
            report.hint()));
    section(
        "Permissions lost", report.permissions(), lost -> lost.from() + " -> " + lost.to(), ALL);
    section("Accesses revoked", report.affected(), lost -> lost.from() + " -> " + lost.to(), ALL);
    section(
        "Running workloads", report.workloads(), one -> one.target() + ": " + one.effect(), ALL);
    comment("");
    comment(
        !whole
            ? "A revocation stops new rollouts. Its effects in other namespaces are left out."
            : report.affected().isEmpty()
                ? "Nothing relied on these permissions."
                : report.workloads().isEmpty()
                    ? "No Target was bound through these accesses, so no running workload changes."
                    : "A revocation stops new rollouts. It stops no running workload, except as said above.");
    advise(report.advice());
    if (report.manifest() != null) {
      manifest("To give back what is still missing, and change nothing else", report.manifest());
    }
  }

  void print(NarrowedGrant narrowed) {
    out.println("---");
    comment(
        "%s in cluster %s. Permissions removed: %d",
        narrowed.grant(), narrowed.cluster(), narrowed.removed());
    narrowed.advice().forEach(line -> comment("%s", line));
    out.print(narrowed.manifest());
    out.flush();
  }

  private void advise(List<String> advice) {
    for (String line : advice) {
      comment("");
      comment("%s", line);
    }
  }

  private static String describe(Explanation.Hop hop) {
    return "%s%s -> %s: %s"
        .formatted("  ".repeat(hop.depth()), hop.from(), hop.to(), hop.finding());
  }

  private String change(
      String when, @Nullable Object cause, @Nullable Actor actor, @Nullable String hint) {
    String by = actor == null ? "actor unknown" : "by " + Actor.describe(actor);
    return when + ": " + cause + ", " + by + (hint == null ? "" : " (hint: " + hint + ")");
  }

  private <T> void section(String title, List<T> items, Function<T, String> line, int most) {
    if (!items.isEmpty()) {
      comment("");
      comment("%s (%d):", title, items.size());
      items.stream().limit(most).forEach(item -> comment("  %s", line.apply(item)));
      if (items.size() > most) {
        comment("  and %d more. -o json lists all.", items.size() - most);
      }
    }
  }

  private void manifest(String title, String yaml) {
    comment("");
    comment("%s:", title);
    out.print("---\n" + yaml);
    out.flush();
  }

  @FormatMethod
  private void comment(String format, Object... values) {
    out.println(("# " + Names.inert(format.formatted(values))).stripTrailing());
  }
}
