package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.Webhook;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** From a change of a grant to a receiver. */
@EndToEnd
@NeedsKubernetes
class NotifyIT {
  private TestCluster hub;
  private Installation grantline;
  private Webhook webhook;
  private String catalog;
  private GrantlineProcess run;

  @BeforeEach
  void start(TestCluster cluster, Installation installation) throws IOException {
    hub = cluster;
    grantline = installation;
    webhook = new Webhook();
    catalog = hub.namespace("catalog");
    run = grantline.run(hub, "--audit-tokens", grantline.file("tokens", "hub=secret").toString());
  }

  @AfterEach
  void stop() {
    webhook.close();
  }

  @Test
  void itDeliversFromNowOnInOrderAndSignedWhateverTheReceiverDoes() throws IOException {
    hub.delete(open("before"));
    eventually(() -> assertThat(grantline.records().alerts()).isNotEmpty());
    AtomicInteger calls = new AtomicInteger();
    webhook.answer(
        body ->
            switch (calls.incrementAndGet()) {
              case 1 -> 503;
              case 2 -> 429;
              default -> body.contains("unwanted") ? 400 : 200;
            });
    GrantlineProcess notify =
        grantline
            .start(
                "notify",
                "-n",
                catalog,
                "--url-file",
                grantline.file("url", webhook.url() + "/url-secret\n"),
                "--token-file",
                grantline.file("token", "token-secret\n"),
                "--hmac-key-file",
                grantline.file("key", "key-secret\n"))
            .awaitReady();

    hub.delete(open("first"));
    open("unwanted");
    hub.create(
        SolarObjects.grant(
            hub.namespace("other"), "elsewhere", Kind.COMPONENT_VERSION, "team", Kind.RELEASE));
    open("last");

    eventually(
        () ->
            assertThat(webhook.accepted())
                .containsExactly("opening first", "revocation first", "opening last"));
    List<Webhook.Request> requests = webhook.requests();
    assertThat(Duration.between(requests.get(1).time(), requests.get(2).time()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    assertThat(requests)
        .allSatisfy(
            request -> {
              assertThat(request.headers().getFirst("Authorization"))
                  .isEqualTo("Bearer token-secret");
              assertThat(request.headers().getFirst("Grantline-Signature"))
                  .isEqualTo(
                      "sha256="
                          + Hashing.hmacSha256("key-secret".getBytes(UTF_8))
                              .hashString(request.body(), UTF_8));
            });
    assertThat(notify.metric("grantline_notify_refused_total")).isOne();
    assertThat(Files.readString(notify.dataDir().resolve("refused-alerts.jsonl")))
        .contains(catalog + "/unwanted");
    assertThat(notify.log() + notify.get("/metrics").body())
        .contains("answered 503")
        .doesNotContain("-secret");
  }

  @Test
  void aKillInTheMiddleOfADeliveryLosesNothing() {
    GrantlineProcess notify =
        grantline.start("notify", "-n", catalog, "--url", webhook.url()).awaitReady();
    AtomicBoolean killed = new AtomicBoolean();
    webhook.answer(
        body -> {
          if (body.contains("/second") && killed.compareAndSet(false, true)) {
            notify.kill();
            return 500;
          }
          return 200;
        });

    open("first");
    hub.delete(open("second"));
    eventually(() -> assertThat(webhook.requests()).anyMatch(request -> request.status() == 500));
    open("meanwhile");
    notify.restart();

    eventually(
        () ->
            assertThat(webhook.accepted().stream().distinct())
                .containsExactly(
                    "opening first", "opening second", "revocation second", "opening meanwhile"));
  }

  @Test
  void aNewNotifierMissesNothingWhileItStarts() {
    GrantlineProcess notify = grantline.start("notify", "--url", webhook.url(), "-n", catalog);
    notify.awaitLog("Serving /healthz");

    open("early");

    eventually(() -> assertThat(webhook.accepted()).contains("opening early"));
  }

  @Test
  void alertmanagerShowsARevocationWithItsUser() throws IOException {
    String address = Loopback.HOST + ":" + Loopback.freePort();
    Process alertmanager =
        new ProcessBuilder(
                ExternalPrograms.require("prometheus-alertmanager")
                    .find("prometheus-alertmanager")
                    .orElseThrow()
                    .toString(),
                "--config.file="
                    + grantline.file(
                        "config", "{route: {receiver: none}, receivers: [{name: none}]}"),
                "--storage.path=" + grantline.path("alerts"),
                "--web.listen-address=" + address,
                "--cluster.listen-address=")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      ObjectId grant = open("versions");
      grantline
          .start(
              "notify",
              "--format",
              "alertmanager",
              "--type",
              "revocation",
              "-n",
              catalog,
              "--url",
              "http://" + address,
              "--actor-wait",
              "4s",
              "--page-url",
              "https://page.example")
          .awaitReady();

      Instant deleted = Instant.now();
      hub.delete(grant);
      AuditEvents.post(
          run, TestCluster.NAME, "secret", AuditEvents.deletion("alice", grant, deleted));

      URI alerts = URI.create("http://" + address + "/api/v2/alerts");
      eventually(
          () -> {
            JsonNode firing =
                JsonMapper.shared().readTree(Resources.toString(alerts.toURL(), UTF_8));
            assertThat(firing).hasSize(1);
            assertThat(firing.at("/0/labels/alertname").asString())
                .isEqualTo("GrantlineRevocation");
            assertThat(firing.at("/0/annotations/summary").asString())
                .contains(catalog + "/versions was deleted by alice");
            assertThat(firing.at("/0/generatorURL").asString())
                .endsWith("#/revocation?id=" + firing.at("/0/labels/id").asString());
          });
    } finally {
      alertmanager.destroyForcibly();
    }
  }

  /** Opens a permission that no other grant covers. */
  private ObjectId open(String name) {
    return hub.create(
        SolarObjects.grant(catalog, name, Kind.COMPONENT_VERSION, name, Kind.RELEASE));
  }
}
