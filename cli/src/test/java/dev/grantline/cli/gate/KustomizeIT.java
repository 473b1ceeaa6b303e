package dev.grantline.cli.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.clusterSecret;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.report.FindingType.UNREADABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.gate.TestRepository;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.tree.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KustomizeIT {
  private static final String OVERLAY = "namePrefix: my-\nresources: [../../base]\n";
  private static final String NARROWED =
      "patches:\n- target: {kind: ReferenceGrant}\n  patch: '- {op: replace, path: /spec/from/0/namespace, value: other}'\n";

  @TempDir Path elsewhere;
  private Programs tools;
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    tools = ExternalPrograms.require("helm", "kustomize");
    project =
        new TestRepository(root, tools)
            .write("base/kustomization.yaml", "resources: [release.yaml, ../grants]\n")
            .write("base/release.yaml", RELEASE)
            .write("grants/kustomization.yml", "namespace: catalog\nresources: [grants.yaml]\n")
            .write(
                "grants/grants.yaml",
                documents(
                    grant("idle", "Registry", "x", "Target"),
                    grant("releases", "ComponentVersion", "provider", "Release")))
            .write("overlays/prod/kustomization.yaml", OVERLAY);
  }

  @Test
  void aPatchIsSeenAndTracedToTheLineOfItsObject() {
    Report report =
        project
            .branch()
            .write("overlays/prod/kustomization.yaml", OVERLAY + NARROWED)
            .gate("overlays");

    assertThat(blocking(report)).containsExactly("AccessRevoked");
    assertThat(report.findings().get(0).place()).hasToString("grants/grants.yaml:10");
    assertThat(project.git("status", "--porcelain"))
        .isEqualTo("M overlays/prod/kustomization.yaml");
  }

  @Test
  void aDirectoryThatIsNoLongerListedIsUndeployed() {
    Report report =
        project.branch().write("base/kustomization.yaml", "resources: [release.yaml]\n").gate();

    assertThat(blocking(report)).containsExactly("AccessRevoked");
    assertThat(gaps(report))
        .contains("grants/grants.yaml: no Application, kustomization or chart deploys");
  }

  @Test
  void oneOverlayCannotHideWhatAnotherLoses() {
    project
        .write("overlays/staging/kustomization.yaml", OVERLAY)
        .branch()
        .write("overlays/prod/kustomization.yaml", OVERLAY + NARROWED);

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked (overlays/prod)");
  }

  @Test
  void applicationsMayBeRenderedAndMayPatch() {
    project
        .write("argo/kustomization.yaml", "resources: [app.yaml]\n")
        .write("argo/app.yaml", application("app", "hub", "x", "path: overlays/prod"))
        .branch();

    project.write(
        "argo/app.yaml",
        application("app", "hub", "x", "path: overlays/prod, kustomize: {namespace: other}"));

    assertThat(blocking(project.gate("overlays"))).containsExactly("NotGranted hub");
  }

  @Test
  void whatStopsRenderingIsUnreadable() {
    project.branch().write("overlays/prod/kustomization.yaml", OVERLAY + "nonsense: 1\n");

    assertThat(only(UNREADABLE, project.gate()).message()).contains("kustomize fails", "nonsense");
    assertThat(blocking(project.gate())).containsExactly("Unreadable");
  }

  @Test
  void neitherOutsidePathsNorPluginsAreUsed() throws IOException {
    Files.writeString(elsewhere.resolve("kustomization.yaml"), "resources: []\n");
    project
        .branch()
        .write(
            "base/plugin.yaml",
            "apiVersion: x/v1\nkind: X\nmetadata: {name: x, annotations: {config.kubernetes.io/function: 'exec: {path: ./run}'}}\n");

    Map.of(
            "resources: [" + project.root().resolve("base").relativize(elsewhere) + "]",
            "not in the repository",
            "resources: ['file://" + elsewhere + "']",
            "not in the repository",
            "generators: [plugin.yaml]",
            "plugins are never run",
            "helmCharts: [{name: x}]",
            "not in the repository")
        .forEach(
            (settings, cause) ->
                assertThat(
                        only(UNREADABLE, project.write("base/kustomization.yaml", settings).gate())
                            .message())
                    .contains(cause));
  }

  @Test
  void nothingIsFetchedUnlessAllowed() throws IOException {
    AtomicInteger requests = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(GRANT.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String url = "'http://127.0.0.1:%d/grant.yaml'".formatted(server.getAddress().getPort());
      project.branch();
      for (String settings :
          List.of(
              "Patches: [{PATH: %s}]",
              "configMapGenerator: [{name: a, files: [%s]}]",
              "transformers:\n- |\n  apiVersion: builtin\n  kind: PatchTransformer\n  metadata: {name: a}\n  path: %s",
              "resources: [release.yaml, %s]")) {
        project.write("base/kustomization.yaml", settings.formatted(url));
        assertThat(only(UNREADABLE, project.gate()).message()).contains("--fetch");
      }
      assertThat(requests).hasValue(0);

      assertThat(blocking(project.with(null, null, true).gate())).isEmpty();
      assertThat(requests).hasValue(1);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void kubectlStandsInForKustomize() throws IOException {
    Files.createSymbolicLink(elsewhere.resolve("git"), tools.find("git").orElseThrow());
    Files.createSymbolicLink(
        elsewhere.resolve("kubectl"),
        ExternalPrograms.require("kubectl").find("kubectl").orElseThrow());
    project.branch().write("overlays/prod/kustomization.yaml", OVERLAY + NARROWED);

    assertThat(
            blocking(
                new TestRepository(
                        project.root(), new Programs(List.of(elsewhere), tools.patience()))
                    .gate()))
        .containsExactly("AccessRevoked");
  }

  @Test
  void anApplicationThatIsCommentedOutIsUndeployed() {
    String listed = "resources:\n- app.yaml\n- grants.yaml\n";
    project
        .write("base/kustomization.yaml", "resources: [release.yaml]\n")
        .write("argo/kustomization.yaml", listed)
        .write("argo/app.yaml", application("app", "hub", "x", "path: overlays/prod"))
        .write("argo/grants.yaml", application("grants", "hub", "x", "path: grants"))
        .branch();

    project.write("argo/kustomization.yaml", listed.replace("- grants", "# - grants"));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked hub");
    assertThat(project.delete("argo/kustomization.yaml").gate().findings()).isEmpty();
  }

  @Test
  void aRenderedSecretJoinsANameAndAServer() {
    project
        .write("base/kustomization.yaml", "resources: [release.yaml]\n")
        .write("clusters/kustomization.yaml", "resources: [hub.yaml]\n")
        .write("clusters/hub.yaml", clusterSecret("hub"))
        .write("app.yaml", application("app", "hub", "x", "path: overlays/prod"))
        .write(
            "grants.yaml",
            application("grants", "hub", "x", "path: grants")
                .replace("name: hub", "server: 'https://hub.example'"));

    assertThat(blocking(project.branch().delete("grants.yaml").gate()))
        .containsExactly("AccessRevoked hub");
  }
}
