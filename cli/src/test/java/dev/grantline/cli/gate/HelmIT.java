package dev.grantline.cli.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.report.FindingType.ACCESS_REVOKED;
import static dev.grantline.gate.report.FindingType.UNREADABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.gate.TestRepository;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.tree.Programs;
import dev.grantline.gate.tree.TreePaths;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelmIT {
  private static final String CHART = "apiVersion: v2\nname: %s\nversion: 1.0.0\n";
  private static final String TEMPLATE =
      "# Who may use the catalog.\n"
          + grant(
              "releases",
              "ComponentVersion",
              "{{ required \"name a team\" .Values.team }} ",
              "Release");

  private Programs tools;
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    tools = ExternalPrograms.require("helm", "kustomize");
    project =
        new TestRepository(root, tools)
            .write("release.yaml", RELEASE)
            .write("chart/Chart.yaml", CHART.formatted("grants"))
            .write("chart/values.yaml", "team: nobody\n")
            .write("chart/templates/grant.yaml", TEMPLATE)
            .write("env/a,b.yaml", "team: provider\n");
  }

  private TestRepository installing(String helm) {
    return project.write(
        "argo.yaml", application("grants", "hub", "catalog", "path: chart, helm: {" + helm + "}"));
  }

  @Test
  void aValuesFileThatRevokesIsTracedToTheTemplate() {
    installing("valueFiles: ['../env/a,b.yaml']").branch().write("env/a,b.yaml", "team: other\n");

    Finding finding = only(ACCESS_REVOKED, project.gate());

    assertThat(finding.blocks()).isTrue();
    assertThat(finding.place()).hasToString("chart/templates/grant.yaml:3");
  }

  @Test
  void valuesHaveArgosOrder() {
    installing("valueFiles: ['/env/a,b.yaml', none.yaml], ignoreMissingValueFiles: true").branch();

    assertThat(installing("valueFiles: ['/env/a,b.yaml'], values: 'team: other'").gate().blocks())
        .isTrue();
    assertThat(
            installing("values: 'team: other', valuesObject: {team: provider}").gate().findings())
        .isEmpty();
    assertThat(
            installing("valuesObject: {team: other}, parameters: [{name: team, value: provider}]")
                .gate()
                .findings())
        .isEmpty();
  }

  @Test
  void valuesMayComeFromASecondSourceOrFromTheSettings() {
    String sources =
        application(
                "grants",
                "hub",
                "catalog",
                "path: chart, helm: {valueFiles: ['$env/env/a,b.yaml']}")
            .replaceFirst(
                "source: (.*)", "sources: [$1, {repoURL: 'https://git.example/fleet', ref: env}]");
    project
        .write("argo.yaml", sources)
        .write(
            ".grantline.yaml",
            "sources: [{path: chart, cluster: lab, namespace: catalog, values: 'env/a,b.yaml'}, {path: release.yaml, clusters: [hub, lab]}]");

    assertThat(blocking(project.branch().write("env/a,b.yaml", "team: other\n").gate()))
        .containsExactly("AccessRevoked hub", "AccessRevoked lab");
  }

  @Test
  void aChartWithoutANamespaceIsNeverPutInDefault() {
    project
        .write("chart/values.yaml", "team: provider\n")
        .write(
            "chart/templates/grant.yaml",
            TEMPLATE.replace(
                "{name: releases}", "{name: releases, namespace: {{ .Release.Namespace }} }"))
        .branch();

    assertThat(gaps(project.gate())).contains("ReferenceGrant releases names no namespace");
    assertThat(project.with("catalog", null, false).gate().notCovered()).isEmpty();
  }

  @Test
  void whatStopsRenderingIsUnreadableAndNoArgumentIsTakenForAnOption() {
    installing("valueFiles: ['/env/a,b.yaml']").branch();

    assertThat(only(UNREADABLE, installing("values: 'team: null'").gate()).message())
        .contains("helm fails", "name a team");
    assertThat(only(UNREADABLE, installing("releaseName: --help").gate()).message())
        .contains("helm fails", "release name");
    assertThat(only(UNREADABLE, installing("valueFiles: [../../outside.yaml]").gate()).message())
        .contains("outside the repository");
  }

  @Test
  void aLocalDependencyIsFilledIn() {
    project
        .write(
            "umbrella/Chart.yaml",
            CHART.formatted("all")
                + "dependencies: [{name: grants, version: 1.0.0, repository: 'file://../chart'}]\n")
        .write("umbrella/values.yaml", "grants: {team: provider}\n")
        .write("argo.yaml", application("all", "hub", "catalog", "path: umbrella"))
        .branch();

    Report report = project.write("umbrella/values.yaml", "grants: {team: other}\n").gate();

    assertThat(only(ACCESS_REVOKED, report).place()).hasToString("chart/templates/grant.yaml:3");
    assertThat(report.notCovered()).isEmpty();
  }

  @Test
  void aRemoteDependencyIsNotCoveredUnlessFetched(@TempDir Path served) throws IOException {
    String helm = tools.find("helm").orElseThrow().toString();
    tools.run(
        new ProcessBuilder(helm, "package", project.root().resolve("chart").toString())
            .directory(served.toFile()));
    tools.run(new ProcessBuilder(helm, "repo", "index", served.toString()));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          Files.copy(
              served.resolve(TreePaths.name(exchange.getRequestURI().getPath())),
              exchange.getResponseBody());
          exchange.close();
        });
    server.start();
    try {
      String dependency =
          "dependencies: [{name: grants, version: 1.0.0, repository: 'http://127.0.0.1:%d'}]\n"
              .formatted(server.getAddress().getPort());
      project
          .commit()
          .delete("chart")
          .write("all/Chart.yaml", CHART.formatted("all") + dependency)
          .write("all/values.yaml", "grants: {team: provider}\n");
      project.branch().write("all/values.yaml", "");

      assertThat(gaps(project.with("catalog", null, false).gate()))
          .contains("has a remote dependency");
      assertThat(blocking(project.with("catalog", null, true).gate()))
          .containsExactly("AccessRevoked");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aChartMayRenderApplications() {
    project
        .write("apps/Chart.yaml", CHART.formatted("apps"))
        .write("apps/values.yaml", "team: provider\n")
        .write(
            "apps/templates/app.yaml",
            application(
                "grants",
                "hub",
                "catalog",
                "path: chart, helm: {values: 'team: {{ .Values.team }}'}"))
        .branch();

    assertThat(blocking(project.write("apps/values.yaml", "team: other\n").gate()))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void aNewValuesFileBringsItsApplicationIntoScopeOnBothSides() {
    project.write("chart/templates/release.yaml", RELEASE);
    installing("valueFiles: ['/env/a,b.yaml', /new/more.yaml], ignoreMissingValueFiles: true")
        .branch()
        .write("new/more.yaml", "team: other\n");

    assertThat(blocking(project.gate("new"))).containsExactly("AccessRevoked hub");
  }

  @Test
  void valuesThatNothingRendersWithAreNotCovered() {
    project.write("chart/values-prod.yaml", "team: provider\n");

    assertThat(gaps(installing("").branch().gate()))
        .contains("chart/values-prod.yaml: no Application or source renders its chart");
    assertThat(installing("valueFiles: [values-prod.yaml]").gate().notCovered()).isEmpty();
  }

  @Test
  void aParameterMayNameTheApplicationOrItsNamespace() {
    installing("parameters: [{name: team, value: '$ARGOCD_APP_NAME-${ARGOCD_APP_NAMESPACE}'}]")
        .write("release.yaml", RELEASE.replace("provider", "grants-catalog"));

    assertThat(project.lint(".").verdict()).isEqualTo("Passed: nothing blocks in 2 objects.");
  }
}
