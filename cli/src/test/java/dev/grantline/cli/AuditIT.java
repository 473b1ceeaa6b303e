package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@EndToEnd
class AuditIT {
  /** More than an alert's sample holds. */
  private static final int RELEASES = 25;

  private Installation grantline;

  @BeforeEach
  void install(Installation installation) {
    grantline = installation;
  }

  @Test
  @NeedsKubernetes
  void aRevocationIsWatchedAlertedAndCountedOnce(TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    IntStream.range(1, RELEASES)
        .forEach(i -> hub.create(release(rollout.provider(), "app-" + i, rollout.version())));
    ObjectId spare = hub.create(versionGrant(rollout));
    GrantlineProcess run = grantline.run(hub);
    TopicContents records = grantline.records();

    // Three commands meet one empty cache.
    GrantlineProcess watch =
        grantline.start("audit", "watch", "--since=1h", "--kind=Release", "-o=json");
    GrantlineProcess access = grantline.start("audit", "access", "--kind=Release", "-o=json");
    GrantlineProcess unused = grantline.start("audit", "unused", "-o=json");
    assertThat(access.awaitExit().json().path("items")).hasSize(RELEASES);
    assertThat(fields(unused.awaitExit(), "/from/kind"))
        .containsExactly("Profile", "RegistryBinding");
    watch.awaitOutput("Granted");

    hub.delete(rollout.versionGrant());
    hub.delete(spare);
    eventually(() -> assertThat(watch.output().lines()).hasSize(2 * RELEASES));
    assertThat(records.alerts()).hasSize(1);
    JsonNode alert = records.alerts().get(0);
    String id = alert.path("id").asString();
    assertThat(alert.at("/data/grant/name").asString()).isEqualTo(spare.getName());
    assertThat(alert.at("/data/affected/Release").asInt()).isEqualTo(RELEASES);
    assertThat(alert.at("/data/sample")).hasSize(20);
    assertThat(watch.output().lines().skip(RELEASES)).allMatch(line -> line.contains(id));
    watch.stop();

    eventually(() -> assertThat(run.metric("grantline_refused_references")).isEqualTo(RELEASES));
    assertThat(run.metric("grantline_revocations_total")).isOne();
    eventually(
        () ->
            assertThat(grantline.command("status").succeeded())
                .containsPattern("hub +InSync .* 0 +0 +" + RELEASES));

    run.stop();
    run.restart().awaitReady();
    GrantlineProcess verify = grantline.start("audit", "verify");
    assertThat(grantline.command("audit", "revocation", id).succeeded())
        .contains("Accesses revoked (" + RELEASES + ")", "\n  name: " + spare.getName());
    verify.awaitExit().succeeded();
    assertThat(records.trail(TestCluster.NAME, Gap.class))
        .as("the restart was evaluated")
        .isNotEmpty();
    assertThat(records.alerts()).hasSize(1);
    assertThat(run.metric("grantline_revocations_total")).isZero();
    assertThat(run.metric("grantline_last_revocation_timestamp_seconds")).isPositive();
  }

  @Test
  @NeedsKubernetes
  @Tag("slow")
  void aRestoreGivesTheSameTrailAndActsOnNoneOfIt(TestCluster hub) throws Exception {
    ThreeTenants rollout = ThreeTenants.in(hub);
    grantline.set("GRANTLINE_DATA_DIR", grantline.path("data").toString());
    GrantlineProcess run = grantline.run(hub);
    Topics lost = grantline.records().topics();
    rollout.awaitResolved(hub);
    hub.delete(rollout.versionGrant());
    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();
    List<TrailRecord> exported = trail();

    hub.create(versionGrant(rollout));
    rollout.awaitResolved(hub);
    assertThat(releaseHistory()).containsExactly("Granted", "Revoked", "Granted");
    run.stop();
    assertThat(grantline.command("restore", export).error()).contains("is not empty");
    delete(lost, Set.of(lost.name(Topic.EVENTS), lost.name(Topic.CHECKPOINTS))::contains);
    assertThat(grantline.command("restore", export).error()).contains(".access is not empty");
    delete(lost, name -> name.startsWith(lost.kafka().prefix()));

    try (WriteHistory history = hub.recordWrites()) {
      grantline.command("restore", export).succeeded();
      GrantlineProcess sink = grantline.start("sink");
      grantline.start("topology");
      eventually(() -> assertThat(trail()).isEqualTo(exported));
      assertThat(releaseHistory())
          .as("under the same topic names, and beside the old cache")
          .containsExactly("Granted", "Revoked");
      assertThat(sink.get("/readyz").statusCode()).isEqualTo(503);

      grantline.start("bridge");
      sink.awaitReady();
      grantline.records().awaitHeartbeats(TestCluster.NAME);
      assertThat(history.writes()).isEmpty();
    }
    assertThat(grantline.records().alerts()).isEmpty();

    forge(TrailRecord.newBuilder(exported.get(0)).setId("forged").build());
    CommandResult verify = grantline.command("audit", "verify");
    assertThat(verify.status()).isOne();
    assertThat(verify.out()).contains("The trail has forged").hasLineCount(2);
  }

