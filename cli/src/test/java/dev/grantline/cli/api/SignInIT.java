package dev.grantline.cli.api;

import static dev.grantline.cli.api.HiddenNamespaces.SITE;
import static dev.grantline.cli.api.RouteQuestions.answer;
import static dev.grantline.cli.api.RouteQuestions.gist;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import dev.grantline.audit.Authorities;
import dev.grantline.audit.api.ApiClient;
import dev.grantline.audit.api.internal.SelfSignedCertificate;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.gate.TestRepository;
import dev.grantline.schemas.Kind;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Who is let in, and that a tenant learns none of the {@link HiddenNamespaces}. */
@EndToEnd
@NeedsKubernetes
class SignInIT {
  private static Installation grantline;
  private static TestCluster hub;
  private static HiddenNamespaces secrets;
  private static ThreeTenants ours;
  private static ApiCaller tenant;
  private static ApiCaller auditor;
  private static OpenApi document;
  private static RouteQuestions probes;

  @BeforeAll
  static void start(Installation installation, TestCluster shared) {
    grantline = installation;
    hub = shared;
    secrets = new HiddenNamespaces(grantline, hub);
    ours = secrets.ours;
    tenant = secrets.tenant;
    auditor = secrets.auditor;
    document = new OpenApi(auditor);
    probes = new RouteQuestions(secrets, document);
  }

  @Test
  void aTenantGetsWhatTouchesItsNamespace() {
    assertThat(tenant.json("whoami").path("namespaces").toString())
        .isEqualTo("{\"hub\":[\"%s\"]}".formatted(ours.provider()));
    assertThat(tenant.items("access?since=1h"))
        .hasSize(4)
        .isEqualTo(auditor.items("access?since=1h&cluster=hub&namespace=" + ours.provider()));
    assertThat(tenant.items("revocations"))
        .singleElement()
        .returns(1, item -> item.path("accesses").asInt());
    assertThat(tenant.json("status").at("/items/0/refusedReferences").asInt()).isEqualTo(3);
    assertThat(auditor.json("status").at("/items/0/refusedReferences").asInt()).isEqualTo(4);
  }

  @Test
  void noRouteShowsATenantAnothersRecords() {
    Set<String> silentToAuditor = new TreeSet<>(document.routes());
    for (String route : document.routes()) {
      for (String path : probes.everyWayToAsk(route)) {
        assertThat(answer(tenant, path)).as(path).doesNotContain("secret", secrets.rivalRevocation);
        if (silentToAuditor.contains(route) && answer(auditor, path).contains("secret")) {
          silentToAuditor.remove(route);
        }
      }
    }
    assertThat(silentToAuditor)
        .as("routes that had nothing to give away")
        .isSubsetOf("whoami", "pulse", "timeline");
    assertThat(tenant.refusal(403, "inventory")).contains("whole clusters");
    assertThat(tenant.json("timeline").findValues("accesses"))
        .map(JsonNode::asInt)
        .contains(4)
        .allMatch(count -> count <= 4);
  }

  @Test
  void whatIsHiddenIsAnsweredLikeWhatDoesNotExist() {
    Map<String, List<String>> hidden =
        Map.of(
            "namespace",
            List.of(secrets.rival),
            "object",
            List.of(
                "Target/secret-target", "ComponentVersion/secret-version", "Release/secret-twin"),
            "grant",
            List.of("secret-grant", secrets.closed + "/secret-near-miss"),
            "cluster",
            List.of(SITE),
            "id",
            List.of(secrets.rivalRevocation),
            "text",
            List.of(secrets.rivalRevocation, secrets.rival, "secret-target", SITE));
    for (String route : document.routes()) {
      for (String parameter :
          Sets.intersection(hidden.keySet(), Set.copyOf(document.parameters(route)))) {
        for (String real : hidden.get(parameter)) {
          String invented = real.replaceFirst("[^/]+$", "invented");
          String name = real.substring(real.indexOf('/') + 1);
          assertThat(
                  gist(
                      answer(tenant, probes.path(route, parameter, real))
                          .replace(name, "invented")))
              .as("%s with %s", route, real)
              .isEqualTo(gist(answer(tenant, probes.path(route, parameter, invented))));
        }
      }
    }
    String explain = "explain?namespace=" + ours.provider() + "&object=Release/";
    assertThat(
            tenant
                .items(explain + "hopeful")
                .toString()
                .replace("hopeful", "hopeless")
                .replace("there", "gone"))
        .contains("NotGranted")
        .isEqualTo(tenant.items(explain + "hopeless").toString());
  }

