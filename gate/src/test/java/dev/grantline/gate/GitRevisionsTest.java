package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.ROLLOUTS;
import static dev.grantline.gate.Yaml.release;
import static dev.grantline.gate.Yaml.target;
import static dev.grantline.gate.report.FindingType.ACCESS_REVOKED;
import static dev.grantline.gate.report.FindingType.UNREADABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.gate.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitRevisionsTest {
  @TempDir Path elsewhere;
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("apps/release.yaml", RELEASE)
            .write("grants/grant.yaml", GRANT);
  }

  @Test
  void theMergeBaseIsComparedWithTheProposedCommit() {
    String mergeBase = project.branch().git("rev-parse", "HEAD");
    String head = project.commit().git("rev-parse", "HEAD");
    project.git("switch", "main");
    project.write("grants/later.yaml", ROLLOUTS).commit().delete("grants/grant.yaml");

    Report report = project.gate("main", "change");

    assertThat(report.findings()).isEmpty();
    assertThat(report.sides()).isEqualTo(new Report.Sides(mergeBase, head, false));
  }

  @Test
  void theWorkingTreeIsProposedWithoutWhatGitIgnoresAndIsLeftAlone() throws IOException {
    project
        .write(".gitignore", "out/\n")
        .branch()
        .write("out/copy.yaml", GRANT)
        .write("apps/new.yaml", release("x/new", "catalog/v1"));
    Files.delete(project.root().resolve("grants/grant.yaml"));
    String status = project.git("status", "--porcelain", "--ignored");

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked", "NotGranted");
    assertThat(project.git("status", "--porcelain", "--ignored")).isEqualTo(status);
  }

  @Test
  void whatASparseCheckoutLeavesOutIsNotDeleted() {
    project.branch().git("sparse-checkout", "set", "apps");

    assertThat(project.root().resolve("grants")).doesNotExist();
    assertThat(project.gate().verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");
  }

  @Test
  void aShallowCloneIsToldHowToDeepen() {
    project
        .branch()
        .commit()
        .git(
            "clone",
            "--depth=1",
            "--no-single-branch",
            project.root().toUri().toString(),
            elsewhere.toString());
    TestRepository clone = new TestRepository(elsewhere, TestRepository.ON_PATH);

    assertThatThrownBy(() -> clone.gate("origin/main", null))
        .hasMessageContainingAll("no merge base", "--unshallow", "fetch-depth: 0");
    clone.git("fetch", "--unshallow", "origin", "+refs/heads/*:refs/remotes/origin/*");
    assertThat(clone.gate("origin/main", null).blocks()).isFalse();
  }

  @Test
  void mistakesInTheArgumentsAreErrorsAndNotPasses() {
    project.write("docs/values.yaml", "a: 1\n").branch();

    assertThatThrownBy(() -> project.gate("docs"))
        .hasMessageContaining("Found no object of solar.opendefense.cloud on either side");
    assertThatThrownBy(() -> project.gate("aps")).hasMessageContaining("on neither side");
    assertThatThrownBy(() -> project.gate("--all", null))
        .hasMessageContaining("There is no commit \"--all\"");
  }

  @Test
  void aDeletedDirectoryCanStillBeNamed() {
    assertThat(only(ACCESS_REVOKED, project.branch().delete("grants").gate("grants")).blocks())
        .isFalse();
  }

  @Test
  void aChangeCannotSwitchOffItsOwnCheck() {
    project.write(".grantline.yaml", "block: PermissionAdded\n").branch();
    project
        .write(".grantline.yaml", "exclude: [apps, grants]\n")
        .write(".gitattributes", "* export-ignore\n");

    Report report =
        project
            .delete("grants/grant.yaml")
            .write("grants/new.yaml", ROLLOUTS)
            .commit()
            .gate("main", "HEAD");

    assertThat(blocking(report)).containsExactly("AccessRevoked", "PermissionAdded");
    assertThat(gaps(report)).contains("settings are read from the merge base");
  }

  @Test
  void brokenSettingsCannotBeMergedButCanBeMended() {
    project.branch().write(".grantline.yaml", "exlude: [apps]\n");

    assertThat(only(UNREADABLE, project.gate()).message())
        .contains("exlude is unknown; the keys are");
    assertThatThrownBy(() -> project.commit().gate("HEAD", null))
        .hasMessageContaining("exlude is unknown");
    assertThat(gaps(project.write(".grantline.yaml", "").gate("HEAD", null)))
        .contains("No settings were used");
  }

  @Test
  void linksAreFollowedInsideTheRepositoryAndNeverOutOfIt() throws IOException {
    Path link = project.root().resolve("apps/grant.yaml");
    Files.createSymbolicLink(link, Path.of("../grants/grant.yaml"));
    Files.createSymbolicLink(project.root().resolve("apps/loop"), Path.of("."));
    project.branch();
    assertThat(project.gate("apps").verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");
    assertThat(project.gate().verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");

    Path outside = Files.writeString(elsewhere.resolve("grant.yaml"), GRANT);
    for (Path target : List.of(outside, link.getParent().relativize(outside))) {
      Files.delete(link);
      Files.createSymbolicLink(link, target);
      assertThat(only(UNREADABLE, project.gate("apps")).message())
          .contains("leads out of the repository");
      assertThat(blocking(project.commit().gate("main", "HEAD"))).containsExactly("Unreadable");
    }
  }

  @Test
  void aSubmoduleIsNotCovered() {
    String commit = project.branch().git("rev-parse", "HEAD");
    project.git("update-index", "--add", "--cacheinfo", "160000," + commit + ",vendor");

    assertThat(gaps(project.gate())).contains("vendor: is in a submodule");
  }

  @Test
  void aRevocationThatSeemsIdleNamesWhatThePathsLeaveOut() {
    assertThat(project.branch().gate("grants").notCovered()).isEmpty();
    assertThat(gaps(project.delete("grants").gate("grants")))
        .contains("outside the paths, as in apps/release.yaml");
  }
}
