package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.TestRepository.only;
import static dev.grantline.gate.TestRepository.rows;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.release;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.internal.ClaimPolicy;
import dev.grantline.gate.internal.TemplateFiles;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantTemplatesTest {
  private static final String TEMPLATE =
      """
      apiVersion: grantline.dev/v1alpha1
      kind: GrantTemplate
      metadata: {name: teams}
      spec:
        tenants: {names: [team-*], selector: {matchLabels: {tenant: "yes"}}}
        grants:
        - name: ${tenant}-releases
          namespace: catalog
          from: [{kind: Release, namespace: "${tenant}"}]
          to: [{kind: ComponentVersion}]
        roleBindings: [{name: members, clusterRole: view, group: "${tenant}-members"}]
      """;
  private static final String CATALOG =
      namespace("catalog", "grantline.dev/accept-generated-grants: \"true\"");
  private static final String SHOP = namespace("shop", "tenant: \"yes\"");

  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new TestRepository(root, TestRepository.ON_PATH).write("template.yaml", TEMPLATE);
  }

  private static String namespace(String name, String labels) {
    return "apiVersion: v1\nkind: Namespace\nmetadata: {name: %s, labels: {%s}}\n"
        .formatted(name, labels);
  }

  private TestRepository withShop() {
    return project
        .write("catalog.yaml", CATALOG)
        .write("shop.yaml", SHOP)
        .write("app.yaml", release("shop/app", "catalog/v1"))
        .branch();
  }

  @Test
  void aNewTenantNeedsNoGrantOfItsOwn() {
    withShop().write("new.yaml", release("team-a/app", "catalog/v1"));
    assertThat(blocking(project.gate())).isEmpty();
    assertThat(only(FindingType.PERMISSION_ADDED, project.gate()).message())
        .contains("catalog/team-a-releases", "GrantTemplate teams");

    project.write("new.yaml", release("stranger/app", "catalog/v1"));
    assertThat(blocking(project.gate())).containsExactly("NotGranted");
    assertThat(gaps(project.gate())).contains("chooses by label", "stranger");
  }

  @Test
  void aNamespaceThatLosesItsLabelLosesItsAccess() {
    Finding finding =
        only(
            FindingType.ACCESS_REVOKED,
            withShop().write("shop.yaml", namespace("shop", "")).gate());

    assertThat(finding.blocks()).isTrue();
    assertThat(rows(finding)).singleElement().asString().contains("shop/app");
  }

  @Test
  void withdrawnConsentRevokes() {
    assertThat(blocking(withShop().write("catalog.yaml", namespace("catalog", "")).gate()))
        .containsExactly("AccessRevoked");
  }

  @Test
  void consentThatNoFileShowsIsAssumedAloud() {
    project.write("app.yaml", release("team-a/app", "catalog/v1")).branch();
    project.write("template.yaml", TEMPLATE.replace("team-*", "crew-*"));

    assertThat(blocking(project.gate())).containsExactly("AccessRevoked");
    assertThat(gaps(project.gate())).contains("catalog", "assumed to consent");
  }

  @Test
  void deletingATemplateRevokesOnlyIfItSaysSo() {
    assertThat(withShop().delete("template.yaml").gate().findings()).isEmpty();
  }

  @Test
  void deletingATemplateThatSaysDeleteRevokes() {
    project.write("template.yaml", TEMPLATE + "  deletionPolicy: Delete\n");

    assertThat(blocking(withShop().delete("template.yaml").gate()))
        .containsExactly("AccessRevoked");
  }

  @Test
  void theFleetTellsWhoTheTenantsAre() {
    String live =
        documents(namespace("kube-system", ""), CATALOG, SHOP, release("shop/app", "catalog/v1"));
    List<ObjectState> held =
        Manifests.parse("live", new ByteArrayInputStream(live.getBytes(UTF_8))).stream()
            .flatMap(
                manifest ->
                    Stream.of(Kind.NAMESPACE, Kind.RELEASE)
                        .filter(
                            kind ->
                                kind.toString().equals(manifest.object().path("kind").asString()))
                        .map(kind -> Normaliser.PLAIN.normalise(kind, manifest.object())))
            .toList();
    // The file does not have the labels that were set by hand.
    project.write("catalog.yaml", namespace("catalog", "")).branch();
    project.write("template.yaml", TEMPLATE.replace("\"yes\"", "gold"));

    assertThat(blocking(project.gate(new Inventory(Map.of("hub", held), Map.of()))))
        .containsExactly("AccessRevoked hub");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [team-*]                       | ["*"]                  | bare *
          [team-*]                       | [kube-system]          | kube-*
          [team-*]                       | [te*m]                 | no prefix
          [team-*]                       | team-*                 | must be a list
          {matchLabels: {tenant: "yes"}} | {}                     | selector is empty
          "yes"                          | yes                    | keys to strings
          tenants:                       | tenant:                | not a field
          ${tenant}-releases             | releases               | all tenants share
          ${tenant}-releases             | ${tenant}-${team}      | only placeholder
          namespace: catalog             | namespace: kube-public | kube-*
          kind: Release                  | kind: release          | case-sensitive
          [{kind: ComponentVersion}]     | []                     | at least one
          ${tenant}-members              | system:authenticated   | system:authenticated
          ${tenant}-members              | system:${tenant}       | system:authenticated
          ${tenant}-members              | everyone               | needs a group
          """)
  void anInvalidTemplateBlocksAndRevokesNothing(String right, String wrong, String flaw) {
    withShop().write("template.yaml", TEMPLATE.replace(right, wrong));

    assertThat(project.gate().findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.blocks()).isTrue())
        .satisfies(
            finding ->
                assertThat(finding.message()).startsWith("GrantTemplate teams: ").contains(flaw));
  }

  @Test
  void anEditThatWouldBeHeldBlocksAndRevokesNothing() {
    project.write("library.yaml", namespace("library", ""));
    Report report =
        withShop().write("template.yaml", TEMPLATE.replace("catalog", "library")).gate();

    assertThat(blocking(report)).containsExactly("TemplateHeld");
    assertThat(rows(only(FindingType.TEMPLATE_HELD, report)))
        .containsExactly("GrantTemplate teams -> ReferenceGrant catalog/shop-releases (hold)");
  }

  @Test
  void tooManyDroppedTenantsAreHeldUntilTheChangeConfirmsIt() {
    String limited = TEMPLATE + "  maxTenantsDropped: 0\n";
    String mistyped = limited.replace("\"yes\"", "gold");
    project.write("template.yaml", limited);

    assertThat(blocking(withShop().write("template.yaml", mistyped).gate()))
        .containsExactly("TemplateHeld");

    project.write(
        "template.yaml",
        mistyped.replace(
            "{name: teams}",
            "{name: teams, annotations: {grantline.dev/confirm-generation: '7'}}"));
    assertThat(blocking(project.gate())).containsExactly("AccessRevoked");
    assertThat(only(FindingType.TEMPLATE_CHANGED, project.gate()).message())
        .contains("1 lost", "2 deleted");
  }

  @Test
  void aConfirmationAloneBlocksSinceTheFilesDoNotSayWhatItReleases() {
    String limited = TEMPLATE + "  maxTenantsDropped: 0\n";
    project.write("template.yaml", limited);

    withShop()
        .write(
            "template.yaml",
            limited.replace(
                "{name: teams}",
                "{name: teams, annotations: {grantline.dev/confirm-generation: '7'}}"));

    assertThat(only(FindingType.TEMPLATE_HELD, project.gate()).message()).contains("--live");
  }

  @Test
  void lintReportsAClaimPolicyThatNoLongerCoversTheTemplates() {
    List<ObjectState> templates =
        TemplateFiles.read(List.of(project.root()), InputStream.nullInputStream());
    project.write("claim.yaml", ClaimPolicy.yaml(templates, List.of()));
    assertThat(blocking(project.lint("."))).isEmpty();

    project.write(
        "template.yaml",
        TEMPLATE.replace("[team-*]", "[team-a, crew-*]").replace("catalog", "library"));

    assertThat(only(FindingType.CLAIM_POLICY_OUTDATED, project.lint(".")).message())
        .contains("lacks library in reservedNames, crew-* in tenantNames,");
  }
}
