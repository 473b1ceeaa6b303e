package dev.grantline.audit.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.LatestSignatures;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads heads, records and actors while their writers go on, so that all it gives of a signed
 * cluster is covered by a signature that it also gives. Read the records first, and then the
 * actors.
 */
final class LiveEvidence implements AutoCloseable {
  /** A running bridge signs a new actor at its next heartbeat. */
  private static final Duration SIGNING_PATIENCE = Duration.ofSeconds(5);

  private static final Duration POLL = Duration.ofMillis(100);

  private final Topics topics;
  private final Offsets offsets;
  private final TopicReader reader;
  private final SortedMap<String, Head> heads = new TreeMap<>();
  private final Map<String, HeadSignature> onHeads = new HashMap<>();
  private final Map<String, ActorChain> actorsAtStart = new HashMap<>();
  private final LatestSignatures signatures = new LatestSignatures();
  private Map<TopicPartition, Long> headsReadTo = Map.of();

  LiveEvidence(Topics topics, Offsets offsets) {
    this.topics = topics;
    this.offsets = offsets;
    this.reader = new TopicReader(topics.kafka());
  }

  /** Call this first. It waits briefly for the signatures of actors that have only just arrived. */
  SortedMap<String, Head> heads() {
    ActorTopic.read(
        reader,
        topics.allPartitions(Topic.ACTORS),
        actor -> chainOf(actor, actorsAtStart).add(actor));
    readHeads();
    long deadline = System.nanoTime() + SIGNING_PATIENCE.toNanos();
    while (onHeads.values().stream().anyMatch(this::isAboutToSign)
        && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL);
      readHeads();
    }
    onHeads.values().forEach(signatures::add);
    return heads;
  }

  private void readHeads() {
    Map<TopicPartition, Long> ends = reader.stableEnds(topics.allPartitions(Topic.CHECKPOINTS));
    reader.read(
        headsReadTo,
        ends,
        record -> {
          Heartbeat.updateHeads(heads, record);
          Head head = Checkpoints.headIn(record);
          if (head != null) {
            onHeads.remove(head.getCluster());
            HeadSignature.in(record.headers()).stream()
                .filter(signature -> signature.head().equals(head))
                .forEach(signature -> onHeads.put(head.getCluster(), signature));
          }
        });
    headsReadTo = ends;
  }

  private boolean isAboutToSign(HeadSignature signature) {
    Head head = requireNonNull(heads.get(signature.head().getCluster()));
    return signature.signed().getActors() < actorsAtStart(head.getCluster())
        && Checkpoints.isHeartbeat(head)
        && requireNonNull(Checkpoints.lastHeard(head))
            .plus(SIGNING_PATIENCE)
            .isAfter(Instant.now());
  }

  private long actorsAtStart(String cluster) {
    return actorsAtStart.getOrDefault(cluster, new ActorChain()).size();
  }

  /**
   * A partition's records before an offset. That offset can fall within a transaction, whose
   * signature is on its last record, so a signed cluster's records go on to that one.
   */
  Iterator<ConsumerRecord<String, byte[]>> records(TopicPartition partition, long end) {
    Set<String> signed = onHeads.keySet().stream().map(name -> Keys.of(name)).collect(toSet());
    Set<String> cut = new HashSet<>();
    Predicate<ConsumerRecord<String, byte[]>> isDue =
        record -> {
          String cluster = Keys.clusterPrefix(requireNonNullElse(record.key(), ""));
          boolean due = cut.remove(cluster) || record.offset() < end;
          if (due && signed.contains(cluster) && !HeadSignature.isIn(record.headers())) {
            cut.add(cluster);
          }
          return due;
        };
    List<Supplier<Iterator<ConsumerRecord<String, byte[]>>>> reads =
        List.of(
            () -> reader.records(Map.of(), Map.of(partition, end)),
            () ->
                reader.records(
                    Map.of(partition, end),
                    Map.of(partition, cut.isEmpty() ? end : offsets.end(partition))));
    return Iterators.filter(
        Iterators.concat(Iterators.transform(reads.iterator(), Supplier::get)), isDue::test);
  }

  /** Those of the heads, to which the caller adds those of the records. */
  LatestSignatures signatures() {
    return signatures;
  }

  /**
   * Each once. Of a signed cluster, those that came after the start and are not signed are left
   * out.
   */
  void actors(Consumer<ActorRecord> action) {
    Map<String, ActorChain> chains = new HashMap<>();
    Map<String, Long> limits = new HashMap<>();
    ActorTopic.read(
        reader,
        topics.allPartitions(Topic.ACTORS),
        actor -> {
          ActorChain chain = chainOf(actor, chains);
          if (chain.size() < limits.computeIfAbsent(actor.getCluster(), this::actorsDue)
              && chain.add(actor)) {
            action.accept(actor);
          }
        });
  }

  private long actorsDue(String cluster) {
    long signed =
        signatures.of(cluster).stream()
            .mapToLong(one -> one.signed().getActors())
            .max()
            .orElse(Long.MAX_VALUE);
    return Math.max(signed, actorsAtStart(cluster));
  }

  static ActorChain chainOf(ActorRecord actor, Map<String, ActorChain> chains) {
    return chains.computeIfAbsent(actor.getCluster(), none -> new ActorChain());
  }

  @Override
  public void close() {
    reader.close();
  }
}
