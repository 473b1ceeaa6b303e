package dev.grantline.cli;

import static dev.grantline.cli.harness.GatewayDrafts.grant;
import static dev.grantline.cli.harness.GatewayDrafts.install;
import static dev.grantline.cli.harness.GatewayDrafts.route;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Gateway API beside SolAr and without it. Its CRDs are stand-ins that keep any field. */
@EndToEnd
class GatewayIT {
  private static final String GROUP = Kind.GATEWAY.group();

  @Test
  @NeedsKubernetes
  void kindsComeAndGoAndNeitherFamilysOutageHoldsUpTheOther(Installation grantline)
      throws IOException {
    try (DisposableCluster cluster = new DisposableCluster();
        FaultProxy proxy = new FaultProxy(cluster.hub())) {
      TestCluster hub = cluster.hub();
      ThreeTenants solar = ThreeTenants.in(hub);
      String shop = hub.namespace("shop");
      String pay = hub.namespace("pay");
      install(hub, Kind.GATEWAY_REFERENCE_GRANT, "v1beta1");
      install(hub, Kind.HTTP_ROUTE, "v1");
      ObjectId wide = hub.create(grant(pay, "wide", shop, "{group: '', kind: 'Service'}"));
      ObjectId named =
          hub.create(grant(pay, "named", shop, "{group: '', kind: 'Service', name: 'cards'}"));
      ObjectId web = hub.create(route(Kind.HTTP_ROUTE, shop, pay));
      String version = hub.get(web).at("/metadata/resourceVersion");
      String token =
          hub.tokenWith("grantline-read", "grantline-write-status", "grantline-read-gateway");
      Path kubeconfig =
          new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
      GrantlineProcess run =
          grantline.run(
              hub, "--api=solar,gateway", "--leader-elect=false", "--kubeconfig=" + kubeconfig);
      solar.awaitResolved(hub);
      assertThat(access(grantline, pay)).containsExactly("HTTPRoute cards", "HTTPRoute ledger");

      try (ProxyFault unused =
          proxy.inject(call -> call.path().contains(Kind.GROUP), ProxyFault.refusal(503))) {
        run.awaitLog("SolAr is out of sync");
        hub.delete(wide);
        eventually(() -> assertThat(access(grantline, pay)).containsExactly("HTTPRoute cards"));
        assertThat(gaps(grantline, "Service")).isEmpty();
        assertThat(gaps(grantline, "Release")).isNotEmpty();
        assertThat(state(grantline)).isEqualTo("Silent");
      }
      run.awaitReady();
      try (ProxyFault unused =
          proxy.inject(call -> call.path().contains(GROUP), ProxyFault.refusal(503))) {
        run.awaitLog("Gateway API is out of sync");
        hub.delete(solar.versionGrant());
        hub.await(solar.release(), "ComponentVersionResolved", "NotGranted");
        hub.delete(named);
        assertThat(gaps(grantline, "Service"))
            .singleElement()
            .asString()
            .contains("for Gateway API");
        assertThat(gaps(grantline, "Release")).isEmpty();
      }
      eventually(() -> assertThat(access(grantline, pay)).isEmpty());
      List<JsonNode> alerts = grantline.records().alerts();
      assertThat(alerts).hasSize(3);
      assertThat(alerts.get(2).at("/data/grant/group").asString()).isEqualTo(GROUP);
      assertThat(alerts.get(2).at("/data/permissions/0/to/name").asString()).isEqualTo("cards");
      assertThat(alerts.get(2).at("/data/inSnapshot").asBoolean()).isTrue();

      hub.create(grant(pay, "again", shop, "{group: '', kind: 'Service', name: 'ledger'}"));
      install(hub, Kind.TCP_ROUTE, "v1alpha2");
      hub.cluster()
          .client()
          .raw(
              "/apis/%s/v1alpha2/namespaces/%s/tcproutes".formatted(GROUP, shop),
              "POST",
              route(Kind.TCP_ROUTE, shop, pay).json().toString().replace("/v1", "/v1alpha2"));
      eventually(
          () ->
              assertThat(access(grantline, pay))
                  .containsExactly("HTTPRoute ledger", "TCPRoute ledger"));
      hub.cluster()
          .client()
          .apiextensions()
          .v1()
          .customResourceDefinitions()
          .withName("tcproutes." + GROUP)
          .delete();
      eventually(() -> assertThat(access(grantline, pay)).containsExactly("HTTPRoute ledger"));
      eventually(() -> assertThat(state(grantline)).isEqualTo("InSync"));

      assertThat(hub.get(web).at("/metadata/resourceVersion")).isEqualTo(version);
      assertThat(Iterables.concat(hub.events(pay), hub.events(shop))).isEmpty();
      grantline.command("audit", "verify").succeeded();
      assertThat(grantline.command("scan", "--api=gateway", "-n", pay).succeeded())
          .containsPattern("Refused +HTTPRoute in " + shop + " +Service " + pay + "/cards")
          .containsPattern("Used +HTTPRoute in " + shop + " +Service " + pay + "/ledger +again");
      assertThat(grantline.command("scan").err()).containsOnlyOnce("--api gateway");

      run.stop();
      grantline.run(hub).awaitLog("Gateway API's ReferenceGrants were skipped");
      eventually(() -> assertThat(state(grantline)).isEqualTo("InSync"));
      assertThat(gaps(grantline, "Service")).as("what is no longer watched").isNotEmpty();
    }
  }

