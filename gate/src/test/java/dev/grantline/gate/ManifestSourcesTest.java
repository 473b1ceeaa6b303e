package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.Yaml.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.tree.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestSourcesTest {
  private static final String BARE_RELEASE = release("app", "catalog/v1");
  private static final String BARE_GRANT =
      grant("releases", "ComponentVersion", "provider", "Release");
  private static final String CLUSTERS =
      """
      clusters:
      - {name: east, server: "https://east.example", labels: {solar: "yes"}}
      - {name: lab, server: "https://lab.example"}
      """;

  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("teams/provider/release.yaml", BARE_RELEASE)
            .write("teams/catalog/grant.yaml", BARE_GRANT);
  }

  private TestRepository withApplications() {
    return project
        .write(
            "argo/provider.yaml",
            application("provider", "hub", "provider", "path: teams/provider"))
        .write(
            "argo/catalog.yaml",
            application(
                "catalog", "hub", "catalog", "path: teams/catalog, directory: {exclude: 'old-*'}"));
  }

  private static String set(String generator, boolean go, String destination) {
    return """
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {name: teams}
        spec:
          goTemplate: %s
          generators: [%s]
          template:
            metadata: {name: all, annotations: {note: '{{ printf "%%s" .name }}'}}
            spec:
              destination: %s
              source: {repoURL: "git@git.example:fleet.git", path: all}
        """
        .formatted(go, generator, destination);
  }

  @Test
  void applicationsOutsideThePathsGiveClustersAndNamespaces() {
    assertThat(blocking(withApplications().branch().delete("teams/catalog").gate("teams")))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void namingOnlyANewFileDoesNotMakeItsApplicationNew() {
    withApplications().branch().write("teams/provider/local.yaml", release("local", "v1"));

    assertThat(project.gate("teams/provider/local.yaml").findings())
        .extracting(Finding::message)
        .containsExactly("Release provider/local is new, and reaches 0 Targets.");
  }

  @Test
  void settingsGiveClustersAndNamespaces() {
    project.write(
        ".grantline.yaml",
        """
        sources:
        - {path: teams/provider, namespace: provider, clusters: [east, west]}
        - {path: teams/catalog, namespace: catalog, cluster: east}
        """);

    assertThat(blocking(project.branch().delete("teams/catalog").gate()))
        .containsExactly("AccessRevoked east");
  }

  @Test
  void whatAnApplicationStopsDeployingIsRevokedThoughTheFileStays() {
    withApplications().branch().delete("argo/catalog.yaml");
    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
    assertThat(gaps(project.gate())).contains("teams/catalog/grant.yaml: no Application");

    withApplications()
        .write(
            "argo/catalog.yaml", application("catalog", "lab", "catalog", "path: teams/catalog"));
    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");

    withApplications().delete("teams/catalog");
    assertThat(
            blocking(
                project
                    .write("teams/catalog/sub/grant.yaml", BARE_GRANT)
                    .write("teams/catalog/old-grant.yaml", BARE_GRANT)
                    .gate()))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void looseFilesJoinTheOnlyClusterEvenIfTheChangeAddsAnother() {
    project
        .write(
            "argo/provider.yaml",
            application("provider", "hub", "provider", "path: teams/provider"))
        .write("grant.yaml", GRANT)
        .branch();
    project
        .delete("grant.yaml")
        .write(
            "argo/catalog.yaml", application("catalog", "lab", "catalog", "path: teams/catalog"));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void anApplicationOfAnotherRepositoryIsNotCovered() {
    withApplications().git("remote", "add", "origin", "git@git.example:fleet");
    String foreign =
        application("theirs", "hub", "x", "path: teams/provider")
            .replace("git.example/fleet", "user:secret@git.example/theirs");

    Report report = project.branch().write("argo/theirs.yaml", foreign).gate();

    assertThat(report.findings()).isEmpty();
    assertThat(gaps(report))
        .contains("argo/theirs.yaml:1: Application theirs takes its files from git.example/theirs")
        .doesNotContain("secret");
  }

  @Test
  void anApplicationThatEscapesTheGateIsUnreadable() {
    withApplications().branch();

    for (String source :
        List.of(
            "path: teams/catalog, plugin: {name: x}",
            "path: ../outside",
            "path: teams/typo",
            "chart: grants")) {
      assertThat(
              blocking(
                  project
                      .write("argo/catalog.yaml", application("catalog", "hub", "catalog", source))
                      .gate()))
          .as(source)
          .containsExactly("Unreadable");
    }
  }

  @Test
  void aPinnedApplicationIsCheckedWhenItsPinMoves() {
    withApplications().commit().git("tag", "v1.0");
    project
        .write(
            "argo/catalog.yaml",
            application("catalog", "hub", "catalog", "path: teams/catalog, targetRevision: v1.0"))
        .branch();
    project
        .write("teams/catalog/grant.yaml", BARE_GRANT.replace("provider", "other"))
        .commit()
        .git("tag", "v2.0");
    assertThat(project.gate().findings()).isEmpty();

    project.write(
        "argo/catalog.yaml",
        application("catalog", "hub", "catalog", "path: teams/catalog, targetRevision: v2.0"));
    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void aListGeneratorIsExpandedPerCluster() {
    String generator =
        "{list: {elements: [{cluster: east, team: provider}, {cluster: west, team: provider}, {cluster: lab, team: x}]}}";
    project.write(
        "set.yaml", set(generator, false, "{name: '{{cluster}}', namespace: '{{ team }}'}"));

    assertThat(blocking(withoutItsGrant()))
        .containsExactly("AccessRevoked east", "AccessRevoked west");
  }

  @Test
  void aClusterGeneratorSelectsFromTheSettingsAndFromSecrets() {
    String generator =
        "{clusters: {selector: {matchLabels: {solar: 'yes'}}, values: {team: PROVIDER}}}";
    String secret =
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: w, labels: {argocd.argoproj.io/secret-type: cluster, solar: "yes"}}
        data: {name: d2VzdA==}
        stringData: {server: "https://west.example"}
        """;
    project.write(".grantline.yaml", CLUSTERS).write("west.yaml", secret);
    project.write(
        "set.yaml",
        set(
            generator,
            true,
            "{server: '{{ .server }}', namespace: '{{ index .values \"team\" | lower }}'}"));

    assertThat(blocking(withoutItsGrant()))
        .containsExactly("AccessRevoked east", "AccessRevoked west");
  }

  @Test
  void otherGeneratorsAreNotCoveredAndCannotBeSwitchedTo() {
    String destination = "{name: hub, namespace: provider}";
    project
        .write("all/all.yaml", documents(RELEASE, GRANT))
        .write("set.yaml", set("{list: {elements: [{a: b}]}}", false, destination))
        .branch();
    project.write("set.yaml", set("{scmProvider: {}}", false, destination));

    assertThat(blocking(project.gate())).containsExactly("Unreadable");
    assertThat(gaps(project.commit().gate("HEAD", null)))
        .contains("ApplicationSet teams has a scmProvider generator");
    assertThat(project.gate("HEAD", null).blocks()).isFalse();
  }

  @Test
  void aMissingToolIsNotCovered(@TempDir Path bin) throws IOException {
    Files.createSymbolicLink(bin.resolve("git"), TestRepository.ON_PATH.find("git").orElseThrow());
    TestRepository bare =
        new TestRepository(project.root(), new Programs(List.of(bin), Duration.ofSeconds(60)));
    bare.write("grant.yaml", GRANT)
        .write("chart/Chart.yaml", "name: x\n")
        .write("base/kustomization.yaml", "resources: []\n");

    Report report = bare.branch().gate();

    assertThat(report.blocks()).isFalse();
    assertThat(gaps(report)).contains("helm is not on PATH", "neither kustomize nor kubectl");
  }

  @Test
  void aProgramThatHangsIsEnded() {
    Programs hasty = new Programs(List.of(), Duration.ofMillis(50));

    assertThatThrownBy(() -> hasty.run(new ProcessBuilder("sleep", "600")))
        .hasMessageContaining("sleep did not finish");
  }

  private Report withoutItsGrant() {
    return project
        .write("all/release.yaml", BARE_RELEASE)
        .write("all/grant.yaml", GRANT)
        .branch()
        .delete("all/grant.yaml")
        .gate("all");
  }
}
