package dev.grantline.audit;

import static dev.grantline.rules.fixtures.GatewayObjects.route;
import static dev.grantline.rules.fixtures.GatewayObjects.serviceGrant;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.Rule;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.GatewayObjects;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RandomGatewayHistory;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayQueriesTest {
  private static final ObjectDraft WEB = route("shop/web", "pay/cards", "pay/ledger");
  private static final ObjectDraft WIDE = serviceGrant("pay/wide", "shop");
  private static final ObjectDraft NAMED = serviceGrant("pay/named", "shop", "cards", "spare");

  private final ChainedLog log = new ChainedLog("hub");
  private ExportFixture exports;

  @BeforeEach
  void prepare(@TempDir Path directory) {
    exports = new ExportFixture(directory);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4})
  void accessAndRefusalsAtEveryInstantAreTheBruteForceAnswer(long seed) {
    RandomGatewayHistory history = new RandomGatewayHistory(seed, log);
    Map<Instant, Map<RandomGatewayHistory.Pair, List<String>>> expected = new HashMap<>();
    for (int step = 0; step < 80; step++) {
      history.step();
      expected.put(log.time(), history.references());
    }

    Map<Instant, Map<RandomGatewayHistory.Pair, List<String>>> answers =
        exports.ask(
            log,
            queries ->
                Maps.toMap(
                    expected.keySet(), time -> referencesAt(Window.at(time, log.time()), queries)));

    assertThat(answers).isEqualTo(expected);
  }

  @Test
  void aPermissionCarriesItsNameAndIsUsedOnlyThroughThatObject() {
    start(WIDE, NAMED, WEB);

    assertThat(ask(queries -> queries.permissions(Filter.NONE, now())))
        .map(item -> item.to() + " " + item.grants())
        .containsExactlyInAnyOrder(
            "Service in pay [wide]", "Service pay/cards [named]", "Service pay/spare [named]");
    assertThat(ask(queries -> queries.unused(Filter.NONE, now())))
        .map(item -> item.to().name())
        .containsExactly("spare");
    assertThat(
            ask(
                queries ->
                    NarrowedGrant.of(queries.unused(Filter.NONE, now()), Filter.NONE, queries)))
        .singleElement()
        .extracting(NarrowedGrant::manifest)
        .asString()
        .startsWith("apiVersion: gateway.networking.k8s.io/v1beta1")
        .endsWith("  - group: \"\"\n    kind: Service\n    name: cards\n");
  }

  @Test
  void anotherProjectsPermissionIsOnRecordAndNeverSafeToRemove() {
    start(
        GatewayObjects.gatewayGrant(
            "pay/policies",
            List.of(new GrantFrom("example.com", "Policy", "shop")),
            List.of(new GrantTo("", "Secret"))));

    assertThat(ask(queries -> queries.unused(Filter.NONE, now())))
        .map(Unused::verdict)
        .containsExactly("NotWatched");
  }

  @Test
  void aChangeCountsOnlyTheAccessesThatBeganOrEndedWithIt() {
    start(WEB, NAMED, WIDE);
    log.delete(WIDE, NAMED);

    assertThat(
            ask(
                queries ->
                    PermissionChangeItem.during(
                        Filter.NONE, Window.between(null, null, log.time()), Page.ALL, queries)))
        .map(item -> item.change() + " " + item.to() + " " + item.accesses())
        .containsExactly(
            "Opened Service pay/cards 1",
            "Opened Service pay/spare 0",
            "Opened Service in pay 1",
            "Closed Service in pay 1",
            "Closed Service pay/cards 1",
            "Closed Service pay/spare 0");
  }

  @Test
  void explainNamesTheNearMissesOfThisApiAndOffersOneName() {
    List<GrantFrom> routes = List.of(new GrantFrom(Kind.HTTP_ROUTE.group(), "HTTPRoute", "shop"));
    start(
        WEB,
        NAMED,
        GatewayObjects.gatewayGrant("pay/core", routes, List.of(new GrantTo("core", "Service"))),
        ObjectDraft.of(Kind.REFERENCE_GRANT, "pay/solars").spec(WIDE.state().getSpec()));

    Explanation route = explain(WEB.id());

    assertThat(route.hops()).map(Explanation.Hop::permitted).containsExactly(true, false);
    assertThat(route.nearMisses())
        .containsExactlyInAnyOrder(
            "ReferenceGrant pay/named opens the Service \"cards\" alone, and not \"ledger\".",
            "ReferenceGrant pay/core gives Service the group \"core\" instead of \"\", which is the core group.",
            "ReferenceGrant pay/solars is of solar.opendefense.cloud, and only grants of gateway.networking.k8s.io cover this reference.");
    assertThat(route.fix())
        .contains("name: shop-to-services-ledger")
        .endsWith("    name: ledger\n");
    assertThat(explain(Kind.SERVICE.id("pay", "ledger")).fix()).isEqualTo(route.fix());
    assertThat(explain(Kind.REFERENCE_GRANT.id("pay", "named")).hops()).hasSize(2);
  }

  @Test
  void anInventoryIsDoubtedForAFamilyThatTheLogLacks() {
    log.snapshot();
    Head solarOnly =
        new Head(
            "hub",
            2L,
            log.last().logged().hash(),
            log.time(),
            0L,
            null,
            false,
            Rule.VERSION,
            List.of(new KindCoverage(Kind.REFERENCE_GRANT.qualifiedName(), Instant.now(), false)));

    List<String> doubts =
        exports.ask(
            log,
            queries -> {
              ClusterLog hub = ClusterLog.all(queries.sql()).get(0);
              ClusterLog seen = new ClusterLog(hub.name(), hub.cursor(), solarOnly, null);
              return Stream.of(ApiFamily.DEFAULT, ApiFamily.ALL)
                  .map(
                      families ->
                          Holdings.of(queries.sql(), seen, Duration.ofDays(1), families).doubt())
                  .toList();
            });

    assertThat(doubts)
        .containsExactly(
            null, "the log has nothing of Gateway API there. Check its bridge's --api.");
  }

  private void start(ObjectDraft... objects) {
    log.beginFull(ApiFamily.GATEWAY.kinds());
    log.end();
    log.put(objects);
  }

  private Explanation explain(ObjectId id) {
    return Iterables.getOnlyElement(
        ask(queries -> Explanation.of(id, Filter.NONE, now(), queries)));
  }

  private Window now() {
    return Window.at(log.time(), log.time());
  }

  private <T> List<T> ask(Function<Queries, Answer<T>> question) {
    return exports.ask(log, question).items();
  }

  /** Reads the refusals in pages of two, since one object has several. */
  private static Map<RandomGatewayHistory.Pair, List<String>> referencesAt(
      Window at, Queries queries) {
    Map<RandomGatewayHistory.Pair, List<String>> found = new HashMap<>();
    queries
        .access(Filter.NONE, at)
        .items()
        .forEach(one -> found.put(pair(one.from(), one.to()), one.grants()));
    Page.Bookmark after = null;
    do {
      Answer<Refused> page = Refused.at(Filter.NONE, at, new Page(2, after), queries);
      page.items()
          .forEach(one -> assertThat(found.put(pair(one.from(), one.to()), List.of())).isNull());
      after = page.next();
    } while (after != null);
    return found;
  }

  private static RandomGatewayHistory.Pair pair(End from, End to) {
    return new RandomGatewayHistory.Pair(
        new ObjectId(from.group(), from.kind(), from.namespace(), from.name()),
        new ObjectId(to.group(), to.kind(), to.namespace(), to.name()));
  }
}
