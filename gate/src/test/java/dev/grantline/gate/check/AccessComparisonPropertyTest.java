package dev.grantline.gate.check;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.rules.Link;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Selectors;
import dev.grantline.rules.fixtures.BruteForceAnswer;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.RandomHistory;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The gate visits only what a change can affect. Brute force over both sides must agree with it.
 */
class AccessComparisonPropertyTest {
  private record Ends(ObjectId from, ObjectId to) {}

  @Test
  void reportsExactlyTheAccessThatBruteForceSeesLostAndGained() {
    int losses = 0;
    int gains = 0;
    for (long seed = 0; seed < 150; seed++) {
      RandomHistory history = new RandomHistory(seed, new ChainedLog("hub"));
      for (int change = 0; change < 10; change++) {
        List<ObjectState> before = history.objects();
        IntStream.range(0, 1 + change).forEach(step -> history.step());
        ClusterState base = world(before);
        ClusterState head = world(history.objects());
        List<Finding> findings = new AccessComparison("", base, head, false).findings(true);
        Set<Ends> had = accesses(before);
        Set<Ends> has = accesses(history.objects());

        Set<Ends> lost =
            Sets.filter(Sets.difference(had, has), ends -> stillWanted(ends, base, head));
        Set<Ends> gained =
            Sets.filter(
                Sets.difference(has, had),
                ends -> Kind.PROFILE.is(ends.from) && base.has(ends.from) && base.has(ends.to));

        assertThat(
                Sets.union(
                    rows(findings, FindingType.ACCESS_REVOKED, ""),
                    rows(findings, FindingType.TARGETING_CHANGED, "lost.*")))
            .as("seed %d", seed)
            .filteredOn(ends -> isJudged(ends, head))
            .containsExactlyInAnyOrderElementsOf(lost);
        assertThat(rows(findings, FindingType.TARGETING_CHANGED, "gained.*"))
            .as("seed %d", seed)
            .filteredOn(ends -> isJudged(ends, head))
            .containsExactlyInAnyOrderElementsOf(gained);
        losses += lost.size();
        gains += gained.size();
      }
    }
    assertThat(List.of(losses, gains))
        .as("the histories exercise both")
        .allMatch(count -> count > 30);
  }

  private static boolean stillWanted(Ends ends, ClusterState base, ClusterState head) {
    if (!head.has(ends.from) || !isJudged(ends, head)) {
      return false;
    }
    Kind to = Kind.of(ends.to).orElseThrow();
    return Kind.PROFILE.is(ends.from)
        ? head.has(ends.to)
        : Link.of(head.object(ends.from), to).equals(Link.of(base.object(ends.from), to));
  }

  /** Brute force knows nothing of local matches, of a Profile's own bindings or of frozen ones. */
  private static boolean isJudged(Ends ends, ClusterState head) {
    ObjectState from = head.object(ends.from);
    return Kind.PROFILE.is(ends.from)
        ? !ends.from.getNamespace().equals(ends.to.getNamespace())
            && Selectors.flaw(Matches.selector(from)).isEmpty()
        : from.getController() == null;
  }

  private static Set<Ends> rows(List<Finding> findings, FindingType type, String note) {
    return findings.stream()
        .filter(finding -> finding.type() == type && finding.blocks())
        .flatMap(finding -> finding.rows().stream())
        .filter(row -> row.note().matches(note))
        .map(row -> new Ends(row.from(), row.to()))
        .collect(toSet());
  }

  private static Set<Ends> accesses(List<ObjectState> objects) {
    return new BruteForceAnswer(objects, Set.of())
        .standing().accesses().stream()
            .map(access -> new Ends(access.from(), access.to()))
            .collect(toSet());
  }

  private static ClusterState world(List<ObjectState> objects) {
    return new ClusterState(Maps.uniqueIndex(objects, ObjectState::getId), Map.of());
  }
}
