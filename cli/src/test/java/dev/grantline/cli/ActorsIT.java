package dev.grantline.cli;

import static dev.grantline.cli.harness.AuditEvents.batch;
import static dev.grantline.cli.harness.AuditEvents.post;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.evidence.Export;
import dev.grantline.bridge.Restore;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.ImpersonatedUser;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.local.Loopback;
import dev.grantline.kube.Api;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@EndToEnd
class ActorsIT {
  private Installation grantline;

  @BeforeEach
  void install(Installation installation) {
    grantline = installation;
  }

  @Test
  @NeedsKubernetes
  void aRealApiServerSaysWhoRevoked() throws Exception {
    String address = Loopback.HOST + ":" + Loopback.freePort();
    Path auditLog = grantline.path("audit.log");
    try (DisposableCluster cluster = auditedCluster(address, auditLog)) {
      TestCluster hub = cluster.hub();
      Path tokens = grantline.file("tokens", "hub=secret\n");
      GrantlineProcess run =
          grantline.run(hub, "--http=" + address, "--audit-tokens=" + tokens, "--write=none");
      String provider = hub.namespace("provider");
      ObjectId deleted = used(hub, provider, "deleted");
      ObjectId swept = used(hub, provider, "swept");
      ObjectId edited = used(hub, provider, "edited");
      ObjectId held = used(hub, provider, "held");
      hub.patch(held, "{metadata: {finalizers: ['example.com/hold']}}");
      eventually(() -> assertThat(accessChanges()).hasSize(4));

      as(hub, "=dry", "DELETE", Api.path(deleted), "{\"dryRun\": [\"All\"]}");
      hub.delete(deleted);
      as(hub, "=bob", "DELETE", Api.path(Kind.REFERENCE_GRANT, swept.getNamespace()), "{}");
      String edit = "{\"spec\": {\"to\": []}}";
      as(hub, "carol", "PATCH", Api.path(edited), edit);
      eventually(() -> assertThat(actors()).anyMatch(actor -> actor.getUser().equals("carol")));
      as(hub, "repeater", "PATCH", Api.path(edited), edit);
      as(hub, "dave", "DELETE", Api.path(held), "{}");
      as(hub, "finalizer", "PATCH", Api.path(held), "{\"metadata\": {\"finalizers\": []}}");
      eventually(() -> assertThat(actors()).hasSize(11));
      eventually(() -> assertThat(accessChanges()).hasSize(8));

      JsonNode history = history();
      assertThat(history.valueStream().map(ActorsIT::summary))
          .containsExactly(
              "Granted deleted: admin create",
              "Granted swept: admin create",
              "Granted edited: admin create",
              "Granted held: admin create",
              "Revoked deleted: admin delete",
              "Revoked swept: =bob deletecollection through admin",
              "Revoked edited: carol patch through admin",
              "Revoked held: dave delete through admin");
      GrantlineProcess csv = grantline.start("audit", "history", "--object=swept", "-o=csv");
      GrantlineProcess explain =
          grantline.start("audit", "explain", "Release/edited", "-n", provider);
      GrantlineProcess report =
          grantline.start("audit", "revocation", history.at("/7/revocation").asString());
      assertThat(csv.awaitExit().succeeded()).contains(",'=bob (impersonated by admin),");
      assertThat(explain.awaitExit().succeeded()).contains("updated, by carol (impersonated");
      assertThat(report.awaitExit().succeeded()).contains("deleted, by dave (impersonated");

      assertThat(importLog(auditLog)).as("what the webhook had not brought").isZero();
      List<Path> export = List.of(export(TopicSetup.existing(grantline.kafka())));
      run.kill();
      assertThat(run.log()).doesNotContain("secret");
      Kafka old = grantline.kafka();
      Topics restored =
          TopicSetup.ensure(
              new Kafka(old.properties(), old.prefix() + "-restored", Kafka.PATIENCE), 1, null);
      Restore.run(restored, export, ExportFile.heads(export).values());
      grantline.set("GRANTLINE_FROM", export(restored).toString());
      assertThat(history()).isEqualTo(history);
    }
  }

