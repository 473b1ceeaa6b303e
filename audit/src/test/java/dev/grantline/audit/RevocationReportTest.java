package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Revocation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevocationReportTest {
  private static final ObjectDraft VERSIONS =
      grant("catalog/versions", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION)
          .label("team", "no");
  private static final ObjectDraft REGISTRIES =
      grant("provider/registries", Kind.TARGET, "user", Kind.REGISTRY);
  private static final ObjectDraft TARGETS =
      grant(
          "user/targets",
          List.of(
              SolarObjects.from(Kind.PROFILE, "provider"),
              SolarObjects.from(Kind.RELEASE_BINDING, "provider")),
          List.of(SolarObjects.to(Kind.TARGET)));
  private static final ObjectDraft PROFILE = profile("provider/all", "app");

  private final RecordedResults results = new RecordedResults();
  private final Replay replay = Replay.whole(results);
  private final ChainedLog log = new ChainedLog("hub", entry -> replay.apply(entry.logged()));
  private ExportFixture exports;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(
        VERSIONS,
        REGISTRIES,
        TARGETS,
        PROFILE,
        release("provider/app", "catalog/v1"),
        target("user/east", "provider/charts"),
        releaseBinding("provider/app-east", "user/east", "app").ownedBy(PROFILE));
  }

  @Test
  void listsEveryAccessWhereTheAlertHasASampleAndGivesTheGrantBack() {
    IntStream.range(1, 30).forEach(i -> log.put(release("provider/app-" + i, "catalog/v1")));
    log.delete(VERSIONS);
    RevocationReport report = answer().items().get(0);

    assertThat(report.cause()).isEqualTo("ReferenceGrant catalog/versions deleted");
    assertThat(report.permissions()).hasSize(1);
    assertThat(report.affected()).hasSize(30).allMatch(item -> item.change().equals("Revoked"));
    assertThat(effect())
        .contains("stay as last rendered", "provider/app lost its ComponentVersion");
    assertThat(PrintedManifestParser.objects(report.manifest()))
        .singleElement()
        .returns(VERSIONS.id(), ObjectDraft::id)
        .returns(VERSIONS.state().getSpec(), back -> back.state().getSpec())
        .returns(VERSIONS.state().getLabels(), back -> back.state().getLabels());
  }

  @Test
  void anEditLosesOnlyWhatNoOtherGrantCovers() {
    log.put(grant("user/bindings", Kind.RELEASE_BINDING, "provider", Kind.TARGET));
    log.put(grant("user/targets", List.of(), List.of()));
    RevocationReport report = answer().items().get(0);

    assertThat(report.permissions()).map(lost -> lost.from().kind()).containsExactly("Profile");
    assertThat(PrintedManifestParser.objects(report.manifest()))
        .flatExtracting(back -> Permissions.of(back.state()))
        .map(permission -> permission.getFrom().getKind())
        .containsExactly("Profile");
    assertThat(effect()).contains("lost its last binding");
  }

  @Test
  void aTargetThatLosesItsRegistryStalls() {
    log.delete(REGISTRIES);
    assertThat(effect()).contains("stay as last rendered", "lost its Registry");
  }

  @Test
  void aTargetThatKeepsAnotherBindingLosesTheWorkload() {
    log.put(releaseBinding("user/own", "east", "agent"));
    log.delete(TARGETS);
    assertThat(effect()).contains("removes the workloads of Release provider/app");
  }

  @Test
  void aReleaseThatIsStillBoundByHandIsNotRemoved() {
    log.put(releaseBinding("provider/by-hand", "user/east", "app"));
    log.put(grant("user/targets", Kind.RELEASE_BINDING, "provider", Kind.TARGET));
    assertThat(effect()).startsWith("Nothing changes");
  }

  @Test
  void aTargetThatDoesNotExistHasNoWorkloads() {
    log.put(releaseBinding("provider/dangling", "user/gone", "app"));
    log.delete(TARGETS);
    assertThat(answer().items().get(0).workloads())
        .map(workload -> workload.target().name())
        .containsExactly("east");
  }

  @Test
  void oneThatASnapshotFoundComesWithItsGap() {
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(VERSIONS);
    log.end();
    Answer<RevocationReport> answer = answer();
    assertThat(answer.items().get(0).cause()).endsWith("(found by a snapshot)");
    assertThat(answer.items().get(0).notBefore()).isEqualTo(answer.gaps().get(0).from());
    assertThat(answer.gaps()).singleElement().returns(log.time(), gap -> gap.to());
  }

  @Test
  void anUnknownIdIsAnError() {
    assertThatThrownBy(
            () -> exports.ask(log, queries -> RevocationReport.of("f00", log.time(), queries)))
        .hasMessageContaining("There is no revocation \"f00\"");
  }

  private String effect() {
    return Iterables.getOnlyElement(answer().items().get(0).workloads()).effect();
  }

  private Answer<RevocationReport> answer() {
    String id = Iterables.getOnlyElement(results.trail(Revocation.class)).getId();
    return exports.ask(log, queries -> RevocationReport.of(id, log.time(), queries));
  }
}
