package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.clusterSecret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.report.Report;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applications that deploy others, and the many names of a cluster. */
class ArgoApplicationsTest {
  private static final String CATALOG = application("catalog", "hub", "catalog", "path: catalog");
  private static final String BY_SERVER =
      CATALOG.replace("name: hub", "server: 'https://hub.example/'");

  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("provider/release.yaml", RELEASE)
            .write("catalog/grant.yaml", GRANT)
            .write("provider.yaml", application("provider", "hub", "provider", "path: provider"))
            .write("apps/catalog.yaml", CATALOG);
  }

  private static String parent(String name, String source) {
    return application(name, "in-cluster", "argocd", source);
  }

  private TestRepository withCatalogOn(String generator) {
    return project.write(
        "apps/catalog.yaml",
        """
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {name: catalog}
        spec:
          generators: [clusters: %s]
          template:
            metadata: {name: 'catalog-{{name}}'}
            spec:
              destination: {server: '{{server}}'}
              source: {repoURL: "https://git.example/fleet.git", path: catalog}
        """
            .formatted(generator));
  }

  @Test
  void anApplicationThatLeavesItsParentIsUndeployed() {
    project.write("root.yaml", parent("root", "path: apps")).branch();
    project.delete("apps/catalog.yaml").write("disabled/catalog.yaml", CATALOG);

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
    assertThat(gaps(project.gate())).contains("disabled/catalog.yaml: nothing deploys this file");
    assertThat(blocking(project.write("root.yaml", parent("root", "path: disabled")).gate()))
        .isEmpty();
  }

  @Test
  void aParentOutsideThePathsTakesItsGrandchildrenWithIt() {
    project
        .write("top/root.yaml", parent("root", "path: top"))
        .write("top/teams.yaml", parent("teams", "path: apps"))
        .branch();

    assertThat(project.gate().verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");
    project.write("top/root.yaml", parent("root", "path: top, directory: {exclude: teams.yaml}"));
    Report report = project.gate("catalog");
    assertThat(report.findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).contains("releases is removed"));
  }

  @Test
  void aMoveToAnotherBranchIsNotCovered() {
    project.branch();
    project.write(
        "apps/catalog.yaml",
        application("catalog", "hub", "catalog", "path: catalog, targetRevision: next"));

    assertThat(gaps(project.gate())).contains("Application catalog now follows next");
    assertThat(project.commit().gate("HEAD", null).notCovered()).isEmpty();
  }

  @Test
  void anApplicationWithSeveralSourcesIsCheckedWholeInBothVersions() {
    String second = "{repoURL: 'https://git.example/fleet.git', path: provider}";
    project
        .write(
            "apps/catalog.yaml",
            CATALOG.replaceFirst("source: (.*)", "sources: [$1, " + second + "]"))
        .commit()
        .delete("provider.yaml")
        .branch();

    assertThat(project.gate("provider").findings()).isEmpty();
    assertThat(blocking(project.delete("catalog").gate("provider")))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void aServerThatNothingNamesIsNotCovered() {
    project.write("apps/catalog.yaml", BY_SERVER).branch().delete("catalog");

    assertThat(gaps(project.gate())).contains("such as https://hub.example, were checked apart");
    assertThat(blocking(project.write("hub.yaml", clusterSecret("hub")).gate()))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void theSettingsRenameAClusterThatArgoKnowsByAnotherName() {
    project
        .write(".grantline.yaml", "clusters: [{name: prod, server: 'https://hub.example'}]")
        .write("hub.yaml", clusterSecret("hub"))
        .write("apps/catalog.yaml", BY_SERVER);

    assertThat(blocking(project.branch().delete("catalog").gate()))
        .containsExactly("AccessRevoked prod");
  }

  @Test
  void theSettingsHideNoLabelOfASecret() {
    withCatalogOn("{selector: {matchLabels: {stage: prod}}}")
        .write(".grantline.yaml", "clusters: [{name: hub, spelling: nested}]")
        .write("hub.yaml", clusterSecret("hub"))
        .branch()
        .write("hub.yaml", clusterSecret("hub").replace("prod", "retired"));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
  }

  @Test
  void aGeneratorWithoutASelectorAlsoDeploysToArgosOwnCluster() {
    withCatalogOn("{}")
        .write("edge.yaml", clusterSecret("edge"))
        .write(
            "provider.yaml", application("provider", "in-cluster", "provider", "path: provider"));

    assertThat(blocking(project.branch().delete("catalog").gate()))
        .containsExactly("AccessRevoked in-cluster");
  }
}