  @Test
  void anothersCursorOpensNothing() {
    String cursor = auditor.json("history?limit=1").path("next").asString();

    assertThat(auditor.items("history?cursor=" + cursor).toString()).contains("secret");
    assertThat(tenant.items("history?cursor=" + cursor).toString())
        .contains(ours.provider())
        .doesNotContain("secret");
  }

  @Test
  void noRouteAnswersWithoutATokenOrWithoutRights() {
    ApiCaller rightless = tenant.bearing(hub.tokenWith());
    for (String route : document.routes()) {
      String path = probes.path(route, "namespace", ours.provider());
      assertThat(ApiCaller.of(secrets.run).refusal(401, path)).contains("Sign in");
      assertThat(tenant.bearing("forged").refusal(401, path)).contains("No cluster accepts");
      assertThat(rightless.refusal(403, path)).contains("may not list referencegrants");
    }
    assertThat(secrets.run.get("/healthz").statusCode()).isEqualTo(200);
    assertThat(secrets.run.log())
        .doesNotContain(secrets.tenantToken, secrets.auditorToken, "forged");
  }

  @Test
  void theCommandLineSignsIn(@TempDir Path root) {
    String grant =
        grant(ours.provider(), "registries", Kind.REGISTRY, ours.user(), Kind.TARGET)
            .json()
            .toString();
    new TestRepository(root, TestRepository.ON_PATH)
        .write("grant.yaml", grant)
        .branch()
        .delete("grant.yaml");
    String server = "--server=" + secrets.run.url();
    String asTenant =
        "--token-file=" + grantline.file("token", "\uFEFF" + secrets.tenantToken + "\r\n");
    String asReader = "--token-file=" + grantline.file("token", hub.tokenWith("grantline-read"));

    GrantlineProcess watch = grantline.start("audit", "watch", "--since=1h", server, asTenant);
    GrantlineProcess gate =
        grantline.start("gate", "--base=main", "--live", server, asReader, root);

    assertThat(gate.awaitExit().status()).as(gate::log).isOne();
    assertThat(gate.output()).contains("Target " + ours.user() + "/east");
    assertThat(gate.log()).contains("only the records that you may see");
    watch.awaitOutput("Revoked");
    assertThat(watch.stop().out()).doesNotContain("secret");
    assertThat(watch.log()).contains("only the records that you may see");
  }

  @Test
  @Tag("slow")
  void aStreamEndsWithItsCallersRights() {
    String token = hub.tenantOf(ours.user());
    try (ApiCaller.Following stream = tenant.bearing(token).follow("watch?since=1h")) {
      assertThat(stream.changes()).isNotEmpty();
      hub.cluster().client().rbac().roleBindings().inNamespace(ours.user()).delete();

      eventually(() -> assertThat(stream.lines()).contains("event: error"));
    }
  }

