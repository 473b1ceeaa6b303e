package dev.grantline.audit.evidence;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.ReadAhead;
import dev.grantline.rules.evaluator.Chain;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Checks the log's hash chains, and compares the trail with a replay of the log. Read-only. */
public final class Verifier {
  private static final Pattern HASH = Pattern.compile("\\p{XDigit}{64}$");

  /**
   * What to check.
   *
   * @param clusters empty for all
   * @param since what is older is replayed but not judged
   * @param heads hashes noted earlier, each of which must still be in a chain
   */
  public record Scope(List<String> clusters, Instant since, List<String> heads) {}

  /** The stored trail of the clusters that one stream of the log holds. */
  interface StoredTrail {
    @Nullable TrailRecord next(String cluster);

    /** The clusters of the records that nobody has taken. */
    Set<String> rest();
  }

  private record Checks(HashChainCheck chain, @Nullable TrailReplayCheck trail) {}

  private final Scope scope;
  private final Map<String, Head> heads;
  private final Set<Hash> noted = new LinkedHashSet<>();
  private final Set<Hash> unseen = new HashSet<>();
  private final SortedMap<String, Verification.Item> items = new TreeMap<>();
  private final List<String> findings = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private long unreadable;

  private Verifier(Scope scope, Map<String, Head> heads) {
    this.scope = scope;
    this.heads = heads;
    for (String head : scope.heads()) {
      Matcher hex = HASH.matcher(head.strip());
      if (!hex.find()) {
        throw new Problem(
            "--head takes the 64 hex digits that verify printed, not \"%s\".".formatted(head));
      }
      noted.add(new Hash(HexFormat.of().parseHex(hex.group())));
    }
    unseen.addAll(noted);
    heads.values().forEach(head -> unseen.add(head.getHash()));
  }

  public static Verification ofExports(List<Path> files, Scope scope) {
    Verifier verifier = new Verifier(scope, ExportFile.heads(files));
    for (Path file : files) {
      ReplayPass pass = verifier.new ReplayPass(null);
      ExportFile.read(file, (key, value) -> pass.add(Logged.from(key, value).orElse(null), true));
      pass.finish();
    }
    verifier.notes.add("An export holds no trail. The chain was checked, and the log replayed.");
    return verifier.result();
  }

