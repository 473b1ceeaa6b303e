package dev.grantline.audit.evidence;

import dev.grantline.audit.ReadAhead.Decoded;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads one partition of the trail for the verifier, only as far as the replay has come. */
final class StoredTrailReader implements Verifier.StoredTrail {
  private final Iterator<Decoded<TrailRecord>> records;
  private final Predicate<String> chosen;
  private final Consumer<String> findings;
  private final Map<String, Queue<TrailRecord>> ahead = new HashMap<>();
  private boolean complained;

  StoredTrailReader(
      Iterator<Decoded<TrailRecord>> records, Predicate<String> chosen, Consumer<String> findings) {
    this.records = records;
    this.chosen = chosen;
    this.findings = findings;
  }

  @Override
  public @Nullable TrailRecord next(String cluster) {
    Queue<TrailRecord> queue = queue(cluster);
    while (queue.isEmpty() && records.hasNext()) {
      readOne();
    }
    return queue.poll();
  }

  @Override
  public Set<String> rest() {
    while (records.hasNext()) {
      readOne();
    }
    return Set.copyOf(ahead.keySet());
  }

  private void readOne() {
    Decoded<TrailRecord> read = records.next();
    ConsumerRecord<String, byte[]> record = read.record();
    TrailRecord decoded = read.value();
    if (decoded != null && chosen.test(decoded.getCluster())) {
      queue(decoded.getCluster()).add(decoded);
    } else if (decoded == null && !complained) {
      complained = true;
      findings.accept(
          "Offset %d of %s-%d is not a record of the trail."
              .formatted(record.offset(), record.topic(), record.partition()));
    }
  }

  private Queue<TrailRecord> queue(String cluster) {
    return ahead.computeIfAbsent(cluster, none -> new ArrayDeque<>());
  }
}
