package dev.grantline.schemas.kafka;

import static dev.grantline.schemas.kafka.internal.AdminFutures.await;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.grantline.schemas.kafka.internal.TrailIdMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Asks Kafka where partitions end, and how far the roles have read. */
public final class Offsets implements AutoCloseable {
  private final Kafka kafka;
  private final Admin admin;

  public Offsets(Kafka kafka) {
    this.kafka = kafka;
    this.admin = kafka.admin();
  }

  /** Whatever is written after this call gets this offset or a higher one. */
  public long end(TopicPartition partition) {
    return requireNonNull(ends(List.of(partition)).get(partition));
  }

  /** Counts the records of transactions that are still open, so reading up to here may wait. */
  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return ends(partitions, IsolationLevel.READ_UNCOMMITTED);
  }

  /** Stops before the first open transaction, so reading up to here never waits. */
  public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
    return ends(partitions, IsolationLevel.READ_COMMITTED);
  }

  /** For each partition of the log, the first offset whose results are not committed. */
  public Map<TopicPartition, Long> applied() {
    return applied(committed -> true);
  }

  /** The same, without partitions whose results went into a trail that has been lost since. */
  public Map<TopicPartition, Long> appliedTo(Topics topics) {
    return applied(committed -> TrailIdMetadata.fits(committed, topics));
  }

  private Map<TopicPartition, Long> applied(Predicate<OffsetAndMetadata> counts) {
    Map<TopicPartition, Long> applied = new HashMap<>();
    await(admin.listConsumerGroupOffsets(kafka.applicationId()).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) -> {
              if (committed != null && counts.test(committed)) {
                applied.put(partition, committed.offset());
              }
            });
    return applied;
  }

  /** Whether a consumer group has ever said where it stands. */
  public boolean hasCommitted(String group) {
    return await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .values()
        .stream()
        .anyMatch(Objects::nonNull);
  }

  /** The first offset whose record was written at or after a time, if there is one. */
  public OptionalLong firstSince(TopicPartition partition, Instant time) {
    long offset =
        await(
                admin
                    .listOffsets(Map.of(partition, OffsetSpec.forTimestamp(time.toEpochMilli())))
                    .partitionResult(partition))
            .offset();
    return offset < 0 ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  /** The last report of each cluster's sink that has made one. */
  public Map<String, SinkReport> sinkReports(Set<String> clusters) {
    Map<String, SinkReport> reports = new HashMap<>();
    if (!clusters.isEmpty()) {
      var groups =
          admin.listConsumerGroupOffsets(
              Maps.toMap(
                  clusters.stream().map(kafka::sinkGroup).toList(),
                  group -> new ListConsumerGroupOffsetsSpec()));
      for (String cluster : clusters) {
        await(groups.partitionsToOffsetAndMetadata(kafka.sinkGroup(cluster))).values().stream()
            .filter(Objects::nonNull)
            .flatMap(committed -> SinkReport.in(committed).stream())
            .forEach(report -> reports.put(cluster, report));
      }
    }
    return reports;
  }

  private Map<TopicPartition, Long> ends(
      Collection<TopicPartition> partitions, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> latest = Maps.toMap(partitions, any -> OffsetSpec.latest());
    var ends = await(admin.listOffsets(latest, new ListOffsetsOptions(level)).all());
    return Map.copyOf(Maps.transformValues(ends, end -> end.offset()));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
