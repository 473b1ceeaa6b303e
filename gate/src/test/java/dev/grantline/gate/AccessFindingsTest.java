package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.TestRepository.rows;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.ROLLOUTS;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.Yaml.object;
import static dev.grantline.gate.Yaml.profile;
import static dev.grantline.gate.Yaml.release;
import static dev.grantline.gate.Yaml.target;
import static dev.grantline.gate.report.FindingType.ACCESS_REVOKED;
import static dev.grantline.gate.report.FindingType.NOT_GRANTED;
import static dev.grantline.gate.report.FindingType.PERMISSION_ADDED;
import static dev.grantline.gate.report.FindingType.TARGETING_CHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessFindingsTest {
  private TestRepository project;

  @BeforeEach
  void rollOut(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("release.yaml", RELEASE)
            .write("grant.yaml", "# Ours.\n" + GRANT)
            .write("profile.yaml", profile("provider/rollout", "prod"))
            .write("rollouts.yaml", ROLLOUTS)
            .write("east.yaml", target("user/east", "prod"))
            .write("lab.yaml", target("user/lab", "test"))
            .branch();
  }

  @Test
  void aChangeThatAltersNothingPasses() {
    Report report =
        project
            .delete("grant.yaml")
            .write("moved/grant.yml", GRANT.replace("releases", "renamed"))
            .gate();

    assertThat(report.findings()).isEmpty();
    assertThat(report.verdict()).isEqualTo("Passed: nothing blocks in 6 objects.");
  }

  @Test
  void deletingAGrantInUseNamesWhoLosesAccessAndWhereTheGrantWas() {
    Finding finding = only(ACCESS_REVOKED, project.delete("grant.yaml").gate());

    assertThat(finding.blocks()).isTrue();
    assertThat(finding.place()).hasToString("grant.yaml:2 at the base");
    assertThat(rows(finding))
        .containsExactly("Release provider/app -> ComponentVersion catalog/v1");
  }

  @Test
  void aLostPermissionThatNothingUsesIsOnlyReported() {
    Report report = project.delete("grant.yaml").delete("release.yaml").gate();

    assertThat(report.blocks()).isFalse();
    assertThat(rows(only(ACCESS_REVOKED, report)))
        .containsExactly("any Release in provider -> any ComponentVersion in catalog");
  }

  @ParameterizedTest
  @CsvSource({"ReleaseBinding, ''", "Profile, ' (its ReleaseBinding)'"})
  void aRolloutNeedsBothEntriesOfItsGrant(String kept, String note) {
    Report report =
        project.write("rollouts.yaml", grant("user/rollouts", "Target", "provider", kept)).gate();

    assertThat(blocking(report)).containsExactly("AccessRevoked");
    assertThat(rows(only(ACCESS_REVOKED, report)))
        .containsExactly("Profile provider/rollout -> Target user/east" + note);
  }

  @Test
  void labelsAndSelectorsChangeTargeting() {
    Finding relabelled =
        only(
            TARGETING_CHANGED,
            project.write("east.yaml", target("user/east", "production")).gate());
    project.git("restore", ".");
    Finding reselected =
        only(
            TARGETING_CHANGED,
            project.write("profile.yaml", profile("provider/rollout", "test")).gate());

    assertThat(relabelled.place()).hasToString("east.yaml:1");
    assertThat(rows(relabelled))
        .containsExactly("Profile provider/rollout -> Target user/east (lost through its labels)");
    assertThat(reselected.place()).hasToString("profile.yaml:1");
    assertThat(rows(reselected))
        .containsExactly(
            "Profile provider/rollout -> Target user/east (lost through the selector)",
            "Profile provider/rollout -> Target user/lab (gained through the selector)");
  }

  @Test
  void aNewGrantThatBringsExistingTargetsIntoSightChangesTargeting() {
    project.delete("rollouts.yaml").commit().write("rollouts.yaml", ROLLOUTS);

    Report report = project.gate("HEAD", null);

    assertThat(rows(only(TARGETING_CHANGED, report)))
        .singleElement()
        .asString()
        .contains("user/east (gained through a new grant)");
    assertThat(only(PERMISSION_ADDED, report).blocks()).isFalse();
  }

  @Test
  void anInvalidSelectorIsInvalidAndUndeploysNothing() {
    assertThat(blocking(project.write("profile.yaml", profile("provider/rollout", "'*'")).gate()))
        .containsExactly("Invalid");
  }

  @Test
  void thePrintedGrantSettlesAnUngrantedReference() {
    Finding finding =
        only(NOT_GRANTED, project.write("other.yaml", release("other/app", "catalog/v1")).gate());

    assertThat(finding.place()).hasToString("other.yaml:1");
    assertThat(finding.notes().get(0))
        .contains("catalog/releases has no from entry for Release in other");
    assertThat(project.write("fix.yaml", finding.fix()).gate().blocks()).isFalse();
  }

  @Test
  void anUngrantedReferenceBlocksOnlyWhileItIsNewOrEdited() {
    project.write("other.yaml", release("other/app", "catalog/v1")).commit();

    assertThat(project.gate("HEAD", null).findings()).isEmpty();
    assertThat(gaps(project.gate("HEAD", null)))
        .startsWith(
            "other.yaml:1: no grant covers Release other/app -> ComponentVersion catalog/v1 on either side");
    assertThat(
            blocking(
                project.write("other.yaml", release("other/app", "catalog/v2")).gate("HEAD", null)))
        .containsExactly("NotGranted");
  }

  @Test
  void aNewMatchWhoseBindingIsNotGrantedBlocks() {
    project.write(
        "half.yaml",
        documents(grant("far/half", "Target", "provider", "Profile"), target("far/west", "prod")));

    assertThat(only(NOT_GRANTED, project.gate()).fix()).contains("kind: ReleaseBinding");
  }

  @Test
  void newObjectsAreExpandedToOneRowPerTarget() {
    String binding =
        object(
            "ReleaseBinding",
            "provider/pin",
            "releaseRef: {name: next}\ntargetRef: {name: lab, namespace: user}");
    String profile = profile("provider/second", "prod").replace("name: app", "name: next");
    Report report =
        project
            .write(
                "new.yaml",
                documents(
                    release("provider/next", "catalog/v2"),
                    profile,
                    binding,
                    target("user/west", "prod")))
            .gate();

    assertThat(report.blocks()).isFalse();
    assertThat(report.findings())
        .extracting(Finding::message, finding -> finding.rows().size())
        .containsExactly(
            tuple("Release provider/next is new, and reaches 3 Targets:", 3),
            tuple("Profile provider/second is new, and reaches 2 Targets:", 2),
            tuple("Target user/west is new, and is reached by 2 rollouts:", 2));
  }

  @Test
  void aDeletedProfileTakesItsReleaseFromItsTargetsUnlessAnotherGivesIt() {
    Report report = project.delete("profile.yaml").gate();

    assertThat(blocking(report)).containsExactly("TargetingChanged");
    assertThat(rows(only(TARGETING_CHANGED, report)))
        .containsExactly("Profile provider/rollout -> Target user/east (Release app)");
    assertThat(project.write("renamed.yaml", profile("provider/renamed", "prod")).gate().blocks())
        .isFalse();
  }

  @Test
  void aReferenceThatLosesItsObjectIsReported() {
    Finding removed = only(FindingType.NOT_FOUND, project.delete("release.yaml").gate());
    project.git("reset", "--hard");
    project.write(
        "profile.yaml", profile("provider/rollout", "prod").replace("name: app", "name: ap"));
    Finding mistyped = only(FindingType.NOT_FOUND, project.gate());

    assertThat(removed.place()).hasToString("release.yaml:1 at the base");
    assertThat(rows(removed)).containsExactly("Profile provider/rollout -> Release provider/app");
    assertThat(mistyped.place()).hasToString("profile.yaml:1");
    assertThat(rows(mistyped)).containsExactly("Profile provider/rollout -> Release provider/ap");
  }

  @Test
  void aTargetNeedsTheEntryForItsRenderArtifacts() {
    project
        .write(
            "west.yaml",
            object("Target", "user/west", "renderRegistryRef: {name: charts, namespace: infra}"))
        .write("infra.yaml", grant("infra/charts", "Registry", "user", "Target", "RenderArtifact"))
        .commit()
        .write("infra.yaml", grant("infra/charts", "Registry", "user", "Target"));

    Finding finding = only(ACCESS_REVOKED, project.gate("HEAD", null));

    assertThat(finding.blocks()).isTrue();
    assertThat(rows(finding))
        .containsExactly("Target user/west -> Registry infra/charts (its RenderArtifacts)");
  }
}
