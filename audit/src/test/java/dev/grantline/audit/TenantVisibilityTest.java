package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.RevocationItem;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.TemplateSpec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TenantVisibilityTest {
  private static final Sight TENANT = new Sight(false, Set.of(), Map.of("hub", Set.of("red")));
  private static final Sight CLUSTER = new Sight(false, Set.of("hub"), Map.of());

  private final ChainedLog log = new ChainedLog("hub");

  @Test
  void aTenantLearnsNothingOfTemplatesNamespacesOrRoleBindings(@TempDir Path directory) {
    ObjectDraft generated =
        grant("catalog/red", Kind.RELEASE, "red", Kind.COMPONENT_VERSION)
            .label(Names.TEMPLATE, "secret-template")
            .label(Names.TENANT, "red");
    log.beginFull(List.of(Kind.values()));
    log.put(
        generated,
        release("red/app", "catalog/v1"),
        ObjectDraft.of(Kind.GRANT_TEMPLATE, "/secret-template")
            .spec(new TemplateSpec(List.of("blue"), null, List.of(), List.of(), false, null)),
        ObjectDraft.of(Kind.NAMESPACE, "/red").label("secret-label", "yes"),
        ObjectDraft.of(Kind.ROLE_BINDING, "red/secret-binding"));
    log.end();
    Instant granted = log.time();
    log.delete(generated);

    Map<Sight, List<String>> answers =
        new ExportFixture(directory)
            .ask(
                log,
                all ->
                    Maps.toMap(
                        List.of(TENANT, CLUSTER),
                        sight -> answers(new Queries(all.sql(), sight), granted)));

    assertThat(answers.get(CLUSTER)).allMatch(answer -> answer.contains("secret-template"));
    assertThat(answers.get(TENANT))
        .allMatch(answer -> answer.contains("red") && !answer.contains("secret"));
    assertThat(
            new ExportFixture(directory)
                .<List<String>>ask(log, all -> notes(new Queries(all.sql(), TENANT))))
        .singleElement()
        .asString()
        .contains("no record that you may see");
  }

  @Test
  void aRevocationDoesNotTellWhatTheReleasesOnATenantsTargetReferTo(@TempDir Path directory) {
    ObjectDraft shared =
        grant(
            "catalog/versions",
            List.of(
                SolarObjects.from(Kind.RELEASE, "red"), SolarObjects.from(Kind.RELEASE, "blue")),
            List.of(SolarObjects.to(Kind.COMPONENT_VERSION)));
    log.snapshot(
        shared,
        grant("red/targets", Kind.RELEASE_BINDING, "blue", Kind.TARGET),
        SolarObjects.target("red/east", "charts"),
        release("blue/app", "catalog/v1"),
        SolarObjects.releaseBinding("blue/app-east", "red/east", "app"));
    log.delete(shared);
    Function<Queries, List<RevocationReport.Workload>> workloads =
        queries -> {
          String id = ask(Question.REVOCATIONS, terms(), queries).items().get(0).id();
          return ask(Question.REVOCATION, terms().with("id", id), queries)
              .items()
              .get(0)
              .workloads();
        };

    assertThat(seenBy(CLUSTER, directory, workloads))
        .singleElement()
        .asString()
        .contains("blue/app lost");
    assertThat(seenBy(TENANT, directory, workloads)).isEmpty();
  }

  @Test
  void aHiddenClusterShapesNeitherATimelineNorACursor(@TempDir Path directory) {
    log.snapshot(release("red/app", "catalog/v1"));
    Sight elsewhere = new Sight(false, Set.of("unheard"), Map.of());
    Instant later = log.time().plusSeconds(60);
    Function<Queries, Instant> start =
        queries -> ask(Question.TIMELINE, new Terms(later), queries).items().get(0).since();
    Function<Queries, Instant> end = queries -> queries.endOfLog(ChainedLog.START);

    assertThat(seenBy(TENANT, directory, start)).isEqualTo(log.time());
    assertThat(seenBy(elsewhere, directory, start)).isEqualTo(later.minusMillis(1));
    assertThat(seenBy(TENANT, directory, end)).isEqualTo(log.time());
    assertThat(seenBy(elsewhere, directory, end)).isEqualTo(ChainedLog.START);
  }

  private <T> T seenBy(Sight sight, Path directory, Function<Queries, T> question) {
    return new ExportFixture(directory)
        .ask(log, all -> question.apply(new Queries(all.sql(), sight)));
  }

  private List<String> notes(Queries queries) {
    return ask(Question.EVENTS, terms().with("object", "secret-binding"), queries).notes();
  }

  private List<String> answers(Queries queries, Instant granted) {
    Answer<RevocationItem> revocations = ask(Question.REVOCATIONS, terms(), queries);
    return Stream.of(
            revocations,
            ask(Question.REVOCATION, terms().with("id", revocations.items().get(0).id()), queries),
            ask(Question.ACCESS, terms().with("at", granted), queries),
            ask(Question.PERMISSIONS, terms().with("at", granted), queries),
            ask(Question.HISTORY, terms(), queries),
            ask(Question.CHANGES, terms(), queries),
            ask(Question.EVENTS, terms(), queries),
            ask(
                Question.EXPLAIN,
                terms().with("namespace", "red").with("object", "Release/app"),
                queries),
            ask(
                Question.EXPLAIN,
                terms().with("namespace", "red").with("object", "Release/app").with("at", granted),
                queries))
        .map(answer -> Json.MAPPER.writeValueAsString(answer.items()))
        .toList();
  }

  private static <T> Answer<T> ask(Question<T> question, Terms terms, Queries queries) {
    return question.asking().ask(queries, terms, question.window(terms), Page.ALL);
  }

  private Terms terms() {
    return new Terms(log.time());
  }
}
