package dev.grantline.bench;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Counts what a real bridge logs from now on. Only markers are decoded, to spare the CPU. */
final class LogRecordCounter implements AutoCloseable {
  private static final String MARKER = Keys.of(Testbed.CLUSTER);

  private final TopicFollower tail;
  private final Offsets offsets;
  private final TopicPartition partition;
  private final Set<String> covered = new HashSet<>();
  private List<String> begun = List.of();
  private long objects;
  private long last;

  LogRecordCounter(Topics topics) {
    tail = new TopicFollower(topics, Topic.EVENTS, Testbed.CLUSTER);
    offsets = new Offsets(topics.kafka());
    partition = topics.partition(Topic.EVENTS, Testbed.CLUSTER);
  }

  /** The records about objects so far. */
  long objects() {
    catchUp();
    return objects;
  }

  /** Whether finished snapshots have covered all of SolAr's kinds. */
  boolean hasEveryKind() {
    catchUp();
    return Kind.SOLAR.stream().map(Kind::qualifiedName).allMatch(covered::contains);
  }

  /** Whether the topology has committed the results of all that has been counted. */
  boolean isApplied() {
    return offsets.applied().getOrDefault(partition, 0L) > last;
  }

  private void catchUp() {
    tail.drain(
        requireNonNull(offsets.stableEnds(List.of(partition)).get(partition)),
        record -> {
          last = record.offset();
          Object marker =
              record.key().equals(MARKER) ? Codec.EVENT.decode(record.value()).getBody() : null;
          if (marker instanceof SnapshotBegan began) {
            begun = began.getKinds();
          } else if (marker instanceof SnapshotEnded) {
            covered.addAll(begun);
          } else {
            objects++;
          }
        });
  }

  @Override
  public void close() {
    tail.close();
    offsets.close();
  }
}