  @Test
  void anExportNeedsNoKafkaKeepsFormulasAsTextAndIsRefusedIfBad() throws IOException {
    ObjectDraft version = componentVersion("catalog", "v1");
    Path dump =
        grantline.file(
            "dump.json",
            Stream.of(
                    release("provider", "app", version.id()),
                    grant("catalog", "versions", Kind.COMPONENT_VERSION, "provider", Kind.RELEASE))
                .map(ObjectDraft::json)
                .toList()
                .toString());
    Path export = grantline.path("log.avro");
    grantline
        .command("ingest", "--cluster", "=1+1", "--as-of", "2024-03-04T08:00Z", dump)
        .succeeded();
    grantline.command("audit", "export", export).succeeded();
    byte[] whole = Files.readAllBytes(export);
    Path cut = Files.write(grantline.path("cut.avro"), Arrays.copyOf(whole, whole.length - 1));
    grantline.set("GRANTLINE_KAFKA", "");

    CommandResult csv =
        grantline.command(
            "audit",
            "access",
            "--from",
            export,
            "--since=2999-01-01",
            "--zone=Asia/Tokyo",
            "-o=csv");
    assertThat(csv.succeeded().lines())
        .endsWith(
            "'=1+1,Release provider/app,ComponentVersion catalog/v1,2024-03-04T17:00:00.000+09:00,,versions,1970-01-01T09:00:00.000+09:00,");
    assertThat(csv.err()).contains("Warning: gap: =1+1 has not been heard from");
    assertThat(grantline.command("audit", "verify", "--from", cut).error()).contains("truncated");
    assertThat(grantline.command("restore", dump).error()).contains("not a Grantline export");
    assertThat(grantline.command("audit", "access", "--at", "03/04/2024").error())
        .contains("\"03/04/2024\" is not a time");
  }

  private static ObjectDraft versionGrant(ThreeTenants rollout) {
    return grant(
        rollout.catalog(), "spare", Kind.COMPONENT_VERSION, rollout.provider(), Kind.RELEASE);
  }

  private List<TrailRecord> trail() {
    return grantline.records().read(Topic.ACCESS, TestCluster.NAME, Codec.TRAIL::decode);
  }

  private List<String> releaseHistory() {
    return fields(grantline.command("audit", "history", "--kind=Release", "-o=json"), "/change");
  }

  private static List<String> fields(CommandResult answer, String pointer) {
    return answer
        .json()
        .path("items")
        .valueStream()
        .map(item -> item.at(pointer).asString())
        .toList();
  }

  private static void delete(Topics topics, Predicate<String> doomed) throws Exception {
    try (Admin admin = topics.kafka().admin()) {
      admin
          .deleteTopics(admin.listTopics().names().get().stream().filter(doomed).toList())
          .all()
          .get();
      eventually(() -> assertThat(admin.listTopics().names().get()).noneMatch(doomed));
    }
  }

  private void forge(TrailRecord record) {
    Topics topics = grantline.records().topics();
    try (var producer = topics.kafka().producer("forger")) {
      producer.initTransactions();
      producer.beginTransaction();
      var unused =
          producer.send(
              topics.record(Topic.ACCESS, Keys.of(TestCluster.NAME), Codec.TRAIL.encode(record)));
      producer.commitTransaction();
    }
  }
}
