package dev.grantline.cli.internal.output;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints an explanation or a revocation as YAML: the words are comments, and any grant is a
 * document. So the whole of it can be read, or piped to {@code kubectl apply -f -}.
 */
public final class ExplanationPrinter {
  private static final int LISTED = 200;
  private static final int ALL = Integer.MAX_VALUE;

  private final PrintWriter out;
  private final Function<Instant, String> time;

  ExplanationPrinter(PrintWriter out, Function<Instant, String> time) {
    this.out = out;
    this.time = time;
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
        one -> change(requireNonNull(one.changed()), one.cause(), one.actor(), one.hint()),
        LISTED);
    section("Near misses", explanation.nearMisses(), miss -> miss, LISTED);
    if (explanation.fix() != null) {
      manifest("The smallest grant that would permit what is refused", explanation.fix());
    }
  }

  /** Says what a revocation did not affect only if {@code whole}: the caller may see all of it. */
  public void print(RevocationReport report, boolean whole) {
    comment("Revocation %s in cluster %s", report.id(), report.cluster());
    comment("%s", change(report.time(), report.cause(), report.actor(), report.hint()));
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
    if (report.manifest() != null) {
      manifest("The grant as it was, to put it back", report.manifest());
    }
  }

  private static String describe(Explanation.Hop hop) {
    return "%s%s -> %s: %s"
        .formatted("  ".repeat(hop.depth()), hop.from(), hop.to(), hop.finding());
  }

  private String change(
      Instant at, @Nullable Object cause, @Nullable Actor actor, @Nullable String hint) {
    String by = actor == null ? "actor unknown" : "by " + Actor.describe(actor);
    return time.apply(at)
        + ": "
        + cause
        + ", "
        + by
        + (hint == null ? "" : " (hint: " + hint + ")");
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
