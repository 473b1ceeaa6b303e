package dev.grantline.sink;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes the records that {@link DesiredStateConsumer} polls, and passes each one on. */
final class ConsumedRecordHandler {
  private static final Logger logger = LoggerFactory.getLogger(ConsumedRecordHandler.class);

  private final String cluster;
  private final Source source;
  private final long newFrom;
  private final FreshnessTracker freshness;
  private final DesiredStateConsumer.Listener listener;
  private @Nullable Head head;

  /**
   * Checkpoints before the offset {@code newFrom} are no sign of life, and only supply the head.
   */
  ConsumedRecordHandler(
      String cluster,
      Source source,
      long newFrom,
      FreshnessTracker freshness,
      DesiredStateConsumer.Listener listener) {
    this.cluster = cluster;
    this.source = source;
    this.newFrom = newFrom;
    this.freshness = freshness;
    this.listener = listener;
  }

  void readCheckpoint(ConsumerRecord<String, byte[]> record) {
    Head written = Checkpoints.headIn(record);
    head = written != null ? written : head;
    if (head == null || record.offset() < newFrom) {
      return;
    }
    Heartbeat heartbeat = Heartbeat.of(cluster, record).orElse(null);
    if (written == null && (heartbeat == null || !heartbeat.renews(head))) {
      return;
    }
    if (!Objects.equals(source, head.getSource())) {
      throw new Problem(
          "The log of %s is not fed by this cluster, so nothing is written to it. Check --cluster."
              .formatted(cluster));
    }
    if (Checkpoints.isHeartbeat(head, ApiFamily.SOLAR)) {
      freshness.heard(head, record.offset());
    }
  }

  void readDesired(ConsumerRecord<String, byte[]> record) {
    List<String> key = Keys.parts(record.key());
    Aspect aspect = key.size() < 2 ? null : Aspect.named(key.get(1)).orElse(null);
    Desired value = Codec.DESIRED.tryDecode(record.value()).orElse(null);
    if (aspect == null || (value == null && record.value() != null)) {
      logger.warn(
          "sink of {}: ignoring the unreadable record at offset {} of {}",
          cluster,
          record.offset(),
          record.topic() + "-" + record.partition());
    }
    if (value != null) {
      freshness.read(value);
    }
    if (value != null && value.getBody() instanceof Revocation revocation) {
      listener.revoked(revocation, value.getTime());
    } else if (aspect != null && TrackedObject.ASPECTS.contains(aspect) && key.size() == 5) {
      listener.desire(aspect, Keys.objectId(key, 2), value);
    }
  }
}
