package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the log's writers do for clusters that have no bridge. */
@EndToEnd
@Tag("slow")
class FileFedLogIT {
  private static final ObjectDraft VERSION = SolarObjects.componentVersion("catalog", "v1");
  private static final ObjectDraft RELEASE = SolarObjects.release("team", "app", VERSION.id());

  @Test
  void lostCheckpointsAreRebuiltForEveryClusterByTheNextWriter(Installation grantline)
      throws Exception {
    Path whole = dump(grantline, VERSION, RELEASE);
    grantline.command("ingest", "--cluster", "quiet", whole).succeeded();
    grantline.command("ingest", "--cluster", "busy", whole).succeeded();
    Head before = Checkpoints.head(grantline.records().topics(), "quiet");
    String checkpoints = grantline.kafka().name(Topic.CHECKPOINTS);
    try (Admin admin = grantline.kafka().admin()) {
      admin.deleteTopics(List.of(checkpoints)).all().get();
      eventually(() -> assertThat(admin.listTopics().names().get()).doesNotContain(checkpoints));
    }

    assertThat(grantline.command("ingest", "--cluster", "busy", dump(grantline, VERSION)).error())
        .contains("--allow-missing Release");

    assertThat(Checkpoints.head(grantline.records().topics(), "quiet"))
        .returns(before.getHash(), Head::getHash)
        .returns(before.getSource(), Head::getSource)
        .returns(Checkpoints.lastHeard(before), Checkpoints::lastHeard);
    assertThat(Checkpoints.requireSameLayout(grantline.records().topics())).isTrue();
  }

  @Test
  void anUnreadableObjectIsNamedUntilItIsMended(Installation grantline) {
    ObjectDraft broken =
        SolarObjects.release("team", "app", VERSION.id())
            .with("/spec/uniqueName", "'" + "x".repeat(2000) + "'");

    assertThat(
            grantline
                .start("ingest", "--cluster", "site", dump(grantline, broken))
                .awaitExit()
                .err())
        .containsOnlyOnce("Release team/app of site is not understood");
    assertThat(grantline.command("status").succeeded()).containsPattern("1 +Release team/app");

    grantline.command("ingest", "--cluster", "site", dump(grantline, RELEASE)).succeeded();
    JsonNode status = grantline.command("status", "-o", "json").json();
    assertThat(status.at("/items/0/unreadable/total").asInt(-1)).isZero();
  }

  @Test
  void anOldExportsLargeRecordGoesBackByteForByte(Installation grantline) throws Exception {
    Path export = grantline.path("export.avro");
    List<byte[]> values = exportWithLargeRecord(export);
    TopicSetup.ensure(grantline.kafka(), 1, 1);
    try (Admin admin = grantline.kafka().admin()) {
      var topic =
          new ConfigResource(ConfigResource.Type.TOPIC, grantline.kafka().name(Topic.EVENTS));
      var limit = new ConfigEntry("max.message.bytes", "1048588");
      admin
          .incrementalAlterConfigs(
              Map.of(topic, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
          .all()
          .get();
    }

    grantline.command("restore", export).succeeded();

    assertThat(
            grantline.records().raw(Topic.EVENTS).stream()
                .map(ConsumerRecord::value)
                .map(Hashes::of))
        .isEqualTo(values.stream().map(Hashes::of).toList());
  }

  /** The labels are random, so that no compression makes them fit. */
  private static List<byte[]> exportWithLargeRecord(Path file) throws Exception {
    Map<String, String> labels =
        IntStream.range(0, 35_000)
            .boxed()
            .collect(toMap(n -> "k" + n, n -> UUID.randomUUID().toString()));
    ObjectState large =
        new ObjectState(
            Kind.TARGET.id("team", "large"),
            "",
            1L,
            "",
            null,
            labels,
            null,
            false,
            List.of(),
            null);
    Source files = new Source(null);
    List<byte[]> values = new ArrayList<>();
    Hash hash = Hashes.NONE;
    try (ExportFile.Writer writer = new ExportFile.Writer(file)) {
      for (Object body :
          List.of(
              new SnapshotBegan(true, List.of(Kind.TARGET.qualifiedName()), null, files, 1),
              new ObjectSeen(large),
              new SnapshotEnded(1L))) {
        Event event = new Event("site", values.size() + 1L, Instant.EPOCH, hash, body);
        byte[] value = Codec.EVENT.encode(event);
        writer.add(Keys.of(event), value);
        values.add(value);
        hash = Hashes.of(value);
      }
      Head head = new Head("site", 3L, hash, Instant.EPOCH, 0L, files, false, 1, List.of());
      writer.finish(List.of(head), Instant.EPOCH);
    }
    return values;
  }

  private static Path dump(Installation grantline, ObjectDraft... objects) {
    return grantline.file(
        "dump.json", Stream.of(objects).map(ObjectDraft::json).toList().toString());
  }
}
