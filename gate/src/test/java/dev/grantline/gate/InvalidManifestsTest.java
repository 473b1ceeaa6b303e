package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.flatRelease;
import static dev.grantline.gate.Yaml.release;
import static dev.grantline.gate.report.FindingType.INVALID;
import static dev.grantline.gate.report.FindingType.UNREADABLE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.Report;
import dev.grantline.schemas.avro.Spelling;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvalidManifestsTest {
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("release.yaml", RELEASE)
            .write("grant.yaml", "# Ours.\n" + GRANT)
            .branch();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          namespace: provider | namespace: no               | 7 | spec.from[0].namespace reads as a boolean
          namespace: catalog  | namespace: 123              | 4 | Put it in quotes
          namespace: catalog  | namespace: TARGET_NAMESPACE | 4 | not a valid namespace name
          namespace: provider | namespace: TARGET_NAMESPACE | 7 | not a valid namespace name
          namespace: provider | namespace: "*"              | 7 | no wildcards
          kind: Release,      | kind: "*",                  | 7 | no wildcards
          kind: Release,      | kind: release,              | 7 | case-sensitive
          kind: Release,      | kind: Relaese,              | 7 | Write Release of
          cloud, kind: Rel    | io, kind: Rel               | 7 | the group "solar.opendefense.io"
          ComponentVersion}   | ComponentVersion, name: v1} | 9 | covers a whole kind
          from:               | form:                       | 5 | spec.from lists no entry
          ReferenceGrant      | referencegrant              | 3 | Write ReferenceGrant of
          ReferenceGrant      | RefrenceGrant               | 3 | Write ReferenceGrant of
          defense.cloud/v1    | defence.cloud/v1            | 2 | Write ReferenceGrant of
          """)
  void aNewlyInvalidGrantBlocksAndAnOldOneIsNotCovered(
      String right, String wrong, int line, String remedy) {
    project.write("new.yaml", "\n" + GRANT.replace("releases", "second").replace(right, wrong));

    Finding finding = only(INVALID, project.gate());
    Report later = project.commit().gate("HEAD", null);

    assertThat(finding.message()).contains(remedy);
    assertThat(finding.place()).hasToString("new.yaml:" + line);
    assertThat(later.blocks()).isFalse();
    assertThat(gaps(later)).contains("invalid on both sides", remedy);
  }

  @Test
  void aGrantThatTheClusterWouldRejectLeavesTheOldOneInForce() {
    assertThat(blocking(project.write("grant.yaml", GRANT.replace("provider", "no")).gate()))
        .containsExactly("Invalid");
  }

  @Test
  void aSpellingThatTheClusterWouldDropIsInvalid() {
    project.write("release.yaml", flatRelease("provider/app"));

    assertThat(project.gate().findings()).isEmpty();
    assertThat(only(INVALID, project.with(null, Spelling.NESTED, false).gate()).message())
        .contains("would drop spec.componentVersionNamespace");
    assertThat(project.with(null, Spelling.FLAT, false).gate().findings()).isEmpty();
    assertThat(
            only(INVALID, project.write("next.yaml", release("provider/next", "catalog/v1")).gate())
                .message())
        .contains("would drop spec.componentVersionRef.namespace");
  }

  @Test
  void aFileThatStopsParsingIsTheOnlyFinding() {
    Report report = project.write("grant.yaml", "kind: ReferenceGrant\nspec:\n\tfrom: []\n").gate();

    assertThat(blocking(report)).containsExactly("Unreadable");
    assertThat(only(UNREADABLE, report).place()).hasToString("grant.yaml:3");
    assertThat(gaps(project.commit().gate("HEAD", null))).contains("grant.yaml:3");
    assertThat(project.gate("HEAD", null).blocks()).isFalse();
  }

  @Test
  void aNewBrokenFileBlocksUnlessItIsNoManifest() {
    Report unrelated = project.write("tsconfig.json", "{\n// strict\n\"a\": [}").gate();

    assertThat(unrelated.blocks()).isFalse();
    assertThat(gaps(unrelated)).contains("tsconfig.json");
    assertThat(blocking(project.write("new.yaml", RELEASE + "  a: [").gate()))
        .containsExactly("Unreadable");
  }

  @Test
  void anUnrelatedFileThatStopsParsingIsNotCovered() {
    project.write("tsconfig.json", "{\"a\": 1}").commit();

    Report report = project.write("tsconfig.json", "{\n// strict\n\"a\": [}").gate("HEAD", null);

    assertThat(report.blocks()).isFalse();
    assertThat(gaps(report)).contains("tsconfig.json");
    assertThat(blocking(project.write("grant.yaml", "a: [").gate("HEAD", null)))
        .containsExactly("Unreadable");
  }

  @Test
  void aBrokenFileMayMoveButNotMultiply() {
    String broken = RELEASE + "  a: [";
    project.write("draft.yaml", broken).commit();

    Report report = project.delete("draft.yaml").write("old/draft.yaml", broken).gate("HEAD", null);

    assertThat(report.blocks()).isFalse();
    assertThat(gaps(report)).contains("old/draft.yaml");
    assertThat(blocking(project.write("copy.yaml", broken).gate("HEAD", null)))
        .containsExactly("Unreadable");
  }

  @Test
  void anAliasBombIsRejected() {
    String bomb =
        IntStream.range(1, 30)
            .mapToObj(i -> "a%1$d: &a%1$d [*a%2$d, *a%2$d, *a%2$d]\n".formatted(i, i - 1))
            .collect(joining("", "a0: &a0 x\n", ""));

    assertThat(only(UNREADABLE, project.write("bomb.yaml", bomb).gate()).message())
        .contains("aliases expand");
  }

  @Test
  void anObjectWithoutANamespaceIsNotCoveredUntilOneIsGiven() {
    project.write("bare.yaml", release("bare", "catalog/v1"));

    assertThat(project.gate().findings()).isEmpty();
    assertThat(gaps(project.gate())).contains("bare.yaml:1: Release bare names no namespace");
    assertThat(blocking(project.with("other", null, false).gate())).containsExactly("NotGranted");
  }

  @Test
  void aSecondCopyOfAnObjectIsNeverSilent() {
    assertThat(gaps(project.write("z.yaml", GRANT).gate())).contains("is also at grant.yaml:2");
    assertThat(
            only(INVALID, project.write("z.yaml", GRANT.replace("provider", "other")).gate())
                .message())
        .contains("differs");
  }

  @Test
  void removingOneOfTwoCopiesIsNotCovered() {
    project.write("staging/grant.yaml", GRANT).commit();

    assertThat(gaps(project.delete("grant.yaml").gate("HEAD", null)))
        .contains(
            "grant.yaml:2 at the base: a copy of ReferenceGrant catalog/releases is removed",
            "staging/grant.yaml:1");
  }

  @Test
  void copiesThatAlreadyDifferMayMove() {
    project.write("z.yaml", GRANT.replace("provider", "other")).commit();

    Report report = project.delete("grant.yaml").write("prod/grant.yaml", GRANT).gate("HEAD", null);

    assertThat(report.blocks()).isFalse();
    assertThat(gaps(report)).contains("invalid on both sides", "The other is at prod/grant.yaml:1");
  }

  @Test
  void filesAsPeopleKeepThemGiveTheSameFindings() {
    Report clean = project.delete("grant.yaml").gate();
    String anchored =
        """
        apiVersion: v1
        kind: List
        defaults: &version {name: v1, namespace: catalog}
        items:
        - apiVersion: solar.opendefense.cloud/v1alpha1
          kind: Release
          metadata: {name: app, namespace: provider}
          spec: {componentVersionRef: {<<: *version}}
        """;
    String gateway =
        "apiVersion: gateway.networking.k8s.io/v1beta1\nkind: ReferenceGrant\nmetadata: {name: web}\n";
    String kept = "\uFEFF# Größe\n---\n" + documents("", "replicas: 2\n", gateway, anchored);

    Report report =
        project.delete("release.yaml").write("größe.YML", kept.replace("\n", "\r\n")).gate();

    assertThat(report)
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes("notes", "changedFiles")
        .isEqualTo(clean);
  }

  @Test
  void whatTheChangeTouchesComesFirstAmongWhatIsNotCovered() {
    project.write("a.yaml", release("a", "v1")).write("z.yaml", release("z", "v1")).commit();

    Report report = project.write("z.yaml", release("z", "catalog/v2")).gate("HEAD", null);

    assertThat(report.notCovered())
        .extracting(gap -> gap.place().file())
        .containsExactly("z.yaml", "a.yaml");
  }
}
