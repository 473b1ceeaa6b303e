package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.account;
import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.gitOps;
import static dev.grantline.gate.Yaml.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.TextReport;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every changed file is rendered, is shown to be beside the point, or is not covered. */
class ChangedFilesTest {
  private static final String DEPLOYMENT =
      "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n";
  private static final String CATALOG = application("catalog", "hub", "catalog", "path: catalog");

  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("provider/release.yaml", RELEASE)
            .write("catalog/grant.yaml", GRANT)
            .write("apps/catalog.yaml", CATALOG);
  }

  @Test
  void whatIsRenderedOrBesideThePointPassesPlainly() {
    project
        .write(".grantline.yaml", "exclude: [drafts]")
        .branch()
        .write("README.md", "solar.opendefense.cloud")
        .write("catalog/grant.yaml", "# Ours.\n" + GRANT)
        .write("drafts/x.cue", "x: 1")
        .write("main.go", "package main")
        .write("web.yaml", DEPLOYMENT);

    Report report = project.gate();

    assertThat(account(report))
        .containsExactly(
            "README.md Unrelated",
            "catalog/grant.yaml Rendered",
            "drafts/x.cue Unrelated",
            "main.go Unrelated",
            "web.yaml Unrelated");
    assertThat(report.verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");
    assertThat(project.commit().gate("main", "change").changedFiles())
        .isEqualTo(report.changedFiles());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          helmfile.yaml      | releases: []
          lib/grant.libsonnet | {}
          deploy.sh          | kubectl delete rg --all
          env/values.yaml    | consumer: other
          policy.yaml        | {apiVersion: kyverno.io/v1, kind: Policy, metadata: {name: a}, spec: {apiVersion: solar.opendefense.cloud/v1alpha1}}
          fleet.yaml         | {apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, metadata: {name: a}}
          """)
  void whatAnotherToolMayReadIsNotCovered(String file, String content) {
    Report report = project.branch().write(file, content).gate();

    assertThat(account(report)).containsExactly(file + " NotCovered");
    assertThat(gaps(report)).startsWith(file);
    assertThat(report.verdict()).endsWith("1 NOT COVERED, including 1 of 1 changed file.");
  }

  @Test
  void anUncoveredFileCanBlockAndItsApprovalDoesNotStretchToALaterPush() {
    project.branch().write("helmfile.yaml", "releases: []");
    Finding finding =
        only(FindingType.NOT_COVERED, project.blocking(FindingType.NOT_COVERED).gate());
    project.blocking(FindingType.NOT_COVERED, finding.id());

    assertThat(finding.blocks()).isTrue();
    assertThat(project.gate().blocks()).isFalse();
    assertThat(project.write("helmfile.yaml", "releases: [a]").gate().blocks()).isTrue();
  }

  @Test
  void theFilesOfAPluginAndTheValuesOfAChartFromElsewhereAreNotCovered() {
    project
        .write(
            "apps/plugin.yaml", application("plugin", "hub", "x", "path: odd, plugin: {name: a}"))
        .write("odd/web.yaml", DEPLOYMENT)
        .write(
            "apps/remote.yaml",
            gitOps(
                "Application",
                "remote",
                "sources: [{chart: a, helm: {valueFiles: [$here/notes.txt]}}, {ref: here, repoURL: 'https://git.example/fleet.git'}]"))
        .branch()
        .write("odd/web.yaml", DEPLOYMENT + "spec: {}")
        .write("notes.txt", "consumer: other");

    assertThat(account(project.gate()))
        .containsExactly("notes.txt NotCovered", "odd/web.yaml NotCovered");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          project: other                                             | changes spec.project
          syncPolicy: {managedNamespaceMetadata: {labels: {a: b}}}   | sets spec.syncPolicy.managedNamespaceMetadata
          syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]} | has the sync option RespectIgnore
          fieldOfALaterRelease: true                                 | sets spec.fieldOfALaterRelease
          """)
  void aFieldThatIsNotModelledIsReported(String field, String cause) {
    Report report = project.branch().write("apps/catalog.yaml", CATALOG + "  " + field).gate();

    assertThat(account(report)).containsExactly("apps/catalog.yaml NotCovered");
    assertThat(gaps(report)).contains("Application catalog " + cause);
  }

  @Test
  void aFileOutsideThePathsIsNotCoveredIfItMayBearOnAccess() {
    project.branch().delete("catalog/grant.yaml").write("other.cue", "x: 1");

    assertThat(account(project.gate("provider")))
        .containsExactly("catalog/grant.yaml NotCovered", "other.cue Unrelated");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "argocd.argoproj.io/hook: Skip",
        "argocd.argoproj.io/hook: PostDelete",
        "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded",
        "kustomize.toolkit.fluxcd.io/ssa: Ignore"
      })
  void anObjectThatIsNoLongerAppliedCountsAsRemoved(String annotation) {
    project
        .branch()
        .write(
            "catalog/grant.yaml",
            GRANT.replace("metadata: {", "metadata: {annotations: {" + annotation + "}, "));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void soDoesAFileWithArgosMarker() {
    project.branch().write("catalog/grant.yaml", "# +argocd:skip-file-rendering\n" + GRANT);

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void ofSeveralSourcesOfOneObjectTheLastWins() {
    String sources =
        "destination: {name: hub}, sources: [{repoURL: a, path: %s}, {repoURL: a, path: %s}]";
    project
        .write("narrow/grant.yaml", GRANT.replace("provider", "other"))
        .write(
            "apps/catalog.yaml",
            gitOps("Application", "catalog", sources.formatted("narrow", "catalog")))
        .branch();

    assertThat(project.gate().notCovered()).isEmpty();
    project.write(
        "apps/catalog.yaml",
        gitOps("Application", "catalog", sources.formatted("catalog", "narrow")));
    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void oneCauseThatHoldsForManyObjectsIsPrintedOnce() {
    for (int n = 0; n < 20; n++) {
      project.write("loose/" + n + ".yaml", release("app-" + n, "v1"));
    }

    assertThat(TextReport.terminal(project.lint(".")))
        .containsOnlyOnce("names no namespace")
        .contains("the same for 19 more");
  }

  @Test
  void aChangeToAnAppProjectIsNotCovered() {
    String open =
        "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {sourceRepos: ['*']}}";
    project
        .write("apps/project.yaml", open)
        .branch()
        .write("apps/project.yaml", open.replace("sourceRepos", "namespaceResourceBlacklist"));

    assertThat(account(project.gate())).containsExactly("apps/project.yaml NotCovered");
  }
}
