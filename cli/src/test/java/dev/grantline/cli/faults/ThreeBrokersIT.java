package dev.grantline.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EndToEnd
@NeedsKubernetes
@Tag("slow")
class ThreeBrokersIT {
  @Test
  void nothingIsLostWithTheBrokerThatLeadsTheLog(TestCluster hub, @TempDir Path directory)
      throws Exception {
    try (ThreeNodeKafka brokers = new ThreeNodeKafka(directory);
        Installation grantline = new Installation(brokers::servers)) {
      brokers.start();
      ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
      ReleasesBehindGrant before = new ReleasesBehindGrant(hub, aftermath, 50);
      ReleasesBehindGrant after = new ReleasesBehindGrant(hub, aftermath, 50);
      GrantlineProcess run = grantline.run(hub);
      aftermath.settles();
      TopicPartitionInfo log = partitionOfTheLog(grantline.kafka());
      assertThat(log.replicas()).as("replicas, by default").hasSize(3);

      before.revoke();
      brokers.kill(log.leader().id());
      after.revoke();

      before.awaitSettled();
      after.awaitSettled();
      run.awaitReady();
      assertThat(partitionOfTheLog(grantline.kafka()).isr()).hasSize(2);
      before.regrant();
      aftermath.holds();
      assertThat(grantline.records().reasonsForParking()).isEmpty();
    }
  }

  private static TopicPartitionInfo partitionOfTheLog(Kafka kafka) throws Exception {
    try (Admin admin = kafka.admin()) {
      String log = kafka.name(Topic.EVENTS);
      return admin.describeTopics(List.of(log)).allTopicNames().get().get(log).partitions().get(0);
    }
  }
}
