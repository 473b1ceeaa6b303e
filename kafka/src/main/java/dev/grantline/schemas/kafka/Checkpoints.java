package dev.grantline.schemas.kafka;

import com.google.common.collect.Streams;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Checkpoint;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.Layout;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads and encodes the records of the checkpoints topic, above all each cluster's head. */
public final class Checkpoints {
  private static final String HEAD = "head";
  private static final String DIGEST = "digest";
  private static final String LAYOUT_KEY = "layout";

  private Checkpoints() {}

  public static String headKey(String cluster) {
    return Keys.of(cluster, HEAD);
  }

  /** Starts the key of each of a cluster's digests. The object's key follows. */
  public static String digestPrefix(String cluster) {
    return Keys.of(cluster, DIGEST);
  }

  public static byte[] encode(Object body) {
    return Codec.CHECKPOINT.encode(new Checkpoint(body));
  }

  /** The head in a record; null if it is any other record, or a foreign one. */
  public static @Nullable Head headIn(ConsumerRecord<String, byte[]> record) {
    return record.key() != null
            && record.key().endsWith("/" + HEAD + "/")
            && bodyOf(record) instanceof Head head
            && record.key().equals(headKey(head.getCluster()))
        ? head
        : null;
  }

  /** What a record holds; null for a tombstone or a foreign record. */
  public static @Nullable Object bodyOf(ConsumerRecord<String, byte[]> record) {
    return Codec.CHECKPOINT.tryDecode(record.value()).map(Checkpoint::getBody).orElse(null);
  }

  /** A cluster's latest committed head, as its heartbeats have renewed it; null if it has none. */
  public static @Nullable Head head(Topics topics, String cluster) {
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      return heads(List.of(topics.partition(Topic.CHECKPOINTS, cluster)), reader).get(cluster);
    }
  }

  /** The same, for every cluster. */
  public static SortedMap<String, Head> heads(Topics topics, TopicReader reader) {
    return heads(topics.allPartitions(Topic.CHECKPOINTS), reader);
  }

  private static SortedMap<String, Head> heads(
      List<TopicPartition> partitions, TopicReader reader) {
    SortedMap<String, Head> heads = new TreeMap<>();
    reader.readAll(partitions, record -> Heartbeat.updateHeads(heads, record));
    return heads;
  }

  /**
   * When the log last matched the cluster in some family's essential kinds; null if it never has.
   */
  public static @Nullable Instant lastHeard(Head head) {
    return ApiFamily.ALL.stream()
        .flatMap(family -> coverage(head, family.grant()).stream())
        .map(KindCoverage::getInSyncAt)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  public static @Nullable Instant inSyncAt(Head head, Kind kind) {
    return coverage(head, kind).map(KindCoverage::getInSyncAt).orElse(null);
  }

  /** Whether a bridge wrote the head while watching. A restore and an ingest write heads too. */
  public static boolean isHeartbeat(Head head) {
    return ApiFamily.ALL.stream().anyMatch(family -> isHeartbeat(head, family));
  }

  /** The same for one family, which may be out of sync while another is watched. */
  public static boolean isHeartbeat(Head head, ApiFamily family) {
    return head.getSource() != null
        && head.getSource().getClusterUid() != null
        && coverage(head, family.grant())
            .filter(
                coverage ->
                    !coverage.getFullSnapshotDue()
                        && coverage.getInSyncAt().equals(lastHeard(head)))
            .isPresent();
  }

  /**
   * When the log last matched the cluster in a family that should be watched and is not. Null if
   * there is no such family.
   */
  public static @Nullable Instant outOfSyncSince(Head head) {
    return ApiFamily.ALL.stream()
        .flatMap(family -> coverage(head, family.grant()).stream())
        .filter(KindCoverage::getFullSnapshotDue)
        .map(KindCoverage::getInSyncAt)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private static Optional<KindCoverage> coverage(Head head, Kind kind) {
    return head.getCoverage().stream()
        .filter(coverage -> coverage.getKind().equals(kind.qualifiedName()))
        .findAny();
  }

  /** The record that pins the partition count. A writer sends it before its first head. */
  public static ProducerRecord<String, byte[]> layout(Topics topics) {
    return new ProducerRecord<>(
        topics.name(Topic.CHECKPOINTS), 0, LAYOUT_KEY, encode(new Layout(topics.partitions())));
  }

  /** Throws if the partition count changed, and returns whether one was ever recorded. */
  public static boolean requireSameLayout(Topics topics) {
    TopicPartition first = new TopicPartition(topics.name(Topic.CHECKPOINTS), 0);
    Optional<Layout> layout;
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      layout =
          Streams.stream(reader.records(Map.of(), reader.stableEnds(List.of(first))))
              .filter(record -> LAYOUT_KEY.equals(record.key()))
              .flatMap(
                  record ->
                      bodyOf(record) instanceof Layout found ? Stream.of(found) : Stream.empty())
              .findFirst();
    }
    if (layout.isPresent() && layout.get().getPartitions() != topics.partitions()) {
      throw new Problem(
          "The topics had %d partitions and now have %d, which parts clusters from their history. Run `grantline audit export`, then `grantline restore` under another --topic-prefix."
              .formatted(layout.get().getPartitions(), topics.partitions()));
    }
    return layout.isPresent();
  }
}
