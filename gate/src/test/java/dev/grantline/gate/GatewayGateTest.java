package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.TestRepository.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits of the example in the guide. */
class GatewayGateTest {
  private static final String ALL_SERVICES = "  - {group: \"\", kind: Service}\n";

  private TestRepository project;
  private String example;

  @BeforeEach
  void create(@TempDir Path root) throws IOException {
    example = Files.readString(Path.of("../docs/examples/gateway.yaml"));
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .checking(ApiFamily.ALL)
            .write("all.yaml", example)
            .branch();
  }

  @Test
  void theExampleIsClean() {
    assertThat(project.lint(".").verdict()).isEqualTo("Passed: nothing blocks in 4 objects.");
  }

  @Test
  void narrowingToNamesBlocksForTheUsedOnesThatAreLost() {
    Report lost = edit(ALL_SERVICES, named("cards")).gate();

    assertThat(blocking(lost)).containsExactly("AccessRevoked");
    assertThat(rows(only(FindingType.ACCESS_REVOKED, lost)))
        .containsExactly("HTTPRoute shop/checkout -> Service pay/ledger");
    Report kept = edit(ALL_SERVICES, named("cards") + named("ledger")).gate();
    assertThat(kept.findings()).singleElement().matches(finding -> !finding.blocks());
  }

  @Test
  void wideningANamedGrantIsANewPermissionAndRevokesNothing() {
    Report report = edit(", name: shop-example}\n---", "}\n---").gate();

    assertThat(report.findings()).map(Finding::type).containsExactly(FindingType.PERMISSION_ADDED);
  }

  @Test
  void aListenerSetInheritsNoGrantAndIsOfferedOneOfItsOwn() {
    project.write(
        "more.yaml",
        """
        apiVersion: gateway.networking.k8s.io/v1
        kind: ListenerSet
        metadata: {name: more, namespace: infra}
        spec: {listeners: [{port: 443, tls: {certificateRefs: [{name: shop-example, namespace: certs}]}}]}
        """);

    Finding refusal = only(FindingType.NOT_GRANTED, project.gate());

    assertThat(refusal.notes()).anyMatch(note -> note.contains("inherits no grant"));
    assertThat(project.write("fix.yaml", refusal.fix()).gate().blocks()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {group: core, kind: Service}          | which is the core group
          {group: "", kind: service}            | case-sensitive
          {kind: Service}                       | has no group
          {group: "", kind: Service, name: "*"} | no wildcards
          {group: "", kind: Service, name: 7}   | Put it in quotes
          """)
  void aSlipInAnEntryIsInvalid(String entry, String message) {
    assertThat(
            only(FindingType.INVALID, edit(ALL_SERVICES, "  - " + entry + "\n").lint("."))
                .message())
        .contains(message);
  }

  @Test
  void withoutTheFlagTheGrantsAreSkippedAndThatIsSaidOnce() throws IOException {
    project.checking(ApiFamily.DEFAULT);
    assertThatThrownBy(() -> project.lint(".")).hasMessageContaining("--api gateway");

    project.write("solar.yaml", Files.readString(Path.of("../examples/catalog-maintainer.yaml")));
    assertThat(project.lint(".").notes()).containsExactly(ApiFamily.GATEWAY.skipped());
  }

  private static String named(String service) {
    return ALL_SERVICES.replace("}", ", name: " + service + "}");
  }

  private TestRepository edit(String before, String after) {
    assertThat(example).containsOnlyOnce(before);
    return project.write("all.yaml", example.replace(before, after));
  }
}
