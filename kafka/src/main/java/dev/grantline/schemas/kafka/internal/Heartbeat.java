package dev.grantline.schemas.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/**
 * A bridge's word that a cluster's latest head is still true at a later time.
 *
 * <p>The heartbeats of all clusters that share a process and a partition travel in one record of
 * the checkpoints topic, outside any transaction. The record is a tombstone with a header for each
 * cluster, so a reader that knows only heads meets no new schema. A bridge that has been fenced can
 * still send heartbeats, but they renew nothing: its successor's snapshot has raised the sequence.
 *
 * @param sequence that of the head which is renewed
 * @param silence how long before that time the quietest watch was last heard
 */
public record Heartbeat(long sequence, Instant time, Duration silence) {
  private static final String KEY_SUFFIX = Keys.of("heartbeats");
  private static final Pattern FORM = Pattern.compile("(\\d{1,18}) (\\d{1,15}) (\\d{1,9})");

  /** One record for some clusters, which must share a partition. */
  public static ProducerRecord<String, byte[]> record(
      Topics topics, SortedMap<String, Heartbeat> clusters) {
    var record = topics.record(Topic.CHECKPOINTS, Keys.of(clusters.firstKey()) + KEY_SUFFIX, null);
    clusters.forEach((cluster, beat) -> record.headers().add(cluster, beat.encode()));
    return record;
  }

  /** Empty if the record has no heartbeat of that cluster. */
  public static Optional<Heartbeat> of(String cluster, ConsumerRecord<String, byte[]> record) {
    return Optional.ofNullable(
            holdsHeartbeats(record) ? record.headers().lastHeader(cluster) : null)
        .flatMap(Heartbeat::decode);
  }

  /** The clusters that have a heartbeat in a record. */
  static List<String> clustersIn(ConsumerRecord<String, byte[]> record) {
    return holdsHeartbeats(record)
        ? Streams.stream(record.headers()).map(Header::key).distinct().toList()
        : List.of();
  }

  /**
   * Brings each cluster's latest head up to a record of the checkpoints topic. Returns the
   * heartbeats that renewed one, by cluster.
   */
  @CanIgnoreReturnValue
  public static Map<String, Heartbeat> updateHeads(
      Map<String, Head> heads, ConsumerRecord<String, byte[]> record) {
    Map<String, Heartbeat> applied = new HashMap<>();
    Head written = Checkpoints.headIn(record);
    if (written != null) {
      heads.put(written.getCluster(), written);
    } else if (holdsHeartbeats(record)) {
      for (Header header : record.headers()) {
        Head head = heads.get(header.key());
        Heartbeat heartbeat = decode(header).orElse(null);
        if (head != null && heartbeat != null && heartbeat.renews(head)) {
          heads.put(header.key(), heartbeat.renew(head));
          applied.put(header.key(), heartbeat);
        }
      }
    }
    return applied;
  }

  /** Until when every watch is proven to have worked. After that, they are taken to. */
  public Instant provenUntil() {
    return time.minus(silence);
  }

  /** False for a heartbeat that a newer head has overtaken. */
  public boolean renews(Head head) {
    return head.getSequence() == sequence
        && Checkpoints.isHeartbeat(head)
        && !time.isBefore(requireNonNull(Checkpoints.lastHeard(head)));
  }

  /**
   * The head with this heartbeat's time for the kinds that it reports as in sync, which are those
   * that are as recent as the grants. Any other head is returned as it is.
   */
  public Head renew(Head head) {
    if (!renews(head)) {
      return head;
    }
    Instant before = Checkpoints.lastHeard(head);
    List<KindCoverage> coverage =
        head.getCoverage().stream()
            .map(
                kind ->
                    kind.getInSyncAt().equals(before)
                        ? new KindCoverage(kind.getKind(), time, kind.getFullSnapshotDue())
                        : kind)
            .toList();
    return withCoverage(head, coverage);
  }

  /** A copy of a head that differs only in when its kinds were in sync. */
  public static Head withCoverage(Head head, List<KindCoverage> coverage) {
    return new Head(
        head.getCluster(),
        head.getSequence(),
        head.getHash(),
        head.getTime(),
        head.getOffset(),
        head.getSource(),
        head.getRetired(),
        head.getRulesVersion(),
        coverage);
  }

  private static boolean holdsHeartbeats(ConsumerRecord<String, byte[]> record) {
    String key = record.key();
    return record.value() == null
        && key != null
        && key.equals(Keys.clusterPrefix(key) + KEY_SUFFIX);
  }

  /** The silence is rounded up, so that a gap never starts too late. */
  private byte[] encode() {
    long seconds = silence.plusSeconds(1).minusNanos(1).toSeconds();
    return (sequence + " " + time.toEpochMilli() + " " + seconds).getBytes(UTF_8);
  }

  private static Optional<Heartbeat> decode(Header header) {
    Matcher fields = FORM.matcher(header.value() == null ? "" : new String(header.value(), UTF_8));
    return fields.matches()
        ? Optional.of(
            new Heartbeat(
                Long.parseLong(fields.group(1)),
                Instant.ofEpochMilli(Long.parseLong(fields.group(2))),
                Duration.ofSeconds(Long.parseLong(fields.group(3)))))
        : Optional.empty();
  }
}
