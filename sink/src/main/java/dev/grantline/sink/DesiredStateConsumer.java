package dev.grantline.sink;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.SinkReport;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.schemas.kafka.internal.LatestHead;
import dev.grantline.schemas.kafka.internal.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows a cluster's desired state from the beginning, and its heartbeats from now on. */
final class DesiredStateConsumer implements AutoCloseable {
  /** Gets each record that is not about progress. */
  interface Listener {
    /** Null withdraws what was desired. */
    void desire(Aspect aspect, ObjectId object, @Nullable Desired desired);

    default void revoked(Revocation revocation, Instant time) {}
  }

  /** {@code grantline status} trusts a report for 15 s. */
  private static final Duration UNCHANGED_REPORTS = Duration.ofSeconds(10);

  private static final Duration CHANGED_REPORTS = Duration.ofSeconds(1);

  private final FreshnessTracker freshness;
  private final ConsumedRecordHandler records;
  private final TopicPartition desired;
  private final TopicPartition checkpoints;
  private final Subscription subscription;
  private final Map<TopicPartition, Long> backlogEnds;
  private boolean hasReadBacklog;
  private boolean hasReadSinceReport = true;
  private long reportedUnwritten;
  private long reportedAt = System.nanoTime() - UNCHANGED_REPORTS.toNanos();

  /** The source is the cluster that the caller talks to. Heartbeats of any other are an error. */
  DesiredStateConsumer(
      Topics topics, String cluster, Source source, FreshnessTracker freshness, Listener listener) {
    this.freshness = freshness;
    this.desired = topics.partition(Topic.DESIRED, cluster);
    this.checkpoints = topics.partition(Topic.CHECKPOINTS, cluster);
    String headKey = Checkpoints.headKey(cluster);
    this.subscription =
        new Subscription(
            topics,
            cluster,
            record ->
                isDesired(record)
                    || headKey.equals(record.key())
                    || Heartbeat.of(cluster, record).isPresent());
    long newFrom;
    try {
      backlogEnds = subscription.offsets().stableEnds(List.of(desired, checkpoints));
      newFrom = requireNonNull(backlogEnds.get(checkpoints));
      // Heartbeats mean nothing without the head that they renew.
      long head =
          LatestHead.before(newFrom, topics, cluster).map(LatestHead::offset).orElse(newFrom);
      subscription.start(Map.of(desired, 0L, checkpoints, head));
    } catch (RuntimeException e) {
      subscription.close();
      throw e;
    }
    this.records = new ConsumedRecordHandler(cluster, source, newFrom, freshness, listener);
  }

  /** Whether all that was there at the start has been read. */
  boolean hasReadBacklog() {
    hasReadBacklog =
        hasReadBacklog
            || backlogEnds.entrySet().stream()
                .allMatch(end -> subscription.position(end.getKey()) >= end.getValue());
    return hasReadBacklog;
  }

  void poll(Duration patience) throws InterruptedException {
    if (hasReadBacklog() && freshness.beginBarrier()) {
      freshness.barrierAt(subscription.offsets().end(checkpoints));
    }
    for (ConsumerRecord<String, byte[]> record : subscription.poll(patience)) {
      if (isDesired(record)) {
        records.readDesired(record);
        hasReadSinceReport = true;
      } else {
        records.readCheckpoint(record);
      }
    }
  }

  private boolean isDesired(ConsumerRecord<String, byte[]> record) {
    return record.topic().equals(desired.topic());
  }

  /** Never waits. The offset is for those who watch consumer lag; no sink resumes from it. */
  void reportIfDue(SinkReport report) {
    boolean changed = hasReadSinceReport || report.unwritten() != reportedUnwritten;
    long now = System.nanoTime();
    if (now - reportedAt >= (changed ? CHANGED_REPORTS : UNCHANGED_REPORTS).toNanos()) {
      subscription.report(report, desired);
      reportedAt = now;
      reportedUnwritten = report.unwritten();
      hasReadSinceReport = false;
    }
  }

  @Override
  public void close() {
    subscription.close();
  }
}
