package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The log and the checkpoints come back from backups of different ages. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class OlderLogIT {
  @Test
  void bridgeCarriesOnFromTheLogAndNotFromNewerCheckpoints(Installation grantline, TestCluster hub)
      throws Exception {
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant crowd = new ReleasesBehindGrant(hub, aftermath, 5);
    TopicContents records = new TopicContents(TopicSetup.ensure(grantline.kafka(), 1, 1));
    GrantlineProcess bridge =
        grantline.set("KUBECONFIG", hub.kubeconfig().toString()).start("bridge").awaitReady();
    List<ConsumerRecord<String, byte[]>> backup = records.raw(Topic.EVENTS);
    crowd.revoke();
    eventually(() -> assertThat(records.log(TestCluster.NAME, ObjectGone.class)).hasSize(1));
    bridge.kill();
    replaceLog(grantline, backup);

    // The digests say that the deletion is logged, so a diff would not find it.
    bridge.restart();
    grantline.start("topology");
    grantline.start("sink");

    aftermath.holds();
    assertThat(bridge.log()).contains("does not end where its checkpoint says");
    assertThat(records.reasonsForParking()).isEmpty();
    assertThat(records.trail(TestCluster.NAME, Gap.class)).isNotEmpty();
  }

  @Test
  void topologyThatIsAheadOfTheLogFollowsItAgain(Installation grantline, TestCluster hub)
      throws Exception {
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant crowd = new ReleasesBehindGrant(hub, aftermath, 5);
    GrantlineProcess run = grantline.run(hub);
    List<ConsumerRecord<String, byte[]>> backup = grantline.records().raw(Topic.EVENTS);
    crowd.revoke();
    IntStream.range(0, 30).forEach(any -> crowd.grow());
    aftermath.settles();
    run.kill();
    replaceLog(grantline, backup);

    run.restart().awaitReady();
    crowd.regrant();

    aftermath.settles();
    // The trail tells of records that the log no longer has.
    assertThat(grantline.command("audit", "verify").status()).isOne();
  }

  private static void replaceLog(
      Installation grantline, List<ConsumerRecord<String, byte[]>> backup) throws Exception {
    try (Admin admin = grantline.kafka().admin()) {
      String log = grantline.kafka().name(Topic.EVENTS);
      admin.deleteTopics(List.of(log)).all().get();
      eventually(() -> assertThat(admin.listTopics().names().get()).doesNotContain(log));
    }
    TopicContents records = new TopicContents(TopicSetup.ensure(grantline.kafka(), 1, 1));
    backup.forEach(record -> records.append(Topic.EVENTS, 0, record.key(), record.value()));
  }
}
