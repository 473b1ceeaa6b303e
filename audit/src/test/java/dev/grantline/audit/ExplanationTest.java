package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.registry;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExplanationTest {
  private static final ObjectDraft TARGET = target("user/east", "charts");
  private static final ObjectDraft BINDING =
      releaseBinding("provider/app-east", "user/east", "app");

  private final ChainedLog log = new ChainedLog("hub");
  private ExportFixture exports;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(
        registry("user/charts"),
        TARGET,
        componentVersion("provider/v1", "app"),
        release("provider/app", "v1"));
  }

  @Test
  void aTargetWithoutBindingsListsThoseThatItCannotSeeAndTheFixIsOnePermission() {
    log.put(BINDING);
    Explanation told = explain(TARGET);

    assertThat(reasons(told)).contains("NoReleaseBindings");
    assertThat(told.hops())
        .filteredOn(hop -> !hop.permitted())
        .singleElement()
        .returns("app-east", hop -> hop.from().name())
        .extracting(Explanation.Hop::finding)
        .asString()
        .contains("The Target cannot see this binding");
    assertThat(permissions(told.fix())).containsExactly("user/Target/ReleaseBinding/provider/");
    applyTheFix();
  }

  @Test
  void aGrantThatWasLoggedInPartsPermitsByAllItsEntries() {
    List<GrantFrom> from = new ArrayList<>();
    IntStream.range(0, 30_000)
        .forEach(n -> from.add(SolarObjects.from(Kind.RELEASE_BINDING, "Not a namespace " + n)));
    from.add(SolarObjects.from(Kind.RELEASE_BINDING, "provider"));
    log.put(BINDING, SolarObjects.grant("user/wide", from, List.of(SolarObjects.to(Kind.TARGET))));

    assertThat(log.entries()).anyMatch(entry -> entry.key().contains("ObjectPart"));
    assertThat(reasons(explain(BINDING))).containsExactly("Resolved");
  }

  static Stream<Arguments> nearMisses() {
    GrantFrom bindings = SolarObjects.from(Kind.RELEASE_BINDING, "provider");
    GrantTo targets = SolarObjects.to(Kind.TARGET);
    return Stream.of(
        arguments("provider/g", bindings, targets, "wrong namespace. It belongs in user"),
        arguments("default/g", bindings, targets, "wrong namespace. It belongs in user"),
        arguments(
            "user/g",
            SolarObjects.from(Kind.PROFILE, "provider"),
            targets,
            "no ReleaseBinding entry"),
        arguments(
            "user/g",
            new GrantFrom(Kind.GROUP, "releasebinding", "provider"),
            targets,
            "spells ReleaseBinding as \"releasebinding\""),
        arguments(
            "user/g", bindings, new GrantTo(Kind.GROUP, "targets"), "spells Target as \"targets\""),
        arguments("user/g", bindings, new GrantTo("", "Target"), "gives Target the group \"\""),
        arguments("user/g", SolarObjects.from(Kind.RELEASE_BINDING, "*"), targets, "no wildcards"),
        arguments("user/g", bindings, SolarObjects.to(Kind.REGISTRY), "no to entry for Target"));
  }

  @ParameterizedTest
  @MethodSource("nearMisses")
  void pointsAtANearMiss(String path, GrantFrom from, GrantTo to, String flaw) {
    log.put(BINDING, grant(path, List.of(from), List.of(to)));
    assertThat(explain(TARGET).nearMisses())
        .singleElement()
        .asString()
        .contains("ReferenceGrant " + path, flaw);
    applyTheFix();
  }

  @Test
  void anotherTenantsWorkingGrantIsNoNearMiss() {
    log.put(
        BINDING,
        target("other/west", "charts"),
        grant("other/g", Kind.RELEASE_BINDING, "provider", Kind.TARGET));
    assertThat(explain(TARGET).nearMisses()).isEmpty();
  }

  @Test
  void aGrantThatAnotherBindingUsesIsNoNearMissEvenIfItsTargetIsMissing() {
    log.put(
        BINDING,
        releaseBinding("provider/app-west", "other/west", "app"),
        grant("other/g", Kind.RELEASE_BINDING, "provider", Kind.TARGET));
    assertThat(explain(TARGET).nearMisses()).isEmpty();
  }

  @Test
  void pointsAtABindingThatLostItsNamespace() {
    log.put(releaseBinding("provider/app-east", "east", "app"));
    assertThat(explain(TARGET).nearMisses())
        .singleElement()
        .asString()
        .contains("provider/app-east names no namespace");
  }

  @Test
  void oneFixCoversEveryHop() {
    log.put(BINDING, componentVersion("catalog/v1", "app"), release("provider/app", "catalog/v1"));
    assertThat(permissions(explain(TARGET).fix()))
        .containsExactly(
            "user/Target/ReleaseBinding/provider/", "catalog/ComponentVersion/Release/provider/");
    applyTheFix();
  }

  @Test
  void theFixForAProfileAlsoAdmitsItsBindings() {
    ObjectDraft profile = profile("provider/all", "app");
    log.put(profile);
    assertThat(permissions(explain(profile).fix()))
        .containsExactly("user/Target/Profile/provider/", "user/Target/ReleaseBinding/provider/");
    assertThat(explain(TARGET).fix()).isEqualTo(explain(profile).fix());
  }

  @Test
  void aFixThatLetsSeveralTenantsInComesWithAWarning() {
    log.put(BINDING);
    assertThat(answer(TARGET, log.time()).notes()).isEmpty();
    log.put(releaseBinding("stranger/mine", "user/east", "app"));
    assertThat(answer(TARGET, log.time()).notes())
        .singleElement()
        .asString()
        .contains("several grants");
  }

  @Test
  void theFixNeverReplacesAGrant() {
    log.put(BINDING);
    ObjectDraft namesake =
        grant(
            SolarObjects.path(PrintedManifestParser.objects(explain(TARGET).fix())[0].id()),
            Kind.TARGET,
            "x",
            Kind.REGISTRY);
    log.put(namesake);
    assertThat(PrintedManifestParser.objects(explain(TARGET).fix())[0].id())
        .isNotEqualTo(namesake.id());
    applyTheFix();
  }

  @Test
  void beforeTheLogTheAnswerIsAGap() {
    Answer<Explanation> answer = answer(TARGET, ChainedLog.START);
    assertThat(answer.items().get(0).exists()).isFalse();
    assertThat(answer.gaps()).isNotEmpty();
  }

  @Test
  void anObjectThatWasNeverSeenIsAnError() {
    assertThatThrownBy(() -> explain(target("user/eats", "charts")))
        .hasMessageContaining("never seen Target user/eats");
  }

  private void applyTheFix() {
    log.put(PrintedManifestParser.objects(explain(TARGET).fix()));
    Explanation after = explain(TARGET);
    assertThat(after.fix()).isNull();
    assertThat(after.conditions())
        .map(status -> status.status() + " " + status.reason())
        .containsExactly("True Resolved", "Unknown Pending");
  }

  private static List<String> reasons(Explanation told) {
    return told.conditions().stream().map(Explanation.Status::reason).toList();
  }

  private static List<String> permissions(String yaml) {
    return Stream.of(PrintedManifestParser.objects(yaml))
        .flatMap(grant -> Permissions.of(grant.state()).stream())
        .map(Permissions::key)
        .toList();
  }

  private Explanation explain(ObjectDraft object) {
    return answer(object, log.time()).items().get(0);
  }

  private Answer<Explanation> answer(ObjectDraft object, Instant at) {
    return exports.ask(
        log,
        queries -> Explanation.of(object.id(), Filter.NONE, Window.at(at, log.time()), queries));
  }
}
