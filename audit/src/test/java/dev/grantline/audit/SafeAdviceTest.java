package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.NarrowedGrant;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.Selector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows what {@code unused}, {@code revocation} and {@code explain} advise, and sees what it
 * does.
 */
class SafeAdviceTest {
  private static final List<Kind> REFERRERS =
      List.of(Kind.RELEASE, Kind.TARGET, Kind.REGISTRY_BINDING);
  private static final List<Kind> REFERENCED =
      List.of(Kind.COMPONENT_VERSION, Kind.REGISTRY, Kind.TARGET);

  private final RecordedResults results = new RecordedResults();
  private final Replay replay = Replay.whole(results);
  private final ChainedLog log = new ChainedLog("hub", entry -> replay.apply(entry.logged()));
  private final Map<ObjectId, ObjectDraft> grants = new HashMap<>();
  private ExportFixture exports;

  @BeforeEach
  void start(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot();
  }

  @Test
  void aPermissionIsSafeToRemoveOnlyIfItWasWatchedAndOpenForTheWholePeriod() {
    apply(versionsFor("catalog/old", "old"));
    log.beginDiff(Kind.ESSENTIAL);
    log.end();
    pass(10);
    apply(versionsFor("catalog/new", "new"));
    pass(2);

    assertThat(verdicts("for", "5s"))
        .isEqualTo(Map.of("Release in old", "Safe", "Release in new", "TooYoung"));
    assertThat(verdicts("for", "14s")).containsEntry("Release in old", "NotWatched");
    assertThat(verdicts("for", "14s", "ignore-gaps", "1s"))
        .containsEntry("Release in old", "NotWatched");
    assertThat(verdicts("for", "14s", "ignore-gaps", "2s")).containsEntry("Release in old", "Safe");
    assertThat(verdicts("for", "90d", "ignore-gaps", "999d").values()).containsOnly("TooYoung");
  }

  @Test
  void entriesThatAreNeededLaterOrGeneratedAreKept() {
    apply(
        grant(
            "infra/registries",
            List.of(
                SolarObjects.from(Kind.TARGET, "user"),
                SolarObjects.from(Kind.RENDER_ARTIFACT, "user"),
                SolarObjects.from(Kind.RENDER_ARTIFACT, "gone")),
            List.of(SolarObjects.to(Kind.REGISTRY))),
        grant(
            "user/targets",
            List.of(
                SolarObjects.from(Kind.PROFILE, "provider"),
                SolarObjects.from(Kind.RELEASE_BINDING, "provider")),
            List.of(SolarObjects.to(Kind.TARGET))),
        versionsFor("catalog/red", "red")
            .label(Names.TEMPLATE, "teams")
            .label(Names.TENANT, "red"));
    log.put(target("user/east", "infra/charts"));

    assertThat(verdicts())
        .isEqualTo(
            Map.of(
                "RenderArtifact in user", "NeededLater",
                "RenderArtifact in gone", "Safe",
                "Profile in provider", "Safe",
                "ReleaseBinding in provider", "NeededLater",
                "Release in red", "Generated"));
  }