  @Test
  @NeedsKubernetes
  void aClusterThatServesNoSolarIsReadyWithBothFlags(Installation grantline, TestCluster hub) {
    try (FaultProxy proxy = new FaultProxy(hub);
        ProxyFault unused =
            proxy.inject(call -> call.path().contains(Kind.GROUP), ProxyFault.refusal(404))) {
      String token = hub.tokenWith("grantline-read", "grantline-read-gateway");
      Path kubeconfig =
          new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);

      grantline
          .run(hub, "--api=solar", "--api=gateway", "--write=none", "--kubeconfig=" + kubeconfig)
          .awaitLog("in sync, without SolAr");

      eventually(() -> assertThat(state(grantline)).isEqualTo("InSync"));
      assertThat(grantline.command("audit", "access", "-o=json").json().path("gaps")).isEmpty();
    }
  }

  @Test
  void dumpsGiveAHistoryWithActorsAndAReport(Installation grantline) throws IOException {
    Path example = Installation.ROOT.resolve("docs/examples/gateway.yaml");
    String text = Files.readString(example);
    Path later = grantline.file("later.yaml", text.substring(0, text.lastIndexOf("---")));
    ObjectId grant = Kind.GATEWAY_REFERENCE_GRANT.id("pay", "shop");
    Instant deleted = Instant.parse("2024-03-04T12:00:00Z");
    assertThat(grantline.command("ingest", "--cluster=hub", example).error())
        .contains("--api gateway");

    grantline.set("GRANTLINE_API", "gateway");
    grantline.command("ingest", "--cluster=hub", "--as-of=2024-03-04T08:00Z", example).succeeded();
    grantline.command("ingest", "--cluster=hub", "--as-of=2024-03-05T08:00Z", later).succeeded();
    grantline
        .command(
            "audit",
            "actors",
            "--cluster=hub",
            grantline.file("audit.log", AuditEvents.deletion("alice", grant, deleted)))
        .succeeded();
    grantline
        .command(
            "audit",
            "actors",
            "--cluster=hub",
            "--api=solar",
            grantline.file(
                "audit.log",
                AuditEvents.deletion("bob", Kind.REFERENCE_GRANT.id("pay", "shop"), deleted)))
        .succeeded();
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();

    JsonNode revoked =
        grantline
            .command("audit", "history", "--from", export, "--object=svc/pay/cards", "-o=json")
            .json()
            .at("/items/1");
    assertThat(revoked.at("/actor/user").asString()).isEqualTo("alice");
    assertThat(
            grantline
                .command(
                    "audit", "revocation", "--from", export, revoked.path("revocation").asString())
                .succeeded())
        .contains("apiVersion: " + GROUP + "/v1beta1", "name: shop", "kind: Service");
    Path folder = grantline.path("review");
    grantline
        .command("audit", "report", "--from", export, "-n=certs", "--since=2024-03-01", folder)
        .succeeded();
    assertThat(folder.resolve("report.html"))
        .content()
        .contains("Secret certs/shop-example")
        .doesNotContain("checkout");
  }

  private static List<String> access(Installation grantline, String namespace) {
    return grantline
        .command("audit", "access", "-n", namespace, "-o=json")
        .json()
        .path("items")
        .valueStream()
        .map(item -> item.at("/from/kind").asString() + " " + item.at("/to/name").asString())
        .sorted()
        .toList();
  }

  private static List<String> gaps(Installation grantline, String kind) {
    return grantline
        .command("audit", "access", "--kind", kind, "-o=json")
        .json()
        .path("gaps")
        .findValuesAsString("reason");
  }

  private static String state(Installation grantline) {
    return JsonMapper.shared()
        .readTree(grantline.command("status", "-o=json").out())
        .at("/items/0/state")
        .asString();
  }
}
