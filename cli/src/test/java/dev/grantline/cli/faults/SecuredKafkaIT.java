package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.StandInRegistry;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.Webhook;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each role over TLS and SASL, with nothing but the ACLs that {@code grantline topics} prints. */
@EndToEnd
@Tag("slow")
class SecuredKafkaIT {
  private static SecuredBroker broker;

  private Installation grantline;

  @BeforeAll
  static void startBroker(@TempDir Path directory) throws Exception {
    broker =
        new SecuredBroker(
            directory,
            List.of("bridge", "topology", "sink", "serve", "audit", "restore", "notify"));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void install() {
    grantline =
        new Installation(broker::administratorsAddress).set("GRANTLINE_KAFKA", broker.address());
  }

  @AfterEach
  void uninstall() throws IOException {
    grantline.close();
  }

  @Test
  @NeedsKubernetes
  void everyRoleWorksWithItsOwnAcls(TestCluster hub) throws Exception {
    provide("--cluster", TestCluster.NAME);
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant crowd = new ReleasesBehindGrant(hub, aftermath, 5);
    grantline.set("KUBECONFIG", hub.kubeconfig().toString());
    RoleProcesses roles =
        new RoleProcesses(
            as("bridge").start("bridge"),
            as("topology").start("topology"),
            as("sink").start("sink"));
    Path tokens = grantline.file("tokens", "hub=secret");
    GrantlineProcess serve = as("serve").start("serve", "--audit-tokens", tokens);
    roles.awaitReady();
    serve.awaitReady();
    assertThat(
            AuditEvents.post(serve, TestCluster.NAME, "secret", AuditEvents.batch("alice"))
                .statusCode())
        .isEqualTo(200);
    crowd.revoke();
    aftermath.settles();
    eventually(() -> assertThat(serve.metric("grantline_revocations_total")).isOne());
    JsonNode status = as("audit").command("status", "-o", "json").json();
    assertThat(status.findValue("unwritten").isNumber()).as("the sink's report").isTrue();

    // Recovery reads what a first start does not.
    roles.bridge().kill();
    roles.topology().kill();
    MoreFiles.deleteRecursively(roles.topology().dataDir(), RecursiveDeleteOption.ALLOW_INSECURE);
    crowd.regrant();
    roles.bridge().restart();
    roles.topology().restart();
    aftermath.holds();
    as("audit").command("plan").succeeded();
    assertThat(as("audit").command("audit", "access").succeeded()).contains("app-0");

    roles.bridge().stop();
    as("bridge").command("cluster", "retire", TestCluster.NAME).succeeded();
  }

  @Test
  void ingestExportAndRestoreWorkWithTheirAcls() throws Exception {
    provide();
    Path dump =
        grantline.file(
            "dump.json", SolarObjects.componentVersion("catalog", "v1").json().toPrettyString());
    as("bridge").command("ingest", "--cluster", "edge", dump).succeeded();
    as("bridge")
        .command(
            "audit",
            "actors",
            "--cluster",
            "edge",
            grantline.file("audit.log", AuditEvents.batch("alice")))
        .succeeded();
    Path export = grantline.path("log.avro");
    as("audit").command("audit", "export", export).succeeded();

    grantline.set("GRANTLINE_TOPIC_PREFIX", grantline.kafka().prefix() + "-restored");
    provide();
    assertThat(as("restore").command("restore", export).succeeded()).contains("edge");
  }

  @Test
  void theMirrorWorksWithTheTopologysAcls() throws Exception {
    provide();
    Path dump =
        grantline.file(
            "dump.json",
            SolarObjects.grant("catalog", "versions", Kind.COMPONENT_VERSION, "team", Kind.RELEASE)
                .json()
                .toString());
    as("bridge").command("ingest", "--cluster", "edge", dump).succeeded();
    try (StandInRegistry registry = new StandInRegistry()) {
      GrantlineProcess topology =
          as("topology").start("topology", "--schema-registry", registry.url()).awaitReady();
      eventually(() -> assertThat(topology.metric("grantline_mirror_records_total")).isOne());
    }
  }

  @Test
  void missingRightsAndWrongSettingsAreNamed() throws Exception {
    provide("--cluster", "another");
    Path dump =
        grantline.file("dump.json", SolarObjects.registry("team", "charts").json().toString());

    assertThat(as("bridge").command("ingest", "--cluster", "edge", dump).error())
        .contains("denied a request", "grantline topics");
    assertThat(as("bridge").command("serve", "--topic-prefix", "unprovided").error())
        .contains("denied a request", "grantline topics");
    assertThat(
            grantline
                .command("serve", "--kafka-config", broker.configOf("serve", "mistyped"))
                .error())
        .contains("refused the sign-in")
        .doesNotContain("mistyped");
    assertThat(grantline.command("topics", "--partitions", 0).error()).contains("at least 1");
    assertThat(grantline.command("serve", "--transaction-timeout", "0s").error())
        .contains("at least 1s");
    assertThat(grantline.set("GRANTLINE_KAFKA_CONFIG", "").command("serve").error())
        .contains("TLS and SASL");
  }

  @Test
  void aLoginPluginSignsInFromAnAddedJar(@TempDir Path plugins) throws Exception {
    provide();
    Path config = broker.configOf("serve", "unused");
    Files.writeString(
        config,
        "sasl.jaas.config=%s required;".formatted(PluginLogin.class.getName()),
        StandardOpenOption.APPEND);
    String entry = PluginLogin.class.getName().replace('.', '/') + ".class";
    try (var jar = new JarOutputStream(Files.newOutputStream(plugins.resolve("login.jar")))) {
      jar.putNextEntry(new JarEntry(entry));
      Resources.copy(Resources.getResource(entry), jar);
    }

    assertThat(grantline.command("serve", "--kafka-config", config).error())
        .contains("PluginLogin", "GRANTLINE_CLASSPATH");
    grantline.set("GRANTLINE_CLASSPATH", plugins + "/*");
    grantline.start("serve", "--kafka-config", config).awaitReady();
    grantline.set("GRANTLINE_CLASSPATH", plugins + "/mistyped.jar");
    assertThat(grantline.command("serve").error()).contains("mistyped.jar, which cannot be read");
  }

  @Test
  void aRoleThatMayNotCreateALostTopicWaitsForIt() throws Exception {
    provide();
    GrantlineProcess serve = as("serve").start("serve").awaitReady();
    String desired = grantline.kafka().name(Topic.DESIRED);
    try (Admin admin = grantline.kafka().admin()) {
      admin.deleteTopics(List.of(desired)).all().get();
    }

    serve.awaitLog("denied a request");
    assertThat(serve.get("/readyz").body()).contains("Lost " + desired, "grantline topics");
    TopicSetup.ensure(grantline.kafka(), null, null);
    serve.awaitReady();
  }

  @Test
  void alertsGoOnWithoutTheTopicOfOpeningsAndUseItOnceItIsThere() throws Exception {
    provide();
    try (Admin admin = grantline.kafka().admin();
        Webhook webhook = new Webhook()) {
      admin.deleteTopics(List.of(grantline.kafka().openingsTopic())).all().get();
      ingestGrant("first");
      GrantlineProcess topology = as("topology").start("topology").awaitReady();
      GrantlineProcess notify = as("notify").start("notify", "--url", webhook.url()).awaitReady();
      assertThat(topology.log())
          .contains("Ask your Kafka team for the topic " + grantline.kafka().openingsTopic());

      ingestGrant("second");
      eventually(() -> assertThat(webhook.accepted()).containsExactly("revocation first"));

      TopicSetup.ensureOpenings(grantline.records().topics());
      topology.awaitLog("Started over").awaitReady();
      notify.awaitLog("Started over").awaitReady();
      ingestGrant("third");
      eventually(
          () ->
              assertThat(webhook.accepted())
                  .containsExactlyInAnyOrder(
                      "revocation first", "revocation second", "opening third"));
    }
  }

  /** Feeds a dump whose only grant admits the namespace of the same name. */
  private void ingestGrant(String name) throws IOException {
    String grant =
        SolarObjects.grant("catalog", name, Kind.COMPONENT_VERSION, name, Kind.RELEASE)
            .json()
            .toString();
    as("bridge")
        .command("ingest", "--cluster", "edge", grantline.file("dump.json", grant))
        .succeeded();
  }

  private void provide(String... flags) throws Exception {
    Stream<String> command = Stream.of("topics", "--replication-factor", "1", "-o", "json");
    broker.provide(grantline.command(Stream.concat(command, Stream.of(flags)).toArray()).json());
  }

  private Installation as(String role) throws IOException {
    return grantline.set("GRANTLINE_KAFKA_CONFIG", broker.configOf(role).toString());
  }
}
