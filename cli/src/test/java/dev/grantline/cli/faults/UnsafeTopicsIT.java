package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics on which history would be lost are refused before any role starts. */
@EndToEnd
class UnsafeTopicsIT {
  @Test
  void partitionsAddedToEveryTopicAreRefused(Installation grantline) throws Exception {
    Topics topics = TopicSetup.ensure(grantline.kafka(), 1, 1);
    ProducerRecord<String, byte[]> layout = Checkpoints.layout(topics);
    new TopicContents(topics).append(Topic.CHECKPOINTS, 0, layout.key(), layout.value());
    addPartition(topics, Topic.values());

    assertThat(grantline.command("topology", "--partitions", 2).error())
        .contains("had 1 partitions and now have 2", "grantline restore");
  }

  @Test
  void partitionsAddedToOneTopicAreRefused(Installation grantline) throws Exception {
    addPartition(TopicSetup.ensure(grantline.kafka(), 1, 1), Topic.DESIRED);

    assertRefused(grantline, "desired has 2 partitions, not 1");
  }

  @ParameterizedTest
  @CsvSource({
    "EVENTS, retention.ms, 604800000",
    "EVENTS, retention.bytes, 1000000",
    "EVENTS, cleanup.policy, compact",
    "EVENTS, unclean.leader.election.enable, true",
    "ACCESS, retention.ms, 604800000",
    "CHECKPOINTS, cleanup.policy, delete",
    "DESIRED, cleanup.policy, 'compact,delete'"
  })
  void lossyRetentionIsRefused(Topic topic, String setting, String value, Installation grantline)
      throws Exception {
    String name = TopicSetup.ensure(grantline.kafka(), 1, 1).name(topic);
    try (Admin admin = grantline.kafka().admin()) {
      AlterConfigOp set =
          new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
      admin
          .incrementalAlterConfigs(
              Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(set)))
          .all()
          .get();
    }

    assertRefused(grantline, "%s has %s=%s, which would lose".formatted(name, setting, value));
  }

  @Test
  void changelogThatIsNotCompactedIsRefused(Installation grantline) throws Exception {
    String changelog = grantline.kafka().applicationId() + "-grants-changelog";
    try (Admin admin = grantline.kafka().admin()) {
      admin.createTopics(List.of(new NewTopic(changelog, 1, (short) 1))).all().get();
    }

    assertThat(grantline.command("topology").error())
        .contains(changelog + " has cleanup.policy=delete", "Set it to compact");
  }

  /** The broker hears of a change a moment after the controller has made it. */
  private static void assertRefused(Installation grantline, String why) {
    eventually(
        () ->
            assertThatThrownBy(() -> TopicSetup.ensure(grantline.kafka(), null, null))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(why));
  }

  private static void addPartition(Topics topics, Topic... widened) throws Exception {
    try (Admin admin = topics.kafka().admin()) {
      List<String> names = Stream.of(widened).map(topics::name).toList();
      admin.createPartitions(Maps.toMap(names, name -> NewPartitions.increaseTo(2))).all().get();
    }
  }
}