  @Test
  @Tag("slow")
  void overTlsATokenGoesOnlyToItsClusterAndAFailedReviewDenies() throws IOException {
    SelfSignedCertificate first = SelfSignedCertificate.of("EC");
    Path certificate = grantline.file("tls.crt", first.certificate());
    Path key = grantline.file("tls.key", first.key());
    String own = hub.tokenWith("grantline-review");
    try (FaultProxy home = new FaultProxy(hub);
        FaultProxy other = new FaultProxy(hub)) {
      Path kubeconfig =
          new KubeconfigDraft()
              .add(TestCluster.NAME, home, own)
              .add("other", other, own)
              .writeFor(grantline);
      GrantlineProcess serve =
          grantline.start(
              "serve",
              "--auth=kubernetes",
              "--kubeconfig=" + kubeconfig,
              "--all-contexts",
              "--tls-cert=" + certificate,
              "--tls-key=" + key);
      ProxyFault elsewhere =
          other.inject(
              request -> request.path().endsWith("/tokenreviews"), ProxyFault.refusal(500));
      ApiCaller unnamed = trusting(serve, certificate).bearing(secrets.tenantToken);
      ApiCaller named = unnamed.with("Grantline-Cluster", TestCluster.NAME);

      assertThat(unnamed.refusal(401, "access")).contains("Name the one");
      for (String review : List.of("/tokenreviews", "/subjectaccessreviews")) {
        try (ProxyFault outage =
            home.inject(request -> request.path().endsWith(review), ProxyFault.refusal(500))) {
          eventually(() -> assertThat(named.refusal(503, "access")).contains("denied"));
          outage.awaitStrikes(1);
        }
      }
      assertThat(named.items("access")).isEqualTo(tenant.items("access"));
      assertThat(named.bearing(secrets.auditorToken).items("access?since=1h").toString())
          .as("an auditor of one cluster among several")
          .contains("secret-app")
          .doesNotContain(SITE);
      assertThat(elsewhere.awaitStrikes(0)).isEmpty();
      assertThat(serve.log())
          .contains("so its caller is denied")
          .doesNotContain(secrets.tenantToken);

      SelfSignedCertificate renewed = SelfSignedCertificate.of("EC");
      Files.writeString(certificate, renewed.certificate());
      Files.writeString(key, renewed.traditionalKey());
      serve.awaitLog("Serving the new certificate");
      assertThat(
              grantline
                  .command(
                      "status",
                      "--server=" + serve.url(),
                      "--server-ca=" + certificate,
                      "--token-cluster=hub",
                      "--token-file=" + grantline.file("token", secrets.tenantToken))
                  .succeeded())
          .contains(TestCluster.NAME)
          .doesNotContain(SITE);
      assertThatThrownBy(
              () -> new ApiClient(serve.url(), null, null).status(new Terms(Instant.now())))
          .hasMessageContaining("--server-ca");
      serve.kill();
    }
  }

  @Test
  @Tag("slow")
  void aClusterSpeaksForTheFleetOnlyIfNamedAndNeverForANamesake() throws IOException {
    try (DisposableCluster stranger = new DisposableCluster();
        FaultProxy toStranger = new FaultProxy(stranger.hub());
        FaultProxy toHub = new FaultProxy(hub)) {
      Path kubeconfig =
          new KubeconfigDraft()
              .add(TestCluster.NAME, toStranger, stranger.hub().tokenWith("grantline-review"))
              .add("office", toHub, hub.tokenWith("grantline-review"))
              .writeFor(grantline);
      GrantlineProcess serve =
          grantline
              .start(
                  "serve",
                  "--auth=kubernetes",
                  "--kubeconfig=" + kubeconfig,
                  "--all-contexts",
                  "--auditor-cluster=office")
              .awaitReady();
      ApiCaller inOffice = ApiCaller.of(serve).hasty().with("Grantline-Cluster", "office");
      ApiCaller inNamesake = inOffice.with("Grantline-Cluster", TestCluster.NAME);

      assertThat(inOffice.bearing(secrets.auditorToken).items("access").toString()).contains(SITE);
      assertThat(inOffice.bearing(secrets.tenantToken).refusal(403, "access"))
          .contains("may not list");
      assertThat(inNamesake.bearing(secrets.tenantToken).refusal(401, "access"))
          .contains("No cluster");
      assertThat(
              inNamesake
                  .bearing(stranger.hub().tokenWith("grantline-auditor"))
                  .refusal(403, "access"))
          .contains("not the one that the log calls hub");
      serve.kill();
    }
  }

  private static ApiCaller trusting(GrantlineProcess server, Path certificate) {
    return new ApiCaller(
            server.url(),
            HttpClient.newBuilder().sslContext(Authorities.trusting(certificate, "")).build(),
            Map.of())
        .hasty();
  }
}
