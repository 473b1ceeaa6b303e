package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.registry;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.SolarObjects.target;
import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.ImpersonatedUser;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.kube.Api;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Follows {@code docs/guides/onboard-tenants.md}, with its own manifests and the documented rights.
 */
@EndToEnd
@NeedsKubernetes
class TenantsIT {
  private static final ObjectId TEAMS = Kind.GRANT_TEMPLATE.id("", "teams");
  private static final String NAMESPACES = Api.path(Kind.NAMESPACE);
  private static final String SETTING =
      """
      apiVersion: v1
      kind: Namespace
      metadata: {name: catalog, labels: {grantline.dev/accept-generated-grants: "true"}}
      ---
      apiVersion: v1
      kind: Namespace
      metadata: {name: provider, labels: {grantline.dev/accept-generated-grants: "true"}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: operators}
      rules:
      - {apiGroups: [solar.opendefense.cloud], resources: [targets, profiles], verbs: [create]}
      - {apiGroups: [""], resources: [namespaces, namespaces/status], verbs: [patch]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: operators}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operators}
      subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: operators}]
      """;

  private static DisposableCluster cluster;
  private static TestCluster hub;
  private static Installation grantline;
  private static ImpersonatedUser admin;
  private static ImpersonatedUser red;
  private static ImpersonatedUser provider;

