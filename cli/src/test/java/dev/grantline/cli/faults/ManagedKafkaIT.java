package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicIds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that refuses topic settings as managed services do, and creates topics on first use. */
@EndToEnd
class ManagedKafkaIT {
  private static EmbeddedBroker broker;

  /** The broker runs in this JVM, so a test can choose what it refuses. */
  private static volatile List<String> refused = List.of();

  public static final class Policy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata request) {
      if (!request.topic().startsWith("__")) {
        for (String setting : request.configs().keySet()) {
          if (refused.contains(setting)) {
            throw new PolicyViolationException(setting + " cannot be set");
          }
        }
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void startBroker(@TempDir Path directory) throws Exception {
    broker =
        EmbeddedBroker.start(
            directory,
            Loopback.freePort(),
            Map.of(
                "create.topic.policy.class.name",
                Policy.class.getName(),
                "auto.create.topics.enable",
                "true"));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void refuseLargeRecords() {
    refused = List.of("max.message.bytes");
  }

  @Test
  void theTopologyWorksWhereOnlyPolicyAndRetentionTimeMayBeSet() throws Exception {
    refused =
        List.of(
            "max.message.bytes",
            "segment.ms",
            "min.insync.replicas",
            "retention.bytes",
            "unclean.leader.election.enable");
    try (Installation grantline = new Installation(broker::address)) {
      var grant =
          SolarObjects.grant("catalog", "versions", Kind.COMPONENT_VERSION, "team", Kind.RELEASE);
      Path dump = grantline.file("dump.json", grant.json().toString());
      grantline.start("topology");
      grantline.command("ingest", "--cluster", "edge", dump).succeeded();

      eventually(() -> assertThat(grantline.records().raw(Topic.ACCESS)).hasSize(1));
    }
  }

  @Test
  void oneRefusedSettingCostsNoOther() throws Exception {
    refused = List.of("max.message.bytes", "min.insync.replicas");
    Topics topics = TopicSetup.ensure(newPrefix(), 1, 1);

    assertThat(configOf(topics, Topic.CHECKPOINTS).get("segment.ms").value()).isEqualTo("600000");
    assertThat(configOf(topics, Topic.EVENTS).get("unclean.leader.election.enable").isDefault())
        .isFalse();
  }

  @Test
  void aLogThatCannotBeKeptIsRefusedInThePolicysWords() {
    refused = List.of("retention.ms");

    assertThatThrownBy(() -> TopicSetup.ensure(newPrefix(), 1, 1))
        .hasMessageContainingAll("retention.ms cannot be set", "kept without limit");
  }

  @Test
  void aRecordThatIsTooLargeNamesTheSetting() {
    Topics topics = TopicSetup.ensure(newPrefix(), 1, 1);
    byte[] incompressible = new byte[2 << 20];
    new Random(1).nextBytes(incompressible);

    try (var producer = topics.kafka().plainProducer()) {
      assertThatThrownBy(producer.send(topics.record(Topic.ACTORS, "edge/", incompressible))::get)
          .extracting(failure -> topics.kafka().explain(failure).getMessage())
          .asString()
          .contains("too large", "max.message.bytes");
    }
  }

  @Test
  void nothingIsCommittedIntoATopicThatTheBrokerMadeAnew() throws Exception {
    Topics topics = TopicSetup.ensure(newPrefix(), 1, 1);
    String trail = topics.name(Topic.ACCESS);
    try (var producer = topics.producer(trail);
        Admin admin = topics.kafka().admin()) {
      producer.initTransactions();
      producer.beginTransaction();
      var unused = producer.send(topics.record(Topic.ACCESS, "edge/", new byte[1]));
      producer.commitTransaction();
      admin.deleteTopics(List.of(trail)).all().get();
      eventually(
          () -> {
            try (var stranger = topics.kafka().plainProducer()) {
              stranger.partitionsFor(trail);
            }
            assertThat(TopicIds.of(admin, List.of(trail)).get(trail))
                .isNotIn(null, topics.id(Topic.ACCESS));
          });

      producer.beginTransaction();
      unused = producer.send(topics.record(Topic.ACCESS, "edge/", new byte[1]));

      assertThatThrownBy(producer::commitTransaction).hasMessageContaining(trail + " was deleted");
    }
    assertThatThrownBy(() -> TopicSetup.ensure(topics.kafka(), 1, 1))
        .hasMessageContainingAll(trail, "would lose records");
  }

  private static Kafka newPrefix() {
    return new Kafka(
        Kafka.at(broker.address()).properties(), "test-" + UUID.randomUUID(), Kafka.PATIENCE);
  }

  private static Config configOf(Topics topics, Topic topic) throws Exception {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topics.name(topic));
    try (Admin admin = topics.kafka().admin()) {
      return admin.describeConfigs(List.of(resource)).all().get().get(resource);
    }
  }
}
