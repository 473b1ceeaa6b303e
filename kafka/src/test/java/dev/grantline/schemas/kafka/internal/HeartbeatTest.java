package dev.grantline.schemas.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
  private static final Topics TOPICS = new Topics(Kafka.at("unused.invalid:9092"), Map.of(), 1, 1);
  private static final Instant WRITTEN = Instant.ofEpochSecond(100);
  private static final Instant LATER = Instant.ofEpochSecond(130);
  private static final Heartbeat BEAT = new Heartbeat(7, LATER, Duration.ofSeconds(12));

  @Test
  void oneRecordRenewsTheHeadOfEachClusterThatItNames() {
    Map<String, Head> heads = new HashMap<>();
    for (String cluster : List.of("a", "b", "c")) {
      heads.put(cluster, head(cluster, 7, false));
    }

    Heartbeat.updateHeads(heads, record(Map.of("a", BEAT, "b", BEAT, "unknown", BEAT)));

    assertThat(Maps.transformValues(heads, Checkpoints::lastHeard))
        .isEqualTo(Map.of("a", LATER, "b", LATER, "c", WRITTEN));
  }

  @Test
  void aKindThatTheHeadReportsAsBehindStaysBehind() {
    Head renewed = BEAT.renew(head("a", 7, false));

    assertThat(Checkpoints.inSyncAt(renewed, Kind.RELEASE)).isEqualTo(LATER);
    assertThat(Checkpoints.inSyncAt(renewed, Kind.RENDER_ARTIFACT)).isEqualTo(Instant.EPOCH);
  }

  @Test
  void aFencedBridgeDoesNotRenewItsSuccessorsHead() {
    assertThat(BEAT.renew(head("a", 9, false))).isEqualTo(head("a", 9, false));
  }

  @Test
  void aHeadThatIsDueAFullSnapshotIsNotRenewed() {
    assertThat(BEAT.renew(head("a", 7, true))).isEqualTo(head("a", 7, true));
  }

  @Test
  void aHeartbeatThatIsOlderThanTheHeadRenewsNothing() {
    Heartbeat late = new Heartbeat(7, WRITTEN.minusMillis(1), Duration.ZERO);

    assertThat(late.renews(head("a", 7, false))).isFalse();
  }

  @Test
  void theStoredFormIsATombstoneWithTextHeadersAndTheSilenceRoundedUp() {
    var record = record(Map.of("a", new Heartbeat(7, LATER, Duration.ofMillis(11_001))));

    assertThat(record.key()).isEqualTo("a/heartbeats/");
    assertThat(record.value()).isNull();
    assertThat(record.headers().lastHeader("a").value()).asString(UTF_8).isEqualTo("7 130000 12");
    assertThat(Heartbeat.of("a", record)).contains(BEAT);
  }

  @Test
  void foreignHeadersAreIgnored() {
    var record = record(Map.of("a", BEAT));
    record.headers().add("b", "7 soon".getBytes(UTF_8)).add("c", null);
    var other = new ConsumerRecord<String, byte[]>("checkpoints", 0, 0, "a/digest/", null);
    record.headers().forEach(other.headers()::add);

    assertThat(Heartbeat.of("b", record)).isEmpty();
    assertThat(Heartbeat.of("c", record)).isEmpty();
    assertThat(Heartbeat.of("a", other)).isEmpty();
  }

  private static ConsumerRecord<String, byte[]> record(Map<String, Heartbeat> clusters) {
    var sent = Heartbeat.record(TOPICS, new TreeMap<>(clusters));
    var read = new ConsumerRecord<>(sent.topic(), 0, 0, sent.key(), sent.value());
    sent.headers().forEach(read.headers()::add);
    return read;
  }

  private static Head head(String cluster, long sequence, boolean fullSnapshotDue) {
    List<KindCoverage> coverage =
        List.of(
            new KindCoverage(Kind.REFERENCE_GRANT.qualifiedName(), WRITTEN, fullSnapshotDue),
            new KindCoverage(Kind.RELEASE.qualifiedName(), WRITTEN, fullSnapshotDue),
            new KindCoverage(Kind.RENDER_ARTIFACT.qualifiedName(), Instant.EPOCH, false));
    return new Head(
        cluster, sequence, Hashes.NONE, Instant.EPOCH, 0L, new Source("uid"), false, 1, coverage);
  }
}
