package dev.grantline.cli;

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
 * Tells an explanation or a revocation as YAML: the words are comments, and any grant is a
 * document. So the whole of it can be read, or piped to {@code kubectl apply -f -}.
 */
final class Story {
  private static final int LISTED = 200;

  private final PrintWriter out;
  private final Function<Instant, String> time;

  Story(PrintWriter out, Function<Instant, String> time) {
    this.out = out;
    this.time = time;
  }

  void tell(Explanation explanation) {
    say(
        "%s in cluster %s%s",
        explanation.object(),
        explanation.cluster(),
        explanation.exists() ? "" : " is not in the log at this time.");
    explanation
        .conditions()
        .forEach(
            status ->
                say(
                    "  %s=%s, %s: %s",
                    status.type(), status.status(), status.reason(), status.message()));
    section(
        "References",
        explanation.hops(),
        hop ->
            "%s%s -> %s: %s"
                .formatted("  ".repeat(hop.depth()), hop.from(), hop.to(), hop.finding()),
        LISTED);
    section(
        "Changes to grants behind this",
        Stream.concat(
                Stream.of(explanation.decision()),
                explanation.hops().stream().map(Explanation.Hop::decision))
            .filter(decision -> decision.cause() != null)
            .distinct()
            .toList(),
        decision ->
            "%s: %s, %s"
                .formatted(
                    time.apply(requireNonNull(decision.changed())),
                    decision.cause(),
                    by(decision.actor(), decision.hint())),
        LISTED);
    section("Near misses", explanation.nearMisses(), miss -> miss, LISTED);
    if (explanation.fix() != null) {
      manifest("The smallest grant that would permit what is refused", explanation.fix());
    }
  }

  /** Only one who sees the whole of it can be told what did not happen. */
  void tell(RevocationReport report, boolean whole) {
    say("Revocation %s in cluster %s", report.id(), report.cluster());
    say("%s: %s, %s", time.apply(report.time()), report.cause(), by(report.actor(), report.hint()));
    section(
        "Permissions lost",
        report.permissions(),
        lost -> lost.from() + " -> " + lost.to(),
        Integer.MAX_VALUE);
    section(
        "Accesses revoked",
        report.affected(),
        lost -> lost.from() + " -> " + lost.to(),
        Integer.MAX_VALUE);
    section(
        "Running workloads",
        report.workloads(),
        workload -> workload.target() + ": " + workload.effect(),
        Integer.MAX_VALUE);
    say("");
    say(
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

  private static String by(@Nullable Actor actor, @Nullable String hint) {
    return (actor == null ? "actor unknown" : "by " + Actor.describe(actor))
        + (hint == null ? "" : " (hint: " + hint + ")");
  }

  private <T> void section(String title, List<T> items, Function<T, String> line, int most) {
    if (!items.isEmpty()) {
      say("");
      say("%s (%d):", title, items.size());
      items.stream().limit(most).forEach(item -> say("  %s", line.apply(item)));
      if (items.size() > most) {
        say("  and %d more. -o json lists all.", items.size() - most);
      }
    }
  }

  private void manifest(String title, String yaml) {
    say("");
    say("%s:", title);
    out.print("---\n" + yaml);
    out.flush();
  }

  @FormatMethod
  private void say(String format, Object... values) {
    out.println(("# " + Names.inert(format.formatted(values))).stripTrailing());
  }
}
