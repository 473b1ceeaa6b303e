package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumedRecordHandlerTest implements DesiredStateConsumer.Listener {
  private final FreshnessTracker freshness = new FreshnessTracker(() -> 0);
  private final ConsumedRecordHandler records =
      new ConsumedRecordHandler("hub", new Source("ours"), 0, freshness, this);
  private final List<Object> heard = new ArrayList<>();

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "theirs")
  void aLogThatIsFedByFilesOrAnotherClusterIsRejected(String uid) {
    assertThatThrownBy(() -> records.readCheckpoint(head(uid, false)))
        .hasMessageContaining("not fed by this cluster");
  }

  @Test
  void theHeadOfARestoreIsNoHeartbeat() {
    records.readCheckpoint(head("ours", true));
    assertThat(freshness.wasHeardWithin(Duration.ofSeconds(1))).isFalse();

    records.readCheckpoint(head("ours", false));
    assertThat(freshness.wasHeardWithin(Duration.ofSeconds(1))).isTrue();
  }

  @Test
  void aHeadFromBeforeTheStartCountsOnlyOnceItsOwnHeartbeatRenewsIt() {
    var started = new ConsumedRecordHandler("hub", new Source("ours"), 1, freshness, this);

    started.readCheckpoint(head("theirs", false));
    started.readCheckpoint(head("ours", false));
    started.readCheckpoint(heartbeat(0));
    assertThat(freshness.wasHeardWithin(Duration.ofSeconds(1))).isFalse();

    started.readCheckpoint(heartbeat(1));
    assertThat(freshness.wasHeardWithin(Duration.ofSeconds(1))).isTrue();
  }

  @Test
  void aHeartbeatOfAnotherSourceIsRejected() {
    var started = new ConsumedRecordHandler("hub", new Source("ours"), 1, freshness, this);
    started.readCheckpoint(head("theirs", false));

    assertThatThrownBy(() -> started.readCheckpoint(heartbeat(1)))
        .hasMessageContaining("not fed by this cluster");
  }

  @Test
  void anUnreadableRecordWithdrawsWhatWasDesired() {
    String key = Aspect.STATUS.key("hub", Kind.RELEASE.id("a", "app"));

    records.readDesired(new ConsumerRecord<>("desired", 0, 0, key, new byte[] {1}));

    assertThat(heard).containsExactly((Object) null);
  }

  @Override
  public void desire(Aspect aspect, ObjectId object, Desired desired) {
    heard.add(desired);
  }

  @Override
  public void revoked(Revocation revocation, Instant time) {
    heard.add(revocation);
  }

  private static ConsumerRecord<String, byte[]> heartbeat(long sequence) {
    var record = new ConsumerRecord<String, byte[]>("checkpoints", 0, 1, "hub/heartbeats/", null);
    record.headers().add("hub", (sequence + " 1000 0").getBytes(UTF_8));
    return record;
  }

  private static ConsumerRecord<String, byte[]> head(String uid, boolean fullSnapshotDue) {
    String grants = Kind.REFERENCE_GRANT.qualifiedName();
    Head head =
        new Head(
            "hub",
            1L,
            Hashes.NONE,
            Instant.EPOCH,
            0L,
            new Source(uid),
            false,
            1,
            List.of(new KindCoverage(grants, Instant.EPOCH, fullSnapshotDue)));
    return new ConsumerRecord<>(
        "checkpoints", 0, 0, Checkpoints.headKey("hub"), Checkpoints.encode(head));
  }
}
