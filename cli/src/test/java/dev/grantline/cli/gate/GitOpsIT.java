package dev.grantline.cli.gate;

import static dev.grantline.gate.TestRepository.account;
import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.configMap;
import static dev.grantline.gate.Yaml.documents;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.gate.TestRepository;
import dev.grantline.gate.report.ChangedFile;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.TextReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Repositories as Argo CD and Flux deploy them, with the real helm and kustomize. */
class GitOpsIT {
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, ExternalPrograms.require("helm", "kustomize"))
            .write("provider/release.yaml", RELEASE);
  }

  static Stream<GitOpsLayouts.Layout> layouts() {
    return Stream.concat(GitOpsLayouts.ARGO.stream(), GitOpsLayouts.FLUX.stream());
  }

  /**
   * The property: whichever one file changes, the report has the right answer or names that file. A
   * comment revokes nothing, and a change of the admitted namespace does.
   */
  @ParameterizedTest
  @MethodSource("layouts")
  void aChangeToAnyOneFileIsJudgedRightlyOrNamed(GitOpsLayouts.Layout layout) {
    Map<String, String> before = new TreeMap<>(layout.files().apply("provider"));
    Map<String, String> narrowed = layout.files().apply("other");
    before.forEach(project::write);
    project.branch();
    assertThat(narrowed).isNotEqualTo(before);

    before.forEach(
        (file, content) -> {
          boolean revokes = !narrowed.get(file).equals(content);
          Report report =
              project.write(file, revokes ? narrowed.get(file) : content + "\n\n").gate();
          project.write(file, content);

          String text = file + ":\n" + TextReport.terminal(report);
          if (layout.understood()) {
            assertThat(blocking(report))
                .as(text)
                .isEqualTo(revokes ? List.of("AccessRevoked hub") : List.of());
            assertThat(report.changedFiles())
                .as(text)
                .extracting(ChangedFile::file)
                .containsExactly(file);
            assertThat(revokes && report.changedFiles().get(0).isNotCovered()).as(text).isFalse();
          } else if (revokes) {
            assertThat(account(report)).as(text).containsExactly(file + " NotCovered");
          }
        });
  }

  /** Every file of a layout that is understood is needed, or is overridden by one that is. */
  @Test
  void aRandomFileThatIsDeletedOrBrokenNeverPassesInSilence() {
    Random random = new Random(Long.getLong("seed", 1));
    Set<String> dispensable =
        Set.of(
            "env/a.yaml",
            "chart/values.yaml",
            "chart/templates/web.yaml",
            "grants/other.yaml",
            "apps/root.yaml",
            "apps/kustomization.yaml",
            "base/kustomization.yaml");
    project.branch();
    for (GitOpsLayouts.Layout layout :
        layouts().filter(GitOpsLayouts.Layout::understood).toList()) {
      Map<String, String> files = new TreeMap<>(layout.files().apply("provider"));
      files.forEach(project::write);
      List<String> needed =
          files.keySet().stream()
              .filter(file -> !dispensable.contains(file) && !file.contains("flux-system/"))
              .toList();
      String file = needed.get(random.nextInt(needed.size()));
      project.commit();

      Report report =
          (random.nextBoolean() ? project.delete(file) : project.write(file, "{broken"))
              .gate("HEAD", null);

      assertThat(report.blocks() || account(report).contains(file + " NotCovered"))
          .as("%s of %s:%n%s", file, layout, TextReport.terminal(report))
          .isTrue();
      project.git("reset", "--hard", "main");
    }
  }

  @Test
  void oneFluxClusterCannotHideWhatAnotherLoses() {
    String admitting = GitOpsLayouts.flux("postBuild: {substitute: {who: provider}}");
    project
        .commit()
        .delete("provider")
        .write("grants/all.yaml", documents(RELEASE, GitOpsLayouts.grantTo("'${who}'")))
        .write("clusters/lab/grants.yaml", admitting)
        .write("clusters/hub/grants.yaml", admitting)
        .branch()
        .write("clusters/hub/grants.yaml", admitting.replace("provider", "other"));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void aKustomizationThatLeavesItsParentIsUndeployed() {
    String child = GitOpsLayouts.flux("");
    project
        .write("clusters/hub/root.yaml", child.replace("grants", "stack"))
        .write("stack/keep.yaml", configMap("catalog/keep", ""))
        .write("stack/grants.yaml", child)
        .write("grants/grant.yaml", GRANT)
        .branch()
        .delete("stack/grants.yaml")
        .write("disabled/grants.yaml", child);

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void aBuildOptionThatIsTakenAwayBreaksWhatNeedsIt() {
    project
        .write("app.yaml", application("grants", "hub", "catalog", "path: grants"))
        .write("grants/kustomization.yaml", "helmCharts: [{name: chart}]")
        .write("grants/charts/chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
        .write("grants/charts/chart/templates/grant.yaml", GRANT)
        .write("argocd.yaml", configMap("argocd-cm", "kustomize.buildOptions: --enable-helm"))
        .branch()
        .write("argocd.yaml", configMap("argocd-cm", "kustomize.buildOptions: --enable-exec"));

    Report report = project.gate();

    assertThat(only(FindingType.UNREADABLE, report).message()).contains("without --enable-helm");
    assertThat(gaps(report)).contains("does not pass: --enable-exec");
  }
}