  @Test
  void theWebhookTakesOnlyAClustersOwnEventsAndOnlyIfKafkaDoes() throws Exception {
    String arn = "arn:aws:eks:eu-west-1:1:cluster/edge";
    Path tokens = grantline.file("tokens", "hub=secret\n" + arn + "=other\n");
    GrantlineProcess serve = grantline.start("serve", "--audit-tokens", tokens).awaitReady();

    assertThat(post(serve, TestCluster.NAME, "other", batch("eve")).statusCode()).isEqualTo(401);
    assertThat(post(serve, "nowhere", "secret", batch("eve")).statusCode()).isEqualTo(401);
    assertThat(post(serve, TestCluster.NAME, "secret", batch("eve") + "{").statusCode())
        .isEqualTo(400);
    byte[] endless = (batch("eve") + " ".repeat(32 << 20)).getBytes(StandardCharsets.UTF_8);
    var unannounced =
        HttpRequest.newBuilder()
            .header("Authorization", "Bearer secret")
            .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(endless)));
    assertThat(serve.send("/webhooks/audit/hub", unannounced).statusCode()).isEqualTo(413);
    assertThat(post(serve, arn, "other", batch("bob")).statusCode()).isEqualTo(200);
    assertThat(post(serve, TestCluster.NAME, "secret", batch("alice")).statusCode()).isEqualTo(200);
    assertThat(actors()).map(ActorRecord::getUser).containsExactly("alice");

    assertThat(importLog(grantline.file("audit.log", batch("alice") + "\n" + batch("carol"))))
        .isOne();
    assertThat(actors()).map(ActorRecord::getUser).containsExactly("alice", "carol");

    Files.writeString(tokens, "hub=rotated");
    eventually(
        () -> assertThat(post(serve, TestCluster.NAME, "secret", "").statusCode()).isEqualTo(401));
    try (Admin admin = grantline.kafka().admin()) {
      var topic =
          new ConfigResource(ConfigResource.Type.TOPIC, grantline.kafka().name(Topic.ACTORS));
      var tiny =
          new AlterConfigOp(new ConfigEntry("max.message.bytes", "1"), AlterConfigOp.OpType.SET);
      admin.incrementalAlterConfigs(Map.of(topic, List.of(tiny))).all().get();
    }
    eventually(
        () ->
            assertThat(post(serve, TestCluster.NAME, "rotated", batch("dave")).statusCode())
                .isEqualTo(503));
  }

  private DisposableCluster auditedCluster(String grantlineAddress, Path auditLog) {
    Path webhook =
        grantline.file(
            "webhook.yaml",
            """
            apiVersion: v1
            kind: Config
            current-context: grantline
            contexts: [{name: grantline, context: {cluster: grantline}}]
            clusters: [{name: grantline, cluster: {server: "http://hub:secret@%s/webhooks/audit/hub"}}]
            """
                .formatted(grantlineAddress));
    return new DisposableCluster(
        "--audit-policy-file=" + Installation.ROOT.resolve("deploy/audit-policy.yaml"),
        "--audit-webhook-config-file=" + webhook,
        "--audit-webhook-batch-max-wait=100ms",
        "--audit-log-path=" + auditLog);
  }

  /** Creates a Release, and once that is refused, its grant in a namespace of its own. */
  private ObjectId used(TestCluster hub, String provider, String name) {
    String catalog = hub.namespace("catalog");
    ObjectId release =
        hub.create(release(provider, name, Kind.COMPONENT_VERSION.id(catalog, "v1")));
    eventually(
        () -> assertThat(grantline.records().loggedObjects(TestCluster.NAME)).contains(release));
    ObjectDraft grant = grant(catalog, name, Kind.COMPONENT_VERSION, provider, Kind.RELEASE);
    return hub.create(grant);
  }

  /** The administrator, impersonating a user. */
  private static void as(TestCluster hub, String user, String method, String path, String body) {
    assertThat(new ImpersonatedUser(hub, user, "system:masters").send(method, path, body))
        .startsWith("200");
  }

  private Path export(Topics topics) {
    Path file = grantline.path(topics.kafka().prefix() + ".avro");
    Export.write(topics, List.of(), file, Instant.now());
    return file;
  }

  private List<ActorRecord> actors() {
    return grantline.records().read(Topic.ACTORS, TestCluster.NAME, Codec.ACTOR::decode);
  }

  private List<AccessChange> accessChanges() {
    return grantline.records().trail(TestCluster.NAME, AccessChange.class).stream()
        .filter(change -> Kind.REFERENCE_GRANT.is(change.getCause().getObject()))
        .toList();
  }

  private int importLog(Path file) {
    return grantline
        .command("audit", "actors", "--cluster", TestCluster.NAME, file, "-o=json")
        .json()
        .at("/items/0/recorded")
        .intValue();
  }

  /** Without the denials, which no grant causes. */
  private JsonNode history() {
    JsonNode items = grantline.command("audit", "history", "-o=json").json().path("items");
    return items.asArray().removeIf(item -> item.path("change").asString().equals("Denied"));
  }

  private static String summary(JsonNode item) {
    JsonNode actor = item.path("actor");
    return "%s %s: %s %s%s"
        .formatted(
            item.path("change").asString(),
            item.at("/from/name").asString(),
            actor.path("user").asString(),
            actor.path("verb").asString(),
            actor
                .path("impersonatedBy")
                .stringValueOpt()
                .map(user -> " through " + user)
                .orElse(""));
  }
}