  @Test
  void theGrantThatKeepsTheBindingsOfAProfileWithAMistypedSelectorIsKept() {
    ObjectDraft mistyped =
        profile("provider/all", "app").spec(new ProfileSpec(new Selector(List.of(), "a typo")));
    apply(grant("user/targets", Kind.PROFILE, "provider", Kind.TARGET));
    log.put(
        mistyped,
        target("user/east", "charts"),
        releaseBinding("provider/app-east", "user/east", "app").ownedBy(mistyped));

    assertThat(verdicts()).isEqualTo(Map.of("Profile in provider", "NeededLater"));
  }

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void narrowedGrantsRemoveTheSafePermissionsAndAtNoStepAnyOther(int seed) {
    Random random = new Random(seed);
    List.of("shared", "shared-part", "other").forEach(name -> apply(randomGrant(name, random)));
    log.put(
        release("a/app", "catalog/v1"),
        target("b/east", "catalog/charts"),
        target("c/west", "catalog/charts"));
    Set<Permission> kept = permissions();
    ask(Question.UNUSED).stream()
        .filter(item -> item.verdict().equals(Unused.SAFE))
        .map(item -> permission(item.from(), item.to()))
        .forEach(kept::remove);
    assertThat(kept).isNotEqualTo(permissions());

    for (NarrowedGrant narrowed : ask(Question.NARROWED)) {
      for (ObjectDraft grant : PrintedManifestParser.objects(narrowed.manifest())) {
        apply(grant);
        assertThat(permissions()).containsAll(kept);
      }
    }

    assertThat(permissions()).isEqualTo(kept);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatAnyPastRevocationOffersGivesItsPermissionsBackAndChangesNoOther(int seed) {
    Random random = new Random(seed);
    for (int step = 0; step < 12; step++) {
      ObjectDraft grant = randomGrant(random.nextBoolean() ? "shared" : "shared-restored", random);
      if (random.nextInt(3) == 0 && grants.remove(grant.id()) != null) {
        log.delete(grant);
      } else {
        apply(grant);
      }
    }
    List<Revocation> revocations = new ArrayList<>(results.trail(Revocation.class));
    Collections.shuffle(revocations, random);

    for (Revocation revocation : revocations.subList(0, 2)) {
      Set<Permission> expected = permissions();
      expected.addAll(revocation.getPermissions());
      String manifest = ask(Question.REVOCATION, "id", revocation.getId()).get(0).manifest();
      assertThat(manifest == null).isEqualTo(expected.equals(permissions()));
      apply(PrintedManifestParser.objects(Strings.nullToEmpty(manifest)));
      assertThat(permissions()).isEqualTo(expected);
    }
  }

  @Test
  void aFixForThePastReplacesNoGrantOfToday() {
    log.put(release("a/app", "catalog/v1"));
    String then = log.time().toString();
    apply(versionsFor("catalog/a-to-componentversions", "b"));

    apply(
        PrintedManifestParser.objects(
            ask(Question.EXPLAIN, "object", "Release/a/app", "at", then).get(0).fix()));

    assertThat(permissions())
        .map(one -> one.getFrom().getNamespace())
        .containsExactlyInAnyOrder("a", "b");
    assertThat(ask(Question.EXPLAIN, "object", "Release/a/app", "at", then).get(0).advice())
        .singleElement()
        .asString()
        .contains("no longer needed");
  }

  @ParameterizedTest
  @CsvSource({
    "argocd.argoproj.io/instance, Argo CD's Application teams",
    "kustomize.toolkit.fluxcd.io/name, Flux's Kustomization",
    "grantline.dev/template, GrantTemplate teams"
  })
  void theOwnerOfAGrantIsNamedAndItsLabelsAreNotCopied(String label, String owner) {
    ObjectDraft owned =
        versionsFor("catalog/owned", "a").label(label, "teams").label(Names.TENANT, "a");
    log.put(owned, release("a/app", "catalog/v1"));
    log.delete(owned);

    RevocationReport report =
        ask(Question.REVOCATION, "id", results.trail(Revocation.class).get(0).getId()).get(0);

    assertThat(report.advice()).singleElement().asString().contains(owner, "Make the change there");
    assertThat(report.manifest()).contains("name: owned-restored").doesNotContain("labels");
    assertThat(ask(Question.EXPLAIN, "object", "Release/a/app").get(0).advice())
        .isEqualTo(report.advice());
  }

  private static ObjectDraft versionsFor(String id, String namespace) {
    return grant(id, Kind.RELEASE, namespace, Kind.COMPONENT_VERSION);
  }

  private static ObjectDraft randomGrant(String name, Random random) {
    return grant(
        "catalog/" + name,
        Stream.of("a", "b", "c")
            .flatMap(
                namespace -> REFERRERS.stream().map(kind -> SolarObjects.from(kind, namespace)))
            .filter(any -> random.nextBoolean())
            .toList(),
        REFERENCED.stream().map(SolarObjects::to).filter(any -> random.nextInt(4) > 0).toList());
  }

  private void apply(ObjectDraft... applied) {
    Stream.of(applied).forEach(grant -> grants.put(grant.id(), grant));
    log.put(applied);
  }

  /** Each record takes a second. */
  private void pass(int seconds) {
    IntStream.range(0, seconds).forEach(n -> log.put(release("idle/app-" + n, "v1")));
  }

  private Set<Permission> permissions() {
    return new HashSet<>(
        grants.values().stream().flatMap(grant -> Permissions.of(grant.state()).stream()).toList());
  }

  private static Permission permission(End from, End to) {
    return new Permission(
        new GrantFrom(from.group(), from.kind(), from.namespace()),
        new GrantTo(to.group(), to.kind()),
        to.namespace());
  }

  private Map<String, String> verdicts(String... terms) {
    return ask(Question.UNUSED, terms).stream()
        .collect(toMap(item -> item.from().toString(), Unused::verdict));
  }

  private <T> List<T> ask(Question<T> question, String... namesAndValues) {
    Terms terms = new Terms(log.time());
    for (int at = 0; at < namesAndValues.length; at += 2) {
      terms.with(namesAndValues[at], namesAndValues[at + 1]);
    }
    return exports.ask(
        log,
        queries -> question.asking().ask(queries, terms, question.window(terms), Page.ALL).items());
  }
}
