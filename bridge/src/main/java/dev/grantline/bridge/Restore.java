package dev.grantline.bridge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Digest;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.ExportSignatures;
import dev.grantline.signing.internal.HeadSignature;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Fills empty topics from exports. The records go back byte for byte, so every hash and id stays as
 * it was. A restore that was interrupted can be run again.
 */
public final class Restore implements AutoCloseable {
  /** How much of one cluster's log is in the topic. */
  private static final class RestoreState {
    final DigestsFromLog objects = new DigestsFromLog();
    final ListMultimap<Hash, HeadSignature> signatures = ArrayListMultimap.create();
    final ActorChain actorsPresent = new ActorChain();
    long present;
    Hash lastPresent = Hashes.NONE;
    long read;
  }

  private final Topics topics;
  private final SlicedProducer slices;
  private final Map<String, RestoreState> clusters = new HashMap<>();
  private final Set<Hash> actors = new HashSet<>();

  private Restore(Topics topics, SlicedProducer slices) {
    this.topics = topics;
    this.slices = slices;
  }

  /** Restores files that the caller has verified. Returns their heads, which the caller gives. */
  public static Collection<Head> run(Topics topics, List<Path> files, Collection<Head> heads) {
    int largest = RecordSizeLimit.neededBy(files);
    try (var producer = topics.producer(topics.kafka().restoreTransactionalId());
        Restore restore = new Restore(topics, new SlicedProducer(producer, SliceLimits.STEPS))) {
      producer.initTransactions();
      restore.requireEmptyOrInterrupted(heads);
      files.forEach(restore::takeSignatures);
      RecordSizeLimit.ensure(topics, largest);
      restore.write(files, heads);
      return heads;
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private void requireEmptyOrInterrupted(Collection<Head> heads) {
    heads.forEach(head -> clusters.put(Keys.of(head.getCluster()), new RestoreState()));
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          topics.allPartitions(Topic.CHECKPOINTS),
          record -> {
            if (Checkpoints.headIn(record) != null) {
              throw notEmpty(Topic.CHECKPOINTS);
            }
          });
      reader.readAll(
          topics.allPartitions(Topic.EVENTS),
          record -> {
            RestoreState state =
                clusters.get(Keys.clusterPrefix(requireNonNullElse(record.key(), "")));
            if (state == null || record.headers().lastHeader(Events.RESTORED_HEADER) == null) {
              throw notEmpty(Topic.EVENTS);
            }
            state.present++;
            state.lastPresent = Hashes.of(record.value());
          });
      // A webhook may have been first, so actors are added to whatever is there.
      ActorTopic.read(
          reader,
          topics.allPartitions(Topic.ACTORS),
          actor -> {
            actors.add(Hashes.of(actor));
            stateOf(actor.getCluster()).ifPresent(state -> state.actorsPresent.add(actor));
          });
      // A trail that has outlived its log would be written a second time.
      if (clusters.values().stream().allMatch(state -> state.present == 0)
          && reader
              .records(Map.of(), reader.stableEnds(topics.allPartitions(Topic.ACCESS)))
              .hasNext()) {
        throw notEmpty(Topic.ACCESS);
      }
    }
  }

  private void takeSignatures(Path file) {
    Map<RestoreState, ActorChain> mustComeFirst = new HashMap<>();
    for (HeadSignature signature : ExportSignatures.in(file)) {
      RestoreState state = stateOf(signature.head().getCluster()).orElseThrow();
      state.signatures.put(signature.head().getHash(), signature);
      if (state.actorsPresent.size() > 0) {
        mustComeFirst.put(state, new ActorChain());
      }
    }
    if (!mustComeFirst.isEmpty()) {
      requireActorsInOrder(file, mustComeFirst);
    }
  }

  /**
   * Actors are signed in their order, so no other may stand in the topic before the restored ones.
   */
  private void requireActorsInOrder(Path file, Map<RestoreState, ActorChain> exported) {
    ExportFile.read(
        file,
        (key, value) -> {},
        actor ->
            stateOf(actor.getCluster()).map(exported::get).ifPresent(chain -> chain.add(actor)));
    exported.forEach(
        (state, chain) -> {
          ActorChain present = state.actorsPresent;
          if (!chain.startsWith(present.size(), present.hash())
              && !present.startsWith(chain.size(), chain.hash())) {
            throw notEmpty(Topic.ACTORS);
          }
        });
  }

  private Optional<RestoreState> stateOf(String cluster) {
    return Optional.ofNullable(clusters.get(Keys.of(cluster)));
  }

  private Problem notEmpty(Topic topic) {
    return new Problem(
        "%s is not empty, and a restore only fills empty topics. Stop the bridges and restore under another --topic-prefix."
            .formatted(topics.name(topic)));
  }

  private void write(List<Path> files, Collection<Head> heads) {
    if (!Checkpoints.requireSameLayout(topics)) {
      send(Checkpoints.layout(topics));
    }
    files.forEach(file -> ExportFile.read(file, this::restore, this::restore));
    // The digests let the next snapshot say which objects are gone.
    clusters.forEach(
        (prefix, state) -> {
          String digestPrefix = Checkpoints.digestPrefix(Keys.parts(prefix).get(0));
          for (ObjectDigest object : state.objects.digests().all()) {
            byte[] digest = Checkpoints.encode(new Digest(object.digest()));
            send(topics.record(Topic.CHECKPOINTS, digestPrefix + object.key(), digest));
          }
        });
    // The heads come last and together: they mark the restore as done.
    slices.commit();
    for (Head head : heads) {
      // A head that is due a full snapshot is no heartbeat, so no sink acts on the old state.
      KindSyncTimes sync = new KindSyncTimes(ProvenTime.ofCheckpoint(head, null).getCoverage());
      sync.markFullSnapshotDue();
      Head restored = Head.newBuilder(head).setOffset(0).setCoverage(sync.toList()).build();
      slices.send(LogWriter.headRecord(topics, restored));
    }
    slices.commit();
  }

  private void restore(String key, byte[] value) {
    RestoreState state = clusters.get(Keys.clusterPrefix(key));
    if (state == null) {
      throw new Problem(
          "The export has records but no head for the key %s. Check it with `grantline audit verify --from`."
              .formatted(key));
    }
    Codec.EVENT.tryDecode(value).ifPresent(state.objects::add);
    if (++state.read > state.present) {
      ProducerRecord<String, byte[]> record = topics.record(Topic.EVENTS, key, value);
      record.headers().add(Events.RESTORED_HEADER, new byte[0]);
      if (!state.signatures.isEmpty()) {
        state.signatures.get(Hashes.of(value)).forEach(one -> one.addTo(record.headers()));
      }
      slices.send(record);
      if (!state.objects.isWithinObject()) {
        slices.commitIfFull();
      }
    } else if (state.read == state.present && !Hashes.of(value).equals(state.lastPresent)) {
      throw notEmpty(Topic.EVENTS);
    }
  }

  private void restore(ActorRecord actor) {
    if (actors.add(Hashes.of(actor))) {
      send(ActorTopic.record(topics, actor));
    }
  }

  private void send(ProducerRecord<String, byte[]> record) {
    slices.send(record);
    slices.commitIfFull();
  }

  @Override
  public void close() {
    slices.close();
  }
}
