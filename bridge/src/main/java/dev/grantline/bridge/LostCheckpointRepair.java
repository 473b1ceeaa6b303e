package dev.grantline.bridge;

import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills a checkpoints topic that was made anew with a head for each cluster in the log. A cluster
 * that is fed from files, retired or unbound has no bridge that would write its own.
 *
 * <p>Every writer pins the layout before its first record, so a log without a layout has lost its
 * checkpoints. The layout is written after the heads, so a repair that is cut short starts again.
 */
final class LostCheckpointRepair {
  private static final Logger logger = LoggerFactory.getLogger(LostCheckpointRepair.class);

  private LostCheckpointRepair() {}

  /** Pins the layout too. At the first start of an installation there is nothing else to do. */
  static void repair(Topics topics, SlicedProducer slices) {
    if (Checkpoints.requireSameLayout(topics)) {
      return;
    }
    // All the bridges of a process come here at once, and only one need read the log.
    synchronized (LostCheckpointRepair.class) {
      if (!Checkpoints.requireSameLayout(topics)) {
        rebuild(topics, slices);
      }
    }
  }

  private static void rebuild(Topics topics, SlicedProducer slices) {
    SortedMap<String, HeadFromLog> tails = new TreeMap<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          topics.allPartitions(Topic.EVENTS),
          record ->
              Logged.from(record.key(), record.value())
                  .ifPresent(
                      logged ->
                          tails
                              .computeIfAbsent(logged.event().getCluster(), HeadFromLog::new)
                              .add(logged, record.offset())));
      // No writer is fenced. One that still comes between replaces this head with its next, and
      // whoever opens a log checks the head against it.
      tails.keySet().removeAll(Checkpoints.heads(topics, reader).keySet());
    }
    for (HeadFromLog tail : tails.values()) {
      Head head = tail.toHead(Instant.EPOCH);
      if (head != null) {
        slices.commitIfFull();
        slices.send(
            topics.record(
                Topic.CHECKPOINTS,
                Checkpoints.headKey(head.getCluster()),
                Checkpoints.encode(head)));
      }
    }
    slices.send(Checkpoints.layout(topics));
    slices.commit();
    if (!tails.isEmpty()) {
      logger.warn(
          "{} had lost its records. Rebuilt the heads of {} clusters from the log. The next snapshot of each is full.",
          topics.name(Topic.CHECKPOINTS),
          tails.size());
    }
  }
}
