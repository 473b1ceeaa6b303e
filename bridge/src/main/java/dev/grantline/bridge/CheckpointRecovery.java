package dev.grantline.bridge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Digest;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.internal.UnreadableCheckpointKeys;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.signing.internal.HeadSignature;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a cluster's checkpoints, and checks against the log where its last writer stopped. */
final class CheckpointRecovery implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(CheckpointRecovery.class);
  private static final CharMatcher SLASH = CharMatcher.is('/');

  private final Topics topics;
  private final String cluster;
  private final TopicReader reader;
  private final ObjectDigestSet digests = new ObjectDigestSet();
  private final Set<String> unreadable = new HashSet<>();
  private final String headKey;
  private final String digestPrefix;
  private final String unreadablePrefix;
  private @Nullable Head head;
  private @Nullable Heartbeat lastHeartbeat;
  private @Nullable HeadSignature lastSignature;
  private long position;

  CheckpointRecovery(Topics topics, String cluster) {
    this.topics = topics;
    this.cluster = cluster;
    this.headKey = Checkpoints.headKey(cluster);
    this.digestPrefix = Checkpoints.digestPrefix(cluster);
    this.unreadablePrefix = UnreadableCheckpointKeys.prefix(cluster);
    this.reader = new TopicReader(topics.kafka());
  }

  /** The head as far as it is committed, while another writer may still be at work. */
  @Nullable Head readCommittedHead() {
    position =
        reader.read(topics.partition(Topic.CHECKPOINTS, cluster), position, this::readCheckpoint);
    return head;
  }

  /** The true head. Call this once every other writer is fenced. */
  @Nullable Head readFinalHead() {
    TopicPartition checkpoints = topics.partition(Topic.CHECKPOINTS, cluster);
    try (Offsets offsets = new Offsets(topics.kafka())) {
      // Another cluster's open transaction could hide this one's last records from a plain read.
      reader.read(checkpoints, position, offsets.end(checkpoints), this::readCheckpoint);
      long end = offsets.end(topics.partition(Topic.EVENTS, cluster));
      if (head != null && logEndsAt(head, end)) {
        return ProvenTime.ofCheckpoint(head, lastHeartbeat);
      }
      if (head != null) {
        logger.warn(
            "The log of {} does not end where its checkpoint says. Carrying on from the log, with a full snapshot.",
            cluster);
      }
      return rebuild(end);
    }
  }

  /** Whether the log still ends in the record that a writer wrote last. */
  boolean logHolds(Head written) {
    return logEndsAt(written, Math.min(logEnd(), written.getOffset() + 1));
  }

  /** The digests in the checkpoints. They may be behind the log if a full snapshot is due. */
  ObjectDigestSet digests() {
    return digests;
  }

  /** The signature on the last head that was read; null if it has none. */
  @Nullable HeadSignature lastSignature() {
    return lastSignature;
  }

  /** The keys of the objects that the checkpoints name as not understood. */
  Set<String> unreadable() {
    return unreadable;
  }

  /** Reads the cluster's whole log. */
  ObjectDigestSet digestsFromLog() {
    DigestsFromLog logged = new DigestsFromLog();
    readLog(0, logEnd(), (record, offset) -> logged.add(record.event()));
    return logged.digests();
  }

  private long logEnd() {
    try (Offsets offsets = new Offsets(topics.kafka())) {
      return offsets.end(topics.partition(Topic.EVENTS, cluster));
    }
  }

  private void readCheckpoint(ConsumerRecord<String, byte[]> record) {
    String key = requireNonNullElse(record.key(), "");
    if (key.equals(headKey)) {
      Head found = Checkpoints.headIn(record);
      head = found != null ? found : head;
      lastSignature = HeadSignature.in(record.headers()).stream().findAny().orElse(null);
    } else if (key.startsWith(digestPrefix)) {
      String object = key.substring(digestPrefix.length());
      if (object.endsWith("/") && SLASH.countIn(object) == 3) {
        Hash digest = Checkpoints.bodyOf(record) instanceof Digest found ? found.getHash() : null;
        digests.set(new ObjectDigest(object, digest));
      }
    } else if (key.startsWith(unreadablePrefix)) {
      String object = key.substring(unreadablePrefix.length());
      if (record.value() == null) {
        unreadable.remove(object);
      } else {
        unreadable.add(object);
      }
    } else if (head != null) {
      Heartbeat heartbeat = Heartbeat.of(cluster, record).orElse(null);
      if (heartbeat != null && heartbeat.renews(head)) {
        head = heartbeat.renew(head);
        lastHeartbeat = heartbeat;
      }
    }
  }

  /** Whether the log holds the head's record, and nothing that follows on from it. */
  private boolean logEndsAt(Head expected, long end) {
    AtomicBoolean found = new AtomicBoolean();
    AtomicBoolean continued = new AtomicBoolean();
    readLog(
        expected.getOffset(),
        end,
        (logged, offset) -> {
          found.compareAndSet(false, logged.hash().equals(expected.getHash()));
          continued.compareAndSet(false, logged.event().getPrevious().equals(expected.getHash()));
        });
    return found.get() && !continued.get();
  }

  /** Without a checkpoint that fits, as after a restore, the log alone says where it ends. */
  private @Nullable Head rebuild(long end) {
    HeadFromLog derived = new HeadFromLog(cluster);
    readLog(0, end, derived::add);
    // Lost records' sequence numbers are used again. A later time tells the topology they are new.
    Head rebuilt = derived.toHead(head == null ? Instant.EPOCH : head.getTime().plusMillis(1));
    return rebuilt == null ? null : ProvenTime.ofRebuilt(rebuilt);
  }

  private void readLog(long from, long end, BiConsumer<Logged, Long> action) {
    String prefix = Keys.of(cluster);
    reader.read(
        topics.partition(Topic.EVENTS, cluster),
        from,
        end,
        record -> {
          if (record.key() != null && record.key().startsWith(prefix)) {
            Logged.from(record.key(), record.value())
                .ifPresent(logged -> action.accept(logged, record.offset()));
          }
        });
  }

  @Override
  public void close() {
    reader.close();
  }
}
