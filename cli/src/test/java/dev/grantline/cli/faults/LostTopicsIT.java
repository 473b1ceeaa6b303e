package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StandInRegistry;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.internal.TopicIds;
import dev.grantline.topology.AccessTopology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Every topic but the log and the actors can be lost. One tenant revokes before, and one after. */
@EndToEnd
@NeedsKubernetes
class LostTopicsIT {
  private Installation grantline;
  private Kafka kafka;
  private StandInRegistry registry;
  private ExpectedOutcome aftermath;
  private ReleasesBehindGrant revokesLater;
  private GrantlineProcess run;
  private Set<String> desiredBefore;

  @BeforeEach
  void revokeOnce(Installation installation, TestCluster hub) throws Exception {
    grantline = installation;
    kafka = grantline.kafka();
    registry = new StandInRegistry();
    aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant revokesFirst = new ReleasesBehindGrant(hub, aftermath, 3);
    revokesLater = new ReleasesBehindGrant(hub, aftermath, 3);
    run = grantline.run(hub, "--schema-registry", registry.url());
    revokesFirst.revoke();
    aftermath.settles();
    awaitMirrorEqualToTrail();
    assertThat(revocationsInApi()).isOne();
    assertThat(run.metric("grantline_topic_lost_timestamp_seconds")).isZero();
    desiredBefore = desiredKeys();
  }

  @AfterEach
  void stopRegistry() {
    registry.close();
  }

  static Stream<String> repairable() {
    Kafka unprefixed = new Kafka(Map.of(), "", Kafka.PATIENCE);
    return Stream.concat(
        Stream.of(
            ".checkpoints",
            ".desired",
            ".access",
            ".revocations",
            ".openings",
            ".dead-letters",
            ".access-mirror"),
        AccessTopology.changelogs(unprefixed).stream());
  }

  @Test
  void desiredThatIsMadeAnewIsFilledAgain() throws Exception {
    String desired = kafka.name(Topic.DESIRED);
    run.freeze();
    delete(desired);
    create(desired, Map.of("cleanup.policy", "compact"));
    run.thaw();

    assertRepaired(desired);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("repairable")
  void aTopicThatIsDeletedUnderRunningRolesIsRepaired(String suffix) throws Exception {
    // The mirror makes its own topic, whose id the process learns only at its next check.
    eventually(() -> assertThat(run.get("/metrics").body()).contains(kafka.mirrorTopic()));

    delete(kafka.prefix() + suffix);

    assertRepaired(kafka.prefix() + suffix);
  }

  @Test
  @Tag("slow")
  void allThatIsDeletedWhileStoppedIsRepairedAtTheNextStart() throws Exception {
    String[] topics = repairable().map(suffix -> kafka.prefix() + suffix).toArray(String[]::new);
    run.stop();
    delete(topics);
    run.restart();

    assertRepaired(topics);
  }

  @Test
  @Tag("slow")
  void aTopicThatComesBackUnsafeIsNamedAndWaitedFor() throws Exception {
    String trail = kafka.name(Topic.ACCESS);
    run.freeze();
    delete(trail);
    create(trail, Map.of());
    run.thaw();

    run.awaitLog("which would lose records");
    assertThat(run.get("/readyz").body()).contains("Lost " + trail, "delete it once more");
    assertThat(run.get("/healthz").statusCode()).isEqualTo(200);
    assertThat(run.get("/api/v1/history").statusCode()).isEqualTo(503);

    delete(trail);
    assertRepaired(trail);
  }

  @Test
  @Tag("slow")
  void aWatchOfKafkaGoesOnInARebuiltTrail() throws Exception {
    GrantlineProcess watch = grantline.start("audit", "watch", "--since", "1h", "-o", "json");
    watch.awaitOutput("Revoked");
    delete(kafka.name(Topic.ACCESS));
    assertRepaired(kafka.name(Topic.ACCESS));

    List<String> history =
        grantline
            .command("audit", "history", "-o", "json")
            .json()
            .path("items")
            .valueStream()
            .map(LostTopicsIT::withoutEnd)
            .toList();
    eventually(
        () ->
            assertThat(watch.output().lines())
                .map(line -> withoutEnd(JsonMapper.shared().readTree(line)))
                .containsExactlyInAnyOrderElementsOf(history));
  }

  /** A watch prints an access when it begins, before its end is known. */
  private static String withoutEnd(JsonNode change) {
    return ((ObjectNode) change).without("until").toString();
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"EVENTS", "ACTORS"})
  void theLossOfWhatCannotBeRebuiltEndsTheProcess(Topic topic) throws Exception {
    String name = kafka.name(topic);
    delete(name);

    assertThat(run.awaitExit().err()).contains("Topic " + name + " was lost, and nothing");
    if (topic == Topic.EVENTS) {
      assertThat(run.restart().awaitExit().err()).contains("nothing can rebuild the log");
    }
    assertThat(TopicIds.of(kafka, List.of(name))).isEmpty();
  }

  private void assertRepaired(String... topics) {
    Stream.of(topics).forEach(topic -> run.awaitLog("Topic " + topic + " was lost"));
    if (List.of(topics).contains(kafka.name(Topic.REVOCATIONS))) {
      aftermath.withAlertsLost();
    }
    eventually(() -> assertThat(TopicIds.of(kafka, List.of(topics))).hasSize(topics.length));
    run.awaitReady();
    assertThat(run.metric("grantline_topic_lost_timestamp_seconds")).isPositive();

    revokesLater.revoke();

    aftermath.holds();
    assertThat(desiredKeys()).containsAll(desiredBefore);
    awaitMirrorEqualToTrail();
    assertThat(revocationsInApi()).isEqualTo(2);
    eventually(() -> assertThat(run.metric("grantline_refused_references")).isEqualTo(6));
    assertThat(run.metric("grantline_ready")).isEqualTo(2);
  }

  private Set<String> desiredKeys() {
    Set<String> keys = new HashSet<>();
    for (var record : grantline.records().raw(Topic.DESIRED)) {
      if (record.value() == null) {
        keys.remove(record.key());
      } else {
        keys.add(record.key());
      }
    }
    return keys;
  }

  private long revocationsInApi() {
    return JsonMapper.shared()
        .readTree(run.get("/api/v1/history").body())
        .path("items")
        .valueStream()
        .filter(item -> item.path("change").asString().equals("Revoked"))
        .map(item -> item.path("sequence").asLong())
        .distinct()
        .count();
  }

  /** The trail's records start with Avro's frame of 10 bytes, and the mirror's with one of 5. */
  private void awaitMirrorEqualToTrail() {
    eventually(
        () -> {
          assertThat(TopicIds.of(kafka, List.of(kafka.mirrorTopic()))).isNotEmpty();
          assertThat(values(kafka.mirrorTopic(), 5))
              .isEqualTo(values(kafka.name(Topic.ACCESS), 10));
        });
  }

  private List<String> values(String topic, int frame) {
    List<String> values = new ArrayList<>();
    try (TopicReader reader = new TopicReader(kafka)) {
      reader.readAll(
          List.of(new TopicPartition(topic, 0)),
          record ->
              values.add(HexFormat.of().formatHex(record.value(), frame, record.value().length)));
    }
    return values;
  }

  private void delete(String... topics) throws Exception {
    try (Admin admin = kafka.admin()) {
      admin.deleteTopics(List.of(topics)).all().get();
    }
  }

  private void create(String topic, Map<String, String> settings) throws Exception {
    try (Admin admin = kafka.admin()) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(settings))).all().get();
    }
  }
}
