package dev.grantline.audit.actors;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.ExportFixture;
import dev.grantline.audit.Json;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The log has one record a second. A request takes 10 ms, and is timed from the last record. */
class ActorsTest {
  private static final ObjectDraft GRANT =
      grant("catalog/versions", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);
  private static final ObjectDraft EMPTIED =
      version(grant("catalog/versions", List.of(), List.of()), 2);
  private static final ObjectDraft RELEASE = release("provider/app", "catalog/v1");

  private final ChainedLog log = new ChainedLog("hub");
  private final List<ActorRecord.Builder> requests = new ArrayList<>();
  private ExportFixture exports;

  @BeforeEach
  void begin(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(GRANT, RELEASE);
  }

  @Test
  void aUidNamesWhoCreatedAndWhoDeletedWhateverTheClocksSay() {
    ObjectDraft second = GRANT.uid("second");
    log.delete(GRANT);
    exact("bob", Effect.DELETED, GRANT, 600);
    log.put(second);
    exact("carol", Effect.CREATED, second, 600);
    log.delete(second);
    exact("dave", Effect.DELETED, second, -600);

    assertThat(users()).endsWith("bob", "carol", "dave");
  }

  @Test
  void anotherClustersOrGrantsRequestIsNoAnswer() {
    log.delete(GRANT);
    exact("alice", Effect.DELETED, GRANT, 0).setCluster("edge");
    exact("bob", Effect.DELETED, GRANT.uid("other"), 0);
    vague("carol", Effect.DELETED, 0).setUid("other");
    vague("dave", Effect.DELETED, 0).setNamespace("other").setName("");

    assertThat(lastUser()).isEqualTo("unknown");
  }

  @Test
  void aRequestThatRepeatsAnEditIsNotItsAuthor() {
    log.put(EMPTIED);
    exact("later", Effect.SPEC_WRITTEN, EMPTIED, 60);
    exact("labeller", Effect.METADATA_WRITTEN, EMPTIED, 1);
    assertThat(lastUser()).isEqualTo("unknown");

    exact("alice", Effect.SPEC_WRITTEN, EMPTIED, 0);
    exact("soon after", Effect.SPEC_WRITTEN, EMPTIED, 1);
    assertThat(lastUser()).isEqualTo("alice");

    exact("at the same time", Effect.SPEC_WRITTEN, EMPTIED, 0);
    assertThat(lastUser()).isEqualTo("unknown");
  }

  @Test
  void aDeletionThatAFinalizerHeldBelongsToWhoFirstAskedForIt() {
    ObjectDraft marked = version(GRANT, 2).terminating();
    log.put(marked);
    idle(20);
    exact("impatient", Effect.DELETED, marked, 0);
    log.delete(marked);
    exact("controller", Effect.SPEC_WRITTEN, marked, 0);
    assertThat(lastUser()).isEqualTo("unknown");

    vague("alice", Effect.DELETED, -21);
    assertThat(lastUser()).isEqualTo("alice");
  }

  @Test
  void anEditThatASnapshotFoundNeedsOneWriterForEveryGeneration() {
    ObjectDraft labelled = version(EMPTIED, 3).label("team", "b");
    log.beginDiff(Kind.ESSENTIAL);
    log.put(labelled);
    log.end();
    exact("labeller", Effect.METADATA_WRITTEN, labelled, -1);
    exact("alice", Effect.SPEC_WRITTEN, EMPTIED, -3);
    assertThat(lastUser()).as("with a write unreported").isEqualTo("unknown");

    ActorRecord.Builder second = exact("alice", Effect.SPEC_WRITTEN, labelled, -2);
    assertThat(lastUser()).isEqualTo("alice");

    second.setUser("bob");
    assertThat(lastUser()).isEqualTo("unknown");
  }

  @Test
  void aGrantThatASnapshotFoundReplacedHasTwoActors() {
    ObjectDraft other = EMPTIED.uid("second").generation(1);
    log.beginDiff(Kind.ESSENTIAL);
    log.put(other);
    log.end();
    exact("alice", Effect.DELETED, GRANT, -2);
    exact("bob", Effect.CREATED, other, -1);

    assertThat(lastUser()).isEqualTo("alice");
    assertThat(explain(RELEASE, null).at("/actor/user").asString()).isEqualTo("alice");
  }

  @Test
  void nobodyIsBlamedForWhatARestoredEtcdBringsBack() {
    exact("alice", Effect.CREATED, GRANT, -9000);
    log.delete(GRANT);
    exact("bob", Effect.DELETED, GRANT, 0);
    idle(20);
    log.snapshot(GRANT, RELEASE);
    log.delete(GRANT);

    assertThat(users()).endsWith("bob", "unknown", "unknown");
  }

  @Test
  void withoutAResponseOnlyTheOneUserNearInTimeIsAnAnswer() {
    idle(20);
    log.delete(GRANT);
    vague("earlier", Effect.DELETED, -15);
    vague("editor", Effect.SPEC_WRITTEN, 0);
    assertThat(lastUser()).isEqualTo("unknown");

    vague("alice", Effect.DELETED, 0).setName("").setVerb("deletecollection");
    assertThat(lastUser()).isEqualTo("alice");

    vague("perhaps a dry run", Effect.DELETED, -2);
    assertThat(lastUser()).isEqualTo("unknown");
  }

  @Test
  void aSelectorMayHaveChosenOtherGrants() {
    log.delete(GRANT);
    vague("alice", Effect.PERHAPS_DELETED, 0).setName("");
    assertThat(lastUser()).isEqualTo("unknown");

    vague("bob", Effect.DELETED, 0);
    assertThat(lastUser()).isEqualTo("unknown");
  }

