package dev.grantline.audit.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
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
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.ExportSignatures;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.LatestSignatures;
import dev.grantline.signing.internal.VerifyingKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Checks the log's hash chains and signatures, and compares the trail with a replay of the log.
 * Read-only.
 */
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
  private final SetMultimap<String, VerifyingKey> keys;
  private final Map<String, Head> heads;
  private final LatestSignatures signatures;
  private final Map<String, ActorChain> actors = new HashMap<>();
  private final SortedMap<String, Checks> checked = new TreeMap<>();
  private final Set<Hash> noted = new LinkedHashSet<>();
  private final Set<Hash> unseen = new HashSet<>();
  private final SortedMap<String, Verification.Item> items = new TreeMap<>();
  private final List<String> findings = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private long unreadable;

  private Verifier(
      Scope scope,
      SetMultimap<String, VerifyingKey> keys,
      Map<String, Head> heads,
      LatestSignatures signatures) {
    this.keys = keys;
    this.signatures = signatures;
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
    signatures.clusters().forEach(cluster -> signatures.of(cluster).forEach(this::seek));
  }

  public static Verification ofExports(List<Path> files, Scope scope) {
    return ofExports(files, scope, ImmutableSetMultimap.of());
  }

  /** The same, where some clusters must be signed, each by any of its keys. */
  public static Verification ofExports(
      List<Path> files, Scope scope, SetMultimap<String, VerifyingKey> keys) {
    SortedMap<String, Head> heads = ExportFile.heads(files);
    LatestSignatures signatures = new LatestSignatures();
    files.forEach(file -> ExportSignatures.in(file).forEach(signatures::add));
    Verifier verifier = new Verifier(scope, keys, heads, signatures);
    files.forEach(verifier::check);
    verifier.notes.add("An export holds no trail, so none was compared with its log.");
    return verifier.result(/* exported= */ true);
  }

  /** Throws unless some exports pass, as judged from a time on. */
  public static void requireSound(List<Path> files, Instant since) {
    Verification result = ofExports(files, new Scope(List.of(), since, List.of()));
    Stream.concat(
            result.items().stream()
                .flatMap(
                    item ->
                        item.findings().stream()
                            .map(finding -> "In " + item.cluster() + ": " + finding)),
            result.findings().stream())
        .findFirst()
        .ifPresent(
            finding -> {
              throw new Problem(
                  "%s fails `grantline audit verify`, so it was not used. %s"
                      .formatted(
                          Joiner.on(" or ").join(files),
                          finding.replace("pass --since", "pass --verify-since")));
            });
  }

  public static Verification ofKafka(Topics topics, Scope scope) {
    return ofKafka(topics, scope, ImmutableSetMultimap.of());
  }

  /**
   * Verifies a running system. It notes the topology's offsets, the heads, the trail's end and the
   * log's end in that order, so the log that it reads holds the cause of everything else that it
   * reads.
   */
  public static Verification ofKafka(
      Topics topics, Scope scope, SetMultimap<String, VerifyingKey> keys) {
    try (Offsets offsets = new Offsets(topics.kafka());
        LiveEvidence log = new LiveEvidence(topics, offsets);
        TopicReader access = new TopicReader(topics.kafka());
        ReadAhead ahead = new ReadAhead()) {
      Map<TopicPartition, Long> applied = offsets.applied();
      Verifier verifier = new Verifier(scope, keys, log.heads(), log.signatures());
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
                log.records(partition, requireNonNull(logEnds.get(partition))),
                record -> eventInRightPartition(topics, record))
            .forEachRemaining(
                read -> {
                  HeadSignature.in(read.record().headers()).forEach(verifier::take);
                  pass.add(read.value(), read.record().offset() < evaluated);
                });
        pass.finish();
      }
      log.actors(verifier::chain);
      return verifier.result(/* exported= */ false);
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

  /** Queries replay each file by itself, so no file may add to a cluster that another one holds. */
  private void check(Path file) {
    Map<String, Cursor> cursors = new HashMap<>();
    SortedSet<String> held = new TreeSet<>();
    Map<String, Head> own =
        ExportFile.read(
            file,
            (key, value) -> follow(Logged.from(key, value).orElse(null), cursors),
            actor -> {
              held.add(actor.getCluster());
              chain(actor);
            });
    held.addAll(cursors.keySet());
    held.stream()
        .filter(cluster -> heads.containsKey(cluster) && !own.containsKey(cluster))
        .map(
            cluster ->
                "%s holds records of %s, whose log is in another file.".formatted(file, cluster))
        .forEach(findings::add);
    ExportSignatures.damage(file).ifPresent(findings::add);
  }

  /**
   * Takes a signature just before the record that it is on. One that reaches no further than
   * another, as on a copy of a record, names a hash that has been sought already.
   */
  private void take(HeadSignature signature) {
    if (signatures.add(signature)) {
      seek(signature);
    }
  }

  private void seek(HeadSignature signature) {
    unseen.add(signature.head().getHash());
  }

  private void chain(ActorRecord actor) {
    LiveEvidence.chainOf(actor, actors).add(actor);
  }

  /** Checks a record that has no trail to compare, and so needs no replay. */
  private void follow(@Nullable Logged logged, Map<String, Cursor> cursors) {
    if (logged == null) {
      unreadable++;
    } else if (isChosen(logged.event().getCluster())) {
      String cluster = logged.event().getCluster();
      Chain.Step step = Chain.follow(cursors.getOrDefault(cluster, Chain.START), logged);
      cursors.put(cluster, step.cursor());
      withoutTrail(cluster).chain().add(logged, step.fit());
    }
  }

  @CanIgnoreReturnValue
  private Checks withoutTrail(String cluster) {
    return checked.computeIfAbsent(
        cluster, none -> new Checks(new HashChainCheck(scope.since(), unseen), null));
  }

  private Verification result(boolean exported) {
    Sets.union(heads.keySet(), signatures.clusters()).stream()
        .filter(this::isChosen)
        .forEach(this::withoutTrail);
    checked.forEach((cluster, checks) -> report(cluster, checks, exported));
    Names.requireKnownClusters(scope.clusters(), Sets.union(items.keySet(), heads.keySet()));
    for (String cluster : new TreeSet<>(keys.keySet())) {
      if (isChosen(cluster) && !items.containsKey(cluster)) {
        findings.add(
            "--key names the cluster \"%s\", of which there is no record.".formatted(cluster));
      }
    }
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

  private void report(String cluster, Checks checks, boolean exported) {
    List<String> found = new ArrayList<>(checks.chain().finish());
    Logged last = checks.chain().last();
    long sequence = last == null ? 0 : last.event().getSequence();
    Hash hash = last == null ? Hashes.NONE : last.hash();
    Head head = heads.get(cluster);
    if (head != null && unseen.contains(head.getHash())) {
      found.add(
          "Record %d is missing, out of place or altered: the chain lacks the hash that its writer noted. It ends at %d."
              .formatted(head.getSequence(), sequence));
    }
    if (exported && head == null) {
      found.add("The export has no head for these records, so its end cannot be checked.");
    }
    SignatureCheck signed =
        new SignatureCheck(
            cluster,
            keys.get(cluster),
            scope.since(),
            actors.getOrDefault(cluster, new ActorChain()));
    signatures.of(cluster).forEach(one -> signed.add(one, !unseen.contains(one.head().getHash())));
    found.addAll(signed.finish(sequence, hash, exported ? head : null));
    notes.addAll(signed.notes());
    if (!keys.isEmpty() && !keys.containsKey(cluster) && signed.reach() == null) {
      notes.add("Warning: %s has no --key, and is not signed.".formatted(cluster));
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
            Hashes.hex(hash),
            checks.chain().records(),
            trail == null ? 0 : trail.compared(),
            found,
            signed.reach()));
  }

  /** Checks one partition. Its replay's state is freed when it ends. */
  private final class ReplayPass {
    private final StoredTrail stored;
    private final Map<String, Checks> clusters = new TreeMap<>();
    private final List<TrailRecord> expected = new ArrayList<>();
    private final Replay replay = Replay.ofTrail(expected::add);

    ReplayPass(StoredTrail stored) {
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
        requireNonNull(checks.trail()).add(logged.event(), fit, expected, evaluated);
      }
    }

    void finish() {
      stored.rest().forEach(this::checks);
      clusters.forEach(
          (cluster, checks) -> {
            if (checks.chain().last() != null) {
              checked.put(cluster, checks);
            } else {
              // This trail has no log beside it, though the cluster may have one in another
              // partition.
              requireNonNull(checks.trail())
                  .finish()
                  .ifPresent(found -> findings.add("In " + cluster + ": " + found));
            }
          });
    }

    @CanIgnoreReturnValue
    private Checks checks(String cluster) {
      return clusters.computeIfAbsent(
          cluster,
          name ->
              new Checks(
                  new HashChainCheck(scope.since(), unseen),
                  new TrailReplayCheck(() -> stored.next(name), scope.since())));
    }
  }
}
