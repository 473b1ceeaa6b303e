package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.ImpersonatedUser;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.DropLimit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Each obstacle to an edit, on a real API server. Every test has a template and a tenant of its
 * own.
 */
@EndToEnd
@NeedsKubernetes
class TemplateHoldsIT {
  private static final String CONSENTS = "{metadata: {labels: {'" + Names.CONSENT + "': 'true'}}}";

  private static DisposableCluster cluster;
  private static TestCluster hub;
  private static Installation grantline;
  private static GrantlineProcess run;

  private String tenant;
  private String catalog;
  private String library;
  private ObjectId template;
  private ObjectId release;

  @BeforeAll
  static void start(Installation installation) throws IOException {
    grantline = installation;
    cluster = new DisposableCluster();
    hub = cluster.hub();
    hub.cluster()
        .apply(Files.newInputStream(Installation.ROOT.resolve("deploy/crds/granttemplates.yaml")));
    eventually(
        () ->
            assertThat(hub.cluster().client().raw("/apis/" + Kind.GRANT_TEMPLATE.apiVersion()))
                .contains(Kind.GRANT_TEMPLATE.plural()));
    run = grantline.run(hub, "--write=all", "--bind-role=view,edit");
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @BeforeEach
  void admitATenant() {
    tenant = hub.namespace("team");
    catalog = consenting(hub.namespace("catalog"));
    library = hub.namespace("library");
    template =
        hub.create(
            new ObjectDraft(Kind.GRANT_TEMPLATE, "", tenant)
                .with("/spec", spec(tenant, catalog, "view")));
    release =
        hub.create(
            SolarObjects.release(
                tenant, "app", hub.create(SolarObjects.componentVersion(catalog, "v1"))));
    hub.await(template, "Ready", "Generated");
    hub.await(release, "ComponentVersionResolved", "Resolved");
  }

  @Test
  void aNamespaceThatDoesNotConsentHoldsTheOldGrantWhichCanStillBeNarrowed() {
    assertThat(plan(spec(tenant, library, "view")))
        .containsExactly("hold ReferenceGrant " + catalog);
    edit(spec(tenant, library, "view"));
    assertHeld("NamespaceNotConsenting");

    edit(spec(tenant, library, "view").replace(", {kind: 'Registry'}", ""));
    eventually(
        () ->
            assertThat(hub.get(Kind.REFERENCE_GRANT.id(catalog, tenant)).json().at("/spec/to"))
                .hasSize(1));

    consenting(library);
    assertMoved();
  }

  @Test
  @Tag("slow")
  void aHoldForAMissingNamespaceSurvivesARestartAndEndsWithAWithdrawal() {
    edit(spec(tenant, "nowhere", "view"));
    assertHeld("NamespaceNotConsenting");

    run.kill();
    run.restart().awaitReady();
    assertHeld("NamespaceNotConsenting");

    hub.patch(Kind.NAMESPACE.id("", catalog), "{metadata: {labels: null}}");
    hub.await(release, "ComponentVersionResolved", "NotGranted");
    hub.await(template, "Held", "NothingHeld");
  }

  @Test
  void aNameThatIsTakenHoldsTheOldGrant() {
    ObjectId theirs =
        hub.create(
            SolarObjects.grant(consenting(library), tenant, Kind.TARGET, "other", Kind.PROFILE));
    edit(spec(tenant, library, "view"));
    assertHeld("Conflict");

    hub.delete(theirs);
    assertMoved();
  }

  @Test
  @Tag("slow")
  void aRefusalByTheServerHoldsTheOldGrant() {
    String policy =
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: closed}
        spec:
          matchConstraints:
            namespaceSelector: {matchLabels: {closed: "true"}}
            resourceRules: [{apiGroups: [%s], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]
          validations: [{expression: "false", reason: Forbidden}]
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: closed}
        spec: {policyName: closed, validationActions: [Deny]}
        """;
    hub.cluster().apply(new ByteArrayInputStream(policy.formatted(Kind.GROUP).getBytes(UTF_8)));
    hub.patch(Kind.NAMESPACE.id("", consenting(library)), "{metadata: {labels: {closed: 'true'}}}");
    ImpersonatedUser admin = new ImpersonatedUser(hub, "system:masters");
    eventually(
        () ->
            assertThat(admin.create(SolarObjects.componentVersion(library, "probe")))
                .startsWith("403"));

    edit(spec(tenant, library, "view"));
    run.awaitLog("cannot write ReferenceGrant " + library);
    assertHeld("Pending");

    hub.patch(Kind.NAMESPACE.id("", library), "{metadata: {labels: {closed: null}}}");
    assertMoved();
  }

  @Test
  void aRoleThatMayNotBeBoundHoldsTheOldOne() {
    edit(spec(tenant, catalog, "admin"));
    assertHeld("Pending");
    assertThat(roles()).containsExactly("view");

    edit(spec(tenant, catalog, "edit"));
    hub.await(template, "Ready", "Generated");
    assertThat(roles()).containsExactly("edit");
  }

  @Test
  void aMistypedNameIsHeldUntilItsGenerationIsConfirmed() {
    String mistyped = spec("nobody", catalog, "view");
    assertThat(plan(mistyped)).containsExactly("hold Namespace ");
    assertThat(plan(mistyped.replace("maxTenantsDropped: 0", "maxTenantsDropped: '100%'")))
        .containsExactly(
            "lose Namespace ",
            "delete ReferenceGrant " + catalog,
            "delete RoleBinding " + tenant,
            "revoke Release " + tenant);

    edit(mistyped);
    assertHeld("TooManyTenantsDropped");
    assertThat(hub.get(template).condition("Ready").path("message").asString())
        .endsWith(DropLimit.ANNOTATION + "=2");

    hub.patch(template, "{metadata: {annotations: {'%s': '2'}}}".formatted(DropLimit.ANNOTATION));
    hub.await(release, "ComponentVersionResolved", "NotGranted");
    hub.await(template, "Ready", "Generated");
  }

  private static String spec(String tenant, String home, String role) {
    return """
        {maxTenantsDropped: 0, tenants: {names: ['%s']},
         grants: [{name: '${tenant}', namespace: '%s', from: [{kind: 'Release', namespace: '${tenant}'}],
                   to: [{kind: 'ComponentVersion'}, {kind: 'Registry'}]}],
         roleBindings: [{name: 'members', clusterRole: '%s', group: '${tenant}'}]}"""
        .formatted(tenant, home, role);
  }

  @CanIgnoreReturnValue
  private static String consenting(String namespace) {
    hub.patch(Kind.NAMESPACE.id("", namespace), CONSENTS);
    return namespace;
  }

  private void edit(String spec) {
    hub.patch(template, "{spec: " + spec + "}");
  }

  private List<String> plan(String spec) {
    Path file =
        grantline.file(
            "template.json",
            new ObjectDraft(Kind.GRANT_TEMPLATE, "", tenant).with("/spec", spec).json().toString());
    return grantline
        .command("plan", "-f", file, "-o", "json")
        .json()
        .path("items")
        .valueStream()
        .map(
            item ->
                String.join(
                    " ",
                    item.path("action").asString(),
                    item.path("kind").asString(),
                    item.path("namespace").asString()))
        .toList();
  }

  private List<String> roles() {
    return hub.list(Kind.ROLE_BINDING, tenant).stream()
        .map(binding -> binding.at("/roleRef/name"))
        .toList();
  }

  private void assertHeld(String reason) {
    eventually(
        () -> {
          assertThat(hub.get(template).reason("Ready")).isEqualTo(reason);
          assertThat(hub.get(template).condition("Ready").path("message").asString())
              .contains("Holding", "1 tenant");
          assertThat(run.metric("grantline_held_templates")).isPositive();
        });
    assertThat(hub.list(Kind.REFERENCE_GRANT, catalog)).hasSize(1);
    assertThat(hub.get(release).reason("ComponentVersionResolved")).isEqualTo("Resolved");
  }

  private void assertMoved() {
    hub.await(template, "Ready", "Generated");
    assertThat(hub.list(Kind.REFERENCE_GRANT, catalog)).isEmpty();
    assertThat(hub.list(Kind.REFERENCE_GRANT, library)).hasSize(1);
  }
}
