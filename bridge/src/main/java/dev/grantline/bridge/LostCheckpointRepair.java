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
 * that is fed from files, retired or without a source has no bridge that would write its own.
 *
 * <p>Every writer stores the topics' layout before its first record, so a log without one has lost
 * its checkpoints. The layout is written after the heads, so a repair that is cut short starts
 * again.
 */
final class LostCheckpointRepair {
  private static final Logger logger = LoggerFactory.getLogger(LostCheckpointRepair.class);

  private LostCheckpointRepair() {}

  /** Also stores the layout, which is all that it does at the first start of an installation. */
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
    SortedMap<String, HeadFromLog> heads = new TreeMap<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          topics.allPartitions(Topic.EVENTS),
          record -> {
            Logged logged = Logged.from(record.key(), record.value()).orElse(null);
            if (logged != null) {
              String cluster = logged.event().getCluster();
              heads.computeIfAbsent(cluster, HeadFromLog::new).add(logged, record.offset());
            }
          });
      // No writer is fenced, so a rebuilt head may overwrite a newer one. That writer's next head
      // replaces it again, and whoever opens a log checks the head against the log.
      heads.keySet().removeAll(Checkpoints.heads(topics, reader).keySet());
    }
    for (HeadFromLog derived : heads.values()) {
      Head head = derived.toHead(Instant.EPOCH);
      if (head != null) {
        slices.commitIfFull();
        slices.send(LogWriter.headRecord(topics, ProvenTime.ofRebuilt(head)));
      }
    }
    slices.send(Checkpoints.layout(topics));
    slices.commit();
    if (!heads.isEmpty()) {
      logger.warn(
          "{} had lost its records. Rebuilt the heads of {} clusters from the log. The next snapshot of each is full.",
          topics.name(Topic.CHECKPOINTS),
          heads.size());
    }
  }
}