  @Test
  void oneRequestDoesNotExplainTwoChangesEvenIfItIsReportedTwice() {
    log.put(EMPTIED);
    requests.add(vague("alice", Effect.SPEC_WRITTEN, 0));
    log.put(version(GRANT, 3));
    assertThat(users()).containsOnly("unknown");

    vague("alice", Effect.SPEC_WRITTEN, 0);
    assertThat(users()).containsExactly("unknown", "alice", "alice");
  }

  @Test
  void withoutAResponseARequestCountsAnywhereInAGap() {
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(GRANT);
    idle(20);
    log.end();
    vague("alice", Effect.DELETED, -15);
    vague("before the gap", Effect.DELETED, -60);

    assertThat(lastUser()).isEqualTo("alice");
  }

  @Test
  void theServerInFrontAddsTheImpersonatorToWhatSolarsReports() {
    log.delete(GRANT);
    exact("alice", Effect.DELETED, GRANT, 0).setAuditId("same");
    vague("alice", Effect.DELETED, 0).setAuditId("same").setImpersonatedBy("admin");

    assertThat(Iterables.getLast(history()).actor())
        .isEqualTo(new Actor("alice", List.of("team"), "admin", "delete"));
  }

  @Test
  void aRetirementAndAChangeToAReferrerHaveNoActor() {
    log.delete(RELEASE);
    log.put(RELEASE);
    log.retire();
    vague("alice", Effect.DELETED, 0);

    assertThat(users()).hasSize(4).containsOnly("unknown");
    assertThat(explain(GRANT, null).path("cause").asString()).isEqualTo("cluster retired");
  }

  @Test
  void anUnknownActorIsNullBesideTheHint() {
    GrantSpec spec = (GrantSpec) GRANT.state().getSpec();
    log.put(GRANT.spec(new GrantSpec(spec.getFrom(), spec.getTo(), "argocd", Map.of("t", "7"))));
    log.delete(GRANT);
    JsonNode item = Json.MAPPER.valueToTree(Iterables.getLast(history()));

    assertThat(item.get("actor").isNull()).isTrue();
    assertThat(item.get("hint").asString()).isEqualTo("last field manager argocd, t=7");
  }

  @Test
  void explainAndTheReportNameWhoDecidedAtTheTimeAskedAbout() {
    exact("alice", Effect.CREATED, GRANT, -9000);
    Instant before = log.time();
    log.delete(GRANT);
    exact("bob", Effect.DELETED, GRANT, 0);
    String id = Iterables.getLast(history()).revocation();

    assertThat(explain(RELEASE, before).at("/hops/0/actor/user").asString()).isEqualTo("alice");
    assertThat(explain(RELEASE, null).at("/hops/0/actor/user").asString()).isEqualTo("bob");
    assertThat(explain(GRANT, null).at("/actor/user").asString()).isEqualTo("bob");
    assertThat(ask(queries -> RevocationReport.of(id, log.time(), queries)).items())
        .singleElement()
        .returns("bob", report -> report.actor().user());
  }

  private static ObjectDraft version(ObjectDraft grant, long number) {
    return new ObjectDraft(
        ObjectState.newBuilder(grant.state())
            .setGeneration(number)
            .setResourceVersion(String.valueOf(number))
            .build());
  }

  private void idle(int seconds) {
    for (int second = 0; second < seconds; second++) {
      log.put(RELEASE);
    }
  }

  /** A request whose event has the response. */
  @CanIgnoreReturnValue
  private ActorRecord.Builder exact(String user, Effect effect, ObjectDraft result, int seconds) {
    return vague(user, effect, seconds)
        .setExact(true)
        .setUid(result.state().getUid())
        .setResourceVersion(result.state().getResourceVersion())
        .setGeneration(result.state().getGeneration());
  }

  @CanIgnoreReturnValue
  private ActorRecord.Builder vague(String user, Effect effect, int seconds) {
    Instant time = log.time().plusSeconds(seconds);
    requests.add(
        ActorRecord.newBuilder()
            .setCluster("hub")
            .setAuditId("request-" + requests.size())
            .setReceived(time.minusMillis(10))
            .setCompleted(time)
            .setVerb(effect == Effect.DELETED ? "delete" : "patch")
            .setUser(user)
            .setGroups(List.of("team"))
            .setImpersonatedBy(null)
            .setEffect(effect)
            .setNamespace("catalog")
            .setName("versions")
            .setUid("")
            .setExact(false)
            .setResourceVersion("")
            .setGeneration(0));
    return Iterables.getLast(requests);
  }

  private <T> T ask(Function<Queries, T> question) {
    ActorRecord[] actors =
        requests.stream().map(ActorRecord.Builder::build).toArray(ActorRecord[]::new);
    return exports.ask(List.of(exports.of(log.entries(), log.last(), actors)), question);
  }

  private List<HistoryItem> history() {
    Window all = Window.between(null, null, log.time());
    return ask(queries -> queries.history(Filter.NONE, all, Page.ALL)).items();
  }

  private JsonNode explain(ObjectDraft object, Instant at) {
    Window window = Window.at(at, log.time());
    return Json.MAPPER.valueToTree(
        ask(queries -> Explanation.of(object.id(), Filter.NONE, window, queries)).items().get(0));
  }

  private List<String> users() {
    return history().stream().map(item -> Actor.describe(item.actor())).toList();
  }

  private String lastUser() {
    return Iterables.getLast(users());
  }
}
