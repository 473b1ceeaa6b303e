package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.flatRelease;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.Yaml.object;
import static dev.grantline.gate.Yaml.release;
import static dev.grantline.gate.report.FindingType.FLAT_SPELLING;
import static dev.grantline.gate.report.FindingType.NOT_GRANTED;
import static dev.grantline.gate.report.FindingType.WRONG_NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LintTest {
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new TestRepository(root, TestRepository.ON_PATH);
  }

  private Report lint(String... documents) {
    return project.write("all.yaml", documents(documents)).lint("all.yaml");
  }

  @Test
  void theExamplesAreClean() {
    Options options =
        new Options(null, Set.of(), null, Set.of(), Set.of(), false, TestRepository.ON_PATH);
    List<Path> story =
        Stream.of("catalog-maintainer", "cluster-provider", "cluster-user")
            .map(name -> Path.of("../examples", name + ".yaml"))
            .toList();

    assertThat(Lint.check(story, options).verdict())
        .matches("Passed: nothing blocks in \\d+ objects\\.");
  }

  @Test
  void aGrantBesideItsReferrerIsInTheWrongNamespace() {
    String misplaced = GRANT.replace("namespace: catalog", "namespace: provider");

    assertThat(blocking(lint(misplaced))).containsExactly("WrongNamespace");
    assertThat(only(WRONG_NAMESPACE, lint(misplaced, RELEASE)).message())
        .contains("It belongs in catalog");
  }

  @Test
  void profileNeedsReleaseBindingFromAnyGrant() {
    String profiles = grant("user/profiles", "Target", "provider", "Profile");

    assertThat(blocking(lint(profiles))).containsExactly("ProfileWithoutBinding");
    assertThat(
            lint(profiles, grant("user/bindings", "Target", "provider", "ReleaseBinding"))
                .findings())
        .isEmpty();
  }

  @Test
  void redundantEntriesAreReportedAndDoNotBlock() {
    Report report =
        lint(
            GRANT,
            grant("catalog/twice", "ComponentVersion", "provider", "Release", "Release", "Target"));

    assertThat(report.blocks()).isFalse();
    assertThat(report.findings().stream().map(Finding::message))
        .satisfiesExactly(
            message ->
                assertThat(message)
                    .contains("from entry for Target in provider, which pairs with no other"),
            message -> assertThat(message).contains("repeats its from entry for Release"),
            message ->
                assertThat(message)
                    .contains("repeats what ReferenceGrant catalog/releases permits"));
  }

  @Test
  void theGatesChecksApplyToEveryObject() {
    String local = object("Profile", "provider/p", "releaseRef: {name: app, namespace: other}");

    assertThat(blocking(lint(RELEASE, local))).containsExactly("NotGranted", "Invalid");
    assertThat(blocking(lint(RELEASE + "  a: ["))).containsExactly("Unreadable");
    assertThat(only(FLAT_SPELLING, lint(GRANT, flatRelease("provider/app"))).blocks()).isFalse();
  }

  @Test
  void anExpiryThatIsNoTimeIsInvalid() {
    String expiring =
        """
      apiVersion: solar.opendefense.cloud/v1alpha1
      kind: ReferenceGrant
      metadata: {namespace: catalog, name: g, annotations: {grantline.dev/expires-at: "%s"}}
      spec:
        from: [{group: solar.opendefense.cloud, kind: Release, namespace: provider}]
        to: [{group: solar.opendefense.cloud, kind: ComponentVersion}]
      """;

    assertThat(blocking(lint(expiring.formatted("2027-01-31")))).containsExactly("Invalid");
    assertThat(blocking(lint(expiring.formatted("2027-01-31T18:00:00+01:00")))).isEmpty();
  }

  @Test
  void aGrantWithoutANamespaceIsStillCheckedForTypos() {
    Report report = lint(grant("releases", "componentversion", "provider", "Release"));

    assertThat(blocking(report)).containsExactly("Invalid");
    assertThat(gaps(report)).contains("names no namespace");
  }

  @Test
  void aFileThatIsNamedIsReadThoughNothingDeploysIt() {
    project.write("base/kustomization.yaml", "resources: []\n").write("base/draft.txt", RELEASE);

    assertThat(only(NOT_GRANTED, project.lint("base/draft.txt")).place().file())
        .endsWith("/base/draft.txt");
  }

  @Test
  void aGrantInUseIsNeverToldToMove() {
    String version = object("ComponentVersion", "other/v1", "componentRef: {name: app}");

    assertThat(blocking(lint(GRANT, RELEASE, version, release("provider/next", "other/v1"))))
        .containsExactly("NotGranted");
  }
}
