package dev.grantline.rules.evaluator;

import static dev.grantline.rules.fixtures.GatewayObjects.route;
import static dev.grantline.rules.fixtures.GatewayObjects.serviceGrant;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RandomGatewayHistory;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GatewayGrantsTest {
  private static final ObjectDraft WEB = route("shop/web", "pay/cards", "pay/ledger", "shop/local");
  private static final ObjectDraft WIDE = serviceGrant("pay/wide", "shop");
  private static final ObjectDraft NAMED = serviceGrant("pay/named", "shop", "cards");

  private final RecordedResults results = new RecordedResults();
  private final Replay replay = Replay.whole(results);
  private final List<TrailRecord> trailAlone = new ArrayList<>();
  private final Replay ofTrail = Replay.ofTrail(trailAlone::add);
  private SlicedRun sliced = new SlicedRun("hub", 0);
  private final ChainedLog log =
      new ChainedLog(
          "hub",
          entry -> {
            replay.apply(entry.logged());
            ofTrail.apply(entry.logged());
            sliced.read(entry);
          });

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("dev.grantline.rules.evaluator.SlicingPropertyTest#seeds")
  void aRandomHistoryGivesTheBruteForceAnswerInAnySlices(long seed) {
    sliced = new SlicedRun("hub", seed);
    RandomGatewayHistory history = new RandomGatewayHistory(seed, log);
    for (int step = 0; step < 150; step++) {
      history.step();
      assertThat(open()).as("after step %d", step).isEqualTo(history.accesses().keySet());
    }
    assertThat(changes(Change.REVOKED)).isNotEmpty();
    log.retire();
    sliced.finish();

    assertThat(open()).isEmpty();
    assertThat(sliced.results.trail()).isEqualTo(results.trail()).isEqualTo(trailAlone);
    assertThat(sliced.leftovers()).isEmpty();
    assertThat(results.desired()).as("nothing is written").isEmpty();
  }

  @Test
  void narrowingAGrantToANameRevokesOnlyTheOtherNames() {
    log.snapshot();
    log.put(WIDE, WEB);

    log.put(serviceGrant("pay/wide", "shop", "cards"));

    assertThat(changes(Change.REVOKED)).containsExactly("ledger");
    assertThat(results.trail(Revocation.class))
        .singleElement()
        .returns(Map.of("HTTPRoute", 1L), Revocation::getAffected);
  }

  @Test
  void aNamedGrantThatGoesWhileAWideOneStaysIsNoRevocation() {
    log.snapshot();
    log.put(WIDE, NAMED, WEB);

    log.delete(NAMED);

    assertThat(results.trail(Revocation.class)).isEmpty();
    log.delete(WIDE);
    assertThat(changes(Change.REVOKED)).containsExactly("cards", "ledger");
  }

  @Test
  void aRouteThatIsTooLargeForOneRecordKeepsEveryReference() {
    String[] backends =
        IntStream.range(0, 4_000)
            .mapToObj(n -> "pay/" + n + "x".repeat(249))
            .toArray(String[]::new);
    log.snapshot();
    log.put(WIDE, route("shop/web", backends));

    assertThat(log.entries()).allMatch(entry -> entry.value().length < 1_000_000);
    assertThat(changes(Change.GRANTED)).hasSize(4_000);
  }

  @Test
  void aTemplatesLabelsOnAGatewayGrantMeanNothing() {
    log.snapshot();
    log.put(WIDE.label(Names.TEMPLATE, "teams").label(Names.TENANT, "pay"));

    assertThat(results.desired()).isEmpty();
    assertThat(results.trail(PermissionChange.class).get(0).getCause().getTemplate()).isNull();
  }

  private List<String> changes(Change type) {
    return results.trail(AccessChange.class).stream()
        .filter(change -> change.getChange() == type)
        .map(change -> change.getTo().getName())
        .toList();
  }

  /** Fails if an access begins twice, or ends without having begun. */
  private Set<RandomGatewayHistory.Pair> open() {
    Set<RandomGatewayHistory.Pair> open = new HashSet<>();
    for (AccessChange change : results.trail(AccessChange.class)) {
      var pair = new RandomGatewayHistory.Pair(change.getFrom(), change.getTo());
      boolean fits =
          switch (change.getChange()) {
            case GRANTED -> open.add(pair);
            case REVOKED, ENDED -> open.remove(pair);
            case DENIED -> !open.contains(pair);
          };
      assertThat(fits).as("%s", change).isTrue();
    }
    return open;
  }
}
