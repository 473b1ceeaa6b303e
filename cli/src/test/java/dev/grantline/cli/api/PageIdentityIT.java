package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page holds one person's data at a time. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class PageIdentityIT {
  @TempDir static Path downloads;
  private static OidcIssuer issuer;
  private static DisposableCluster cluster;
  private static TestCluster hub;
  private static GrantlineProcess run;
  private static ThreeTenants tenants;
  private static Browser browser;

  @BeforeAll
  static void start(Installation grantline) throws Exception {
    issuer = new OidcIssuer();
    cluster = new DisposableCluster(issuer.apiServerFlags(grantline));
    hub = cluster.hub();
    tenants = ThreeTenants.in(hub);
    run = grantline.run(hub, "--write=none", "--auth=kubernetes");
    browser = new Browser(run.url(), downloads);
  }

  @BeforeEach
  void signOut() {
    browser.leave();
    browser.script("sessionStorage.clear()");
  }

  @AfterAll
  static void stop() throws IOException {
    browser.close();
    cluster.close();
    issuer.close();
  }

  @Test
  void aSharedLinkLandsAfterSignInWithATokenAsPeoplePasteIt() {
    browser.open("object?object=Release/app&namespace=" + tenants.provider());
    browser.signIn(" Authorization: Bearer " + hub.tenantOf(tenants.provider()) + " ");
    browser.shows("#content", "True: Resolved");
  }

  @Test
  void signingOutWaitsForNoServerAndLeavesNothingForTheNextPerson() {
    browser.open("timeline?object=v1&namespace=" + tenants.catalog());
    browser.signIn("Bearer " + hub.tenantOf(tenants.catalog()));
    browser.shows(".lanes", tenants.catalog());
    browser.leave();
    browser.open("map?namespace=" + tenants.catalog());
    browser.shows(".rows", tenants.catalog());
    browser.press("Map");
    browser.press("Namespace");
    browser.shows(".rows", tenants.catalog());

    run.freeze();
    try {
      browser.press("Sign out");
      assertThat(browser.everything())
          .contains("Sign in")
          .doesNotContain(tenants.catalog(), "system:serviceaccount");
      eventually(
          () ->
              assertThat(browser.history()).noneMatch(url -> url.matches(".*#/(map|namespace).*")));
    } finally {
      run.thaw();
    }

    browser.signIn(hub.tenantOf(tenants.user()));
    // Back through the blank first entry and the other document, to the earlier visit.
    for (int steps = 0; steps < 3; steps++) {
      browser.back();
    }
    browser.shows(".cluster", TestCluster.NAME);
    assertThat(browser.everything() + browser.address()).doesNotContain(tenants.catalog());
  }

  @Test
  void signingOutEmptiesAHistoryThatIsLongerThanBrowsersKeep() {
    browser.open("fleet");
    browser.signIn(hub.tenantOf(tenants.catalog()));
    for (int visit = 0; visit < 55; visit++) {
      browser.open("search?text=private-" + visit);
    }
    browser.shows("#content", "Best matches");

    browser.press("Sign out");

    eventually(() -> assertThat(browser.history()).noneMatch(url -> url.contains("private")));
  }

  @Test
  void aCallerIsToldOfEachRightThatGoesAndItsRecordsGoToo() throws Exception {
    mayList("ada", tenants.catalog());
    mayList("ada", tenants.user());
    String token = accepted("ada");
    browser.open("timeline?namespace=" + tenants.catalog());
    browser.signIn(token);
    browser.shows("#account", "sees 2 namespaces");
    browser.shows(".lanes", tenants.catalog() + "/v1");

    mayNoLongerList("ada", tenants.catalog());
    browser.shows("#alerts", "You may no longer see the namespace " + tenants.catalog());
    browser.shows("#account", "sees 1 namespace");
    browser.shows(".lanes", tenants.user() + "/east");
    assertThat(browser.text("#content") + browser.address()).doesNotContain(tenants.catalog());
    browser.open("timeline?namespace=" + tenants.catalog());
    browser.shows(".notice", "is not among the namespaces that you may see");

    browser.open("object?object=Target/east&namespace=" + tenants.user());
    browser.shows("#content", "RegistryResolved");
    mayNoLongerList("ada", tenants.user());
    browser.shows("#account", "sees nothing");
    browser.shows(".failure", "not yours to see");
    assertThat(browser.everything() + browser.address()).doesNotContain("east");
  }

  @Test
  void anExpiredTokenClearsThePageAndItsOwnerIsTakenBackAfterwards() throws Exception {
    mayList("grace", tenants.provider());
    String lasting = accepted("grace");
    browser.open("object?object=Release/app&namespace=" + tenants.provider());
    browser.shows("h1", "Sign in");
    browser.signIn(issuer.token("grace", Duration.ofSeconds(15)));
    browser.shows("#account", "oidc:grace");
    browser.shows("#content", "True: Resolved");

    browser.shows(".sign-in", "Check that it has not expired");
    assertThat(browser.everything() + browser.address())
        .doesNotContain(tenants.provider(), "grace");

    browser.signIn(lasting);
    browser.shows("#content", "True: Resolved");
  }

  /** A lasting token, once the API server has fetched the issuer's keys. */
  private static String accepted(String user) throws GeneralSecurityException {
    eventually(
        () -> ApiCaller.of(run).bearing(issuer.token(user, Duration.ofMinutes(5))).json("whoami"));
    return issuer.token(user, Duration.ofHours(1));
  }

  private static void mayList(String user, String namespace) {
    String manifests =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: %1$s, namespace: %2$s}
        rules: [{apiGroups: [%3$s], resources: [referencegrants], verbs: [list]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: %1$s, namespace: %2$s}
        roleRef: {kind: Role, name: %1$s}
        subjects: [{kind: User, name: "oidc:%1$s"}]
        """;
    hub.cluster()
        .apply(
            new ByteArrayInputStream(
                manifests.formatted(user, namespace, Kind.GROUP).getBytes(UTF_8)));
  }

  private static void mayNoLongerList(String user, String namespace) {
    hub.delete(Kind.ROLE_BINDING.id(namespace, user));
  }
}