  @BeforeAll
  static void start(Installation installation) throws IOException {
    grantline = installation;
    cluster = new DisposableCluster();
    hub = cluster.hub();
    admin = new ImpersonatedUser(hub, "system:masters");
    red = new ImpersonatedUser(hub, "team-red-members");
    provider = new ImpersonatedUser(hub, "operators");
    List<String> documented =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(read("docs/guides/onboard-tenants.md"))
            .results()
            .map(block -> block.group(1))
            .toList();
    documented.forEach(TenantsIT::apply);
    apply(SETTING);
    String policy =
        grantline
            .command("claim-policy", grantline.file("teams.yaml", read("docs/examples/teams.yaml")))
            .succeeded();
    assertThat(policy).isEqualTo(read("deploy/policies/claim.yaml"));
    apply(policy);
    apply(read("deploy/policies/grants.yaml"));
    grantline.run(
        hub,
        "--write=all",
        "--bind-role=solar-tenant",
        "--kubeconfig="
            + hub.kubeconfigWith(
                "grantline-read",
                "grantline-read-tenants",
                "grantline-write-status",
                "grantline-write-all",
                "grantline-write-tenants",
                "grantline-bind-roles"));

    apply(read("deploy/crds/granttemplates.yaml"));
    eventually(
        () ->
            assertThat(
                    admin.send(
                        "POST", Api.path(Kind.GRANT_TEMPLATE), read("docs/examples/teams.yaml")))
                .startsWith("201"));
    hub.await(TEAMS, "Ready", "Generated");
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @Test
  void aTeamClaimsItsNamespaceAndLeavesNothingBehind() {
    ObjectId version = hub.create(componentVersion("catalog", "v1"));
    ObjectId registry = hub.create(registry("provider", "charts"));
    ObjectId release =
        hub.create(release("provider", "agent", hub.create(componentVersion("provider", "v1"))));

    assertThat(red.send("POST", NAMESPACES, "metadata: {name: team-red}")).startsWith("201");
    ObjectDraft target = target("team-red", "east", registry);
    assertThat(provider.create(target)).startsWith("201");
    assertThat(provider.create(profile("provider", "everywhere", release))).startsWith("201");
    ObjectDraft own = release("team-red", "app", version);
    eventually(() -> assertThat(red.create(own)).startsWith("201"));

    hub.await(target.id(), "RegistryResolved", "Resolved");
    hub.await(target.id(), "ReleasesRendered", "Pending");
    hub.await(own.id(), "ComponentVersionResolved", "Resolved");

    assertThat(red.send("DELETE", NAMESPACES + "/team-red", "{}")).startsWith("200");

    eventually(
        () -> {
          assertThat(hub.list(Kind.REFERENCE_GRANT))
              .noneMatch(grant -> grant.json().toString().contains("team-red"));
          assertThat(hub.list(Kind.ROLE_BINDING, "team-red")).isEmpty();
          assertThat(hub.list(Kind.RELEASE_BINDING, "provider")).isEmpty();
        });
    assertThat(
            grantline
                .command("audit", "history", "-n", "catalog", "-o", "json")
                .json()
                .path("items"))
        .filteredOn(item -> item.path("change").asString().equals("Revoked"))
        .extracting(item -> item.path("template").asString())
        .containsExactly("teams");
    assertThat(
            grantline
                .command("audit", "access", "-n", "catalog", "--since", "1h", "-o", "json")
                .json()
                .path("items"))
        .extracting(item -> item.path("templates").toString())
        .containsExactly("[\"teams\"]");
  }

  @Test
  void aNameOrLabelThatWasNotClaimedIsRefused() {
    String label = "{\"metadata\": {\"labels\": {\"grantline.dev/tenant-of\": \"provider\"}}}";
    String plain = NAMESPACES + "/" + hub.namespace("plain");

    assertThat(red.send("POST", NAMESPACES, "metadata: {name: team-blue}"))
        .startsWith("403")
        .contains("verb claim");
    assertThat(
            red.send(
                "POST",
                NAMESPACES,
                "metadata: {name: shop, labels: {grantline.dev/tenant-of: provider}}"))
        .contains("verb claim");
    assertThat(red.send("POST", NAMESPACES, "metadata: {name: kube-red}")).contains("reserved");
    assertThat(provider.send("PATCH", plain, label)).contains("verb claim");
    assertThat(provider.send("PATCH", plain + "/status", label)).contains("verb claim");
    assertThat(provider.send("PATCH", plain, label.replace("tenant-of", "other")))
        .startsWith("200");
    assertThat(admin.send("PATCH", NAMESPACES + "/catalog", label)).contains("reserved");
    assertThat(admin.send("POST", NAMESPACES, "metadata: {name: solar-system}")).startsWith("201");
  }

  @Test
  void generatedObjectsAreRepairedAndOthersLeftAlone() {
    String tenant = hub.namespace("shop");
    ObjectId theirs =
        hub.create(grant(tenant, "provider-access", Kind.REGISTRY, "provider", Kind.TARGET));
    ObjectId generated = Kind.REFERENCE_GRANT.id("catalog", tenant + "-releases");
    ObjectId binding = Kind.ROLE_BINDING.id(tenant, "members");
    hub.patch(
        Kind.NAMESPACE.id("", tenant),
        "{metadata: {labels: {'grantline.dev/tenant-of': 'provider'}}}");
    hub.await(TEAMS, "Ready", "Conflict");
    assertThat(hub.get(theirs).at("/spec/to/0/kind")).isEqualTo("Registry");
    hub.delete(theirs);
    hub.await(TEAMS, "Ready", "Generated");

    hub.patch(
        generated,
        "{metadata: {labels: null}, spec: {to: [{group: '%s', kind: 'Registry'}]}}"
            .formatted(Kind.GROUP));
    hub.delete(binding);

    eventually(
        () -> {
          assertThat(hub.get(generated).at("/spec/to/0/kind")).isEqualTo("ComponentVersion");
          assertThat(hub.list(Kind.ROLE_BINDING, tenant))
              .extracting(StoredObject::id)
              .containsExactly(binding);
        });
    assertThat(hub.get(generated).json().at("/metadata/labels").path(Names.TENANT).asString())
        .isEqualTo(tenant);
  }

  @Test
  @Tag("slow")
  void grantsThatSwapEntriesCloseNothingAndAnUnlistedRoleIsNotBound() {
    String tenant = hub.namespace("swap");
    ObjectId template = Kind.GRANT_TEMPLATE.id("", "swap");
    String spec =
        """
        {deletionPolicy: 'Delete', tenants: {names: ['%s']}, grants: [
          {name: '%s', from: [{kind: 'Release', namespace: 'x'}], to: [{kind: 'ComponentVersion'}]},
          {name: '%s', from: [{kind: 'Target', namespace: 'y'}], to: [{kind: 'Registry'}]}]}""";
    hub.create(
        new ObjectDraft(Kind.GRANT_TEMPLATE, "", "swap")
            .with("/spec", spec.formatted(tenant, "a", "b")));
    hub.await(template, "Ready", "Generated");

    hub.patch(template, "{spec: %s}".formatted(spec.formatted(tenant, "b", "a")));
    eventually(
        () ->
            assertThat(hub.list(Kind.REFERENCE_GRANT, tenant))
                .extracting(grant -> grant.id().getName() + " " + grant.at("/spec/to/0/kind"))
                .containsExactly("a Registry", "b ComponentVersion"));
    assertThat(
            grantline
                .command("audit", "permissions", "-n", tenant, "--since", "1h", "-o", "json")
                .json()
                .path("items"))
        .hasSize(2)
        .allMatch(permission -> permission.path("until").isNull());

    hub.patch(
        template,
        "{spec: {roleBindings: [{name: 'all', clusterRole: 'admin', group: '${tenant}'}]}}");
    eventually(() -> assertThat(hub.get(template).at("/status/roleBindings")).isEqualTo("1"));
    assertThat(grantline.command("plan", "-n", tenant).succeeded()).contains("--bind-role admin");

    hub.delete(template);
    eventually(() -> assertThat(hub.list(Kind.REFERENCE_GRANT, tenant)).isEmpty());
  }

  @Test
  void theCrdRefusesTemplatesThatReachTooFar() {
    for (String spec :
        List.of(
            "tenants: {names: ['*']}",
            "tenants: {names: [kube-system]}",
            "tenants: {selector: {}}",
            "roleBindings: [{name: a, clusterRole: view, group: 'system:authenticated'}]",
            "grants: [{name: a, namespace: catalog, from: [{kind: Release, namespace: b}], to: [{kind: Target}]}]")) {
      String template =
          "{apiVersion: grantline.dev/v1alpha1, kind: GrantTemplate, metadata: {name: bad}, spec: {%s}}"
              .formatted(spec);
      assertThat(admin.send("POST", Api.path(Kind.GRANT_TEMPLATE), template))
          .as(spec)
          .startsWith("422");
    }
  }

  @Test
  void emptyGrantsAreRefusedAndDoubtfulOnesWarnedOf() {
    String home = hub.namespace("home");

    assertThat(admin.create(grant(home, "empty", Kind.TARGET, "provider")))
        .contains("spec.from is empty");
    assertThat(admin.create(new ObjectDraft(Kind.REFERENCE_GRANT, home, "bare")))
        .contains("is empty");
    assertThat(
            admin.create(
                grant(home, "a", Kind.TARGET, "provider", Kind.PROFILE).with("/spec/to", "[]")))
        .contains("spec.to is empty");
    assertThat(admin.create(grant(home, "a", Kind.TARGET, "provider", Kind.PROFILE)))
        .startsWith("201")
        .contains("without their ReleaseBindings");
    assertThat(
            admin.create(
                grant(home, "b", Kind.TARGET, "provider", Kind.RELEASE)
                    .with("/spec/to", "[{group: '%s', kind: 'target'}]".formatted(Kind.GROUP))))
        .startsWith("201")
        .contains("unknown to SolAr");
    Kind[] all = Kind.SOLAR.toArray(Kind[]::new);
    assertThat(admin.create(grant(home, "c", Kind.TARGET, "provider", all))).isEqualTo("201");
    assertThat(admin.send("DELETE", Api.path(Kind.REFERENCE_GRANT.id(home, "b")), "{}"))
        .isEqualTo("200");
  }

  private static String read(String path) throws IOException {
    return Files.readString(Installation.ROOT.resolve(path));
  }

  private static void apply(String yaml) {
    hub.cluster().apply(new ByteArrayInputStream(yaml.getBytes(UTF_8)));
  }
}