  /**
   * Verifies a running system. It notes the topology's offsets, the heads, the trail's end and the
   * log's end in that order, so the log that it reads holds the cause of everything else that it
   * reads.
   */
  public static Verification ofKafka(Topics topics, Scope scope) {
    try (Offsets offsets = new Offsets(topics.kafka());
        TopicReader log = new TopicReader(topics.kafka());
        TopicReader access = new TopicReader(topics.kafka());
        ReadAhead ahead = new ReadAhead()) {
      Map<TopicPartition, Long> applied = offsets.applied();
      Verifier verifier = new Verifier(scope, Checkpoints.heads(topics, log));
      Map<TopicPartition, Long> trailEnds = offsets.ends(topics.allPartitions(Topic.ACCESS));
      Map<TopicPartition, Long> logEnds = offsets.ends(topics.allPartitions(Topic.EVENTS));
      for (TopicPartition partition : topics.allPartitions(Topic.EVENTS)) {
        Map<TopicPartition, Long> trailEnd =
            Maps.filterKeys(trailEnds, other -> other.partition() == partition.partition());
        var trail =
            ahead.of(
                access.records(Map.of(), trailEnd),
                record -> Codec.TRAIL.tryDecode(record.value()));
        StoredTrail stored =
            new StoredTrailReader(trail, verifier::isChosen, verifier.findings::add);
        ReplayPass pass = verifier.new ReplayPass(stored);
        long evaluated = applied.getOrDefault(partition, 0L);
        ahead
            .of(
                log.records(Map.of(), Maps.filterKeys(logEnds, partition::equals)),
                record -> eventInRightPartition(topics, record))
            .forEachRemaining(read -> pass.add(read.value(), read.record().offset() < evaluated));
        pass.finish();
      }
      return verifier.result();
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private static Optional<Logged> eventInRightPartition(
      Topics topics, ConsumerRecord<String, byte[]> record) {
    return Logged.from(record.key(), record.value())
        .filter(logged -> topics.partitionOfKey(record.key()) == record.partition());
  }

  private boolean isChosen(String cluster) {
    return scope.clusters().isEmpty() || scope.clusters().contains(cluster);
  }

  private Verification result() {
    for (Head head : heads.values()) {
      if (isChosen(head.getCluster()) && !items.containsKey(head.getCluster())) {
        report(head.getCluster(), new Checks(new HashChainCheck(scope.since(), unseen), null));
      }
    }
    Names.requireKnownClusters(scope.clusters(), Sets.union(items.keySet(), heads.keySet()));
    for (Hash hash : Sets.intersection(noted, unseen)) {
      findings.add(
          "No chain%s has the head %s. The log was cut short or rewritten since it was noted."
              .formatted(
                  scope.clusters().isEmpty() ? "" : " that --cluster names", Hashes.hex(hash)));
    }
    if (unreadable > 0) {
      notes.add("Records that are no events, and were passed over: " + unreadable);
    }
    if (items.isEmpty()) {
      notes.add("Warning: the log is empty, so there was nothing to check.");
    }
    return new Verification(List.copyOf(items.values()), findings, notes);
  }

  private void report(String cluster, Checks checks) {
    List<String> found = new ArrayList<>(checks.chain().finish());
    Logged last = checks.chain().last();
    long sequence = last == null ? 0 : last.event().getSequence();
    Head head = heads.get(cluster);
    if (head != null && unseen.contains(head.getHash())) {
      found.add(
          "Record %d is missing, out of place or altered: the chain lacks the hash that its writer noted. It ends at %d."
              .formatted(head.getSequence(), sequence));
    }
    TrailReplayCheck trail = checks.trail();
    if (trail != null) {
      trail.finish().ifPresent(found::add);
      if (trail.unevaluated() > 0) {
        notes.add(
            "Records of %s that the topology had yet to evaluate: %d"
                .formatted(cluster, trail.unevaluated()));
      }
    }
    if (checks.chain().strays() > 0) {
      notes.add(
          "Records under the name %s that are no part of its chain, and were passed over: %d"
              .formatted(cluster, checks.chain().strays()));
    }
    items.put(
        cluster,
        new Verification.Item(
            cluster,
            sequence,
            Hashes.hex(last == null ? Hashes.NONE : last.hash()),
            checks.chain().records(),
            trail == null ? 0 : trail.compared(),
            found));
  }

  /** Checks one partition or file. Its replay's state is freed when it ends. */
  private final class ReplayPass {
    private final @Nullable StoredTrail stored;
    private final Map<String, Checks> clusters = new TreeMap<>();
    private final List<TrailRecord> expected = new ArrayList<>();
    private final Replay replay = Replay.ofTrail(expected::add);

    ReplayPass(@Nullable StoredTrail stored) {
      this.stored = stored;
    }

    void add(@Nullable Logged logged, boolean evaluated) {
      if (logged == null) {
        unreadable++;
      } else if (isChosen(logged.event().getCluster())) {
        Checks checks = checks(logged.event().getCluster());
        expected.clear();
        Chain.Fit fit = replay.apply(logged);
        checks.chain().add(logged, fit);
        if (checks.trail() != null) {
          checks.trail().add(logged.event(), fit, expected, evaluated);
        }
      }
    }

    void finish() {
      if (stored != null) {
        stored.rest().forEach(this::checks);
      }
      clusters.forEach(Verifier.this::report);
    }

    @CanIgnoreReturnValue
    private Checks checks(String cluster) {
      return clusters.computeIfAbsent(
          cluster,
          name ->
              new Checks(
                  new HashChainCheck(scope.since(), unseen),
                  stored == null
                      ? null
                      : new TrailReplayCheck(() -> stored.next(name), scope.since())));
    }
  }
}
