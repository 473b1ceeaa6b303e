package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Digest;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.LargeObjectParts;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.internal.UnreadableCheckpointKeys;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Heartbeat;
import dev.grantline.signing.internal.SigningKey;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer of a cluster's log. It commits in slices, and each slice holds the head that it
 * leads to. After a failure the writer cannot be used again: open another.
 */
final class LogWriter implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(LogWriter.class);

  private final Topics topics;
  private final String cluster;
  private final int rulesVersion;
  private final SlicedProducer slices;
  private final ObjectDigestSet digests;
  private final Set<String> unreadable;
  private final KindSyncTimes sync;
  private final @Nullable LogSigner signer;
  private long sequence;
  private Hash hash;
  private Instant time;
  private long offset;
  private @Nullable Source source;
  private boolean retired;
  private final Set<ApiFamily> withheld = EnumSet.noneOf(ApiFamily.class);
  private Set<ApiFamily> watched = ApiFamily.ALL;
  private @Nullable Head committed;
  private @Nullable Future<RecordMetadata> lastSent;

  /** A signing writer's newest record. It waits to see whether it is the last of its slice. */
  private @Nullable ProducerRecord<String, byte[]> held;

  /**
   * Carries on from a head.
   *
   * @param unreadable the keys of the objects that the checkpoints name as not understood
   */
  LogWriter(
      Topics topics,
      int rulesVersion,
      SlicedProducer slices,
      Head head,
      ObjectDigestSet digests,
      Set<String> unreadable,
      @Nullable LogSigner signer) {
    this.signer = signer;
    this.topics = topics;
    this.cluster = head.getCluster();
    this.rulesVersion = rulesVersion;
    this.slices = slices;
    this.digests = digests;
    this.unreadable = unreadable;
    this.sync = new KindSyncTimes(head.getCoverage());
    this.sequence = head.getSequence();
    this.hash = head.getHash();
    this.time = head.getTime();
    this.offset = head.getOffset();
    this.source = head.getSource();
    this.retired = head.getRetired();
    if (head.getRulesVersion() != rulesVersion) {
      sync.markFullSnapshotDue();
    }
  }

  /**
   * Takes over a cluster's log.
   *
   * @param key null to sign nothing
   * @param check throws if this writer has no right to the head. It runs once before the present
   *     writer is fenced, so that a wrong source is rejected without disturbing that writer.
   */
  static LogWriter open(
      Topics topics,
      String cluster,
      int rulesVersion,
      @Nullable SigningKey key,
      Consumer<@Nullable Head> check) {
    var producer = topics.producer(topics.kafka().transactionalId(cluster));
    SlicedProducer slices = new SlicedProducer(producer, SliceLimits.STEPS);
    try (CheckpointRecovery recovery = new CheckpointRecovery(topics, cluster)) {
      Head unfenced = recovery.readCommittedHead();
      if (unfenced != null) {
        check.accept(unfenced);
      }
      producer.initTransactions();
      Head head = recovery.readFinalHead();
      LostCheckpointRepair.repair(topics, slices);
      check.accept(head);
      Head start = requireNonNullElse(head, beforeFirstRecord(cluster, rulesVersion));
      return new LogWriter(
          topics,
          rulesVersion,
          slices,
          start,
          recovery.digests(),
          recovery.unreadable(),
          key == null ? null : LogSigner.open(topics, key, start, recovery.lastSignature()));
    } catch (RuntimeException e) {
      slices.close();
      throw e;
    }
  }

  static Head beforeFirstRecord(String cluster, int rulesVersion) {
    return new Head(
        cluster, 0L, Hashes.NONE, Instant.EPOCH, 0L, null, false, rulesVersion, List.of());
  }

  /**
   * Publishes all objects of some kinds, or only how they differ from the log. Returns how many.
   *
   * <p>A snapshot that is cut short must count for nothing, so no digest changes before its end
   * marker. Every head but the last says that these kinds are due a full snapshot, which needs no
   * digest to be right.
   */
  long snapshot(Source from, List<Kind> kinds, Listing listing, Instant at) {
    ClusterIdentityCheck.require(head(), from);
    source = from;
    boolean full = sync.needsFullSnapshot(kinds);
    List<Listing.Entry> entries = entriesToLog(kinds, listing, full);

    sync.markFullSnapshotDue(kinds);
    append(
        new SnapshotBegan(
            full,
            kinds.stream().map(Kind::qualifiedName).sorted().toList(),
            sync.gapSince(kinds),
            from,
            rulesVersion),
        at);
    long began = sequence;
    for (Listing.Entry entry : entries) {
      commitIfFull();
      appendObject(entry.digest(), listing.content(entry), at);
    }
    commitIfFull();
    append(new SnapshotEnded(sequence - began), at);

    sync.inSync(kinds, time);
    sync.markFullSnapshotDue(kinds);
    for (Listing.Entry entry : entries) {
      commitIfFull();
      checkpointObject(entry.digest(), entry.unreadable());
    }
    sync.inSync(kinds, time);
    commit();
    return entries.size();
  }

  /** The listed objects that a snapshot holds, and those that are gone, in order of key. */
  private List<Listing.Entry> entriesToLog(List<Kind> kinds, Listing listing, boolean full) {
    List<Listing.Entry> entries = new ArrayList<>();
    PeekingIterator<ObjectDigest> known =
        Iterators.peekingIterator(
            Iterators.mergeSorted(
                kinds.stream().map(kind -> digests.of(kind).iterator()).toList(),
                ObjectDigest.BY_KEY));
    Consumer<ObjectDigest> gone = old -> entries.add(new Listing.Entry(old.gone(), null, 0, 0));
    for (Listing.Entry listed : listing.sorted()) {
      warnIfUnreadable(listed.digest(), listed.unreadable());
      ObjectDigest same = null;
      while (known.hasNext() && ObjectDigest.BY_KEY.compare(known.peek(), listed.digest()) <= 0) {
        ObjectDigest old = known.next();
        if (ObjectDigest.BY_KEY.compare(old, listed.digest()) == 0) {
          same = old;
        } else {
          gone.accept(old);
        }
      }
      if (full || same == null || !same.isSameAs(listed.digest())) {
        entries.add(listed);
      }
    }
    known.forEachRemaining(gone);
    return entries;
  }

  /** Whether any of the changes would be an event. */
  boolean differsFromLog(List<EncodedChange> changes) {
    return changes.stream().map(EncodedChange::digest).anyMatch(digests::differsFromLog);
  }

  /** Logs the real changes and returns how many. Notes that some kinds were in sync at a time. */
  long publish(List<EncodedChange> changes, Collection<Kind> inSync, Instant at) {
    long objects = 0;
    for (EncodedChange change : changes) {
      if (digests.differsFromLog(change.digest())) {
        commitIfFull();
        appendObject(change.digest(), change.encoded(), change.time());
        checkpointObject(change.digest(), change.unreadable());
        warnIfUnreadable(change.digest(), change.unreadable());
        objects++;
      }
    }
    sync.inSync(inSync, monotonic(at));
    commit();
    return objects;
  }

  /**
   * Notes that some kinds were in sync at a time, and writes nothing. Returns whether a heartbeat
   * is enough to say so: whether it turns the committed head into the present one.
   */
  boolean renew(Collection<Kind> inSync, Instant at) {
    sync.inSync(inSync, monotonic(at));
    Heartbeat heartbeat = heartbeat(Duration.ZERO);
    return heartbeat != null
        && committed != null
        && heartbeat.renews(committed)
        && heartbeat.renew(committed).getCoverage().equals(head().getCoverage());
  }

  /** Whether actors have arrived that only a new head would sign. */
  boolean hasUnsignedActors() throws InterruptedException {
    return signer != null && signer.hasUnsignedActors();
  }

  /** Null while no sink may act on the head. */
  @Nullable Heartbeat heartbeat(Duration silence) {
    Head head = head();
    return Checkpoints.isHeartbeat(head)
        ? new Heartbeat(sequence, requireNonNull(Checkpoints.lastHeard(head)), silence)
        : null;
  }

  /** Frees the cluster's name. Doing it again only finishes what was cut short. */
  void release(boolean retire, Instant at) {
    if (source != null || retired != retire) {
      append(new ClusterReleased(retire), at);
      source = null;
      retired = retire;
      sync.markFullSnapshotDue();
    }
    if (retire) {
      for (ObjectDigest known : List.copyOf(digests.all())) {
        commitIfFull();
        checkpointObject(known.gone(), null);
      }
    }
    commit();
  }

  /** The digests of the logged objects. They may be behind the log if a full snapshot is due. */
  ObjectDigestSet digests() {
    return digests;
  }

  KindSyncTimes sync() {
    return sync;
  }

  /** Says which families this writer's bridge watches. The log may have others from earlier. */
  void watch(Set<ApiFamily> families) {
    watched = families;
    Sets.difference(ApiFamily.ALL, families).forEach(sync::setAside);
  }

  /**
   * While a family's heartbeats are withheld, every head says that its essential kinds are due a
   * full snapshot, so no sink takes it for a heartbeat. Only a successor acts on that mark.
   */
  void withholdHeartbeats(ApiFamily family, boolean withhold) {
    if (withhold) {
      withheld.add(family);
    } else {
      withheld.remove(family);
    }
  }

  Head head() {
    KindSyncTimes published = new KindSyncTimes(sync.toList());
    withheld.forEach(family -> published.markFullSnapshotDue(family.essential()));
    Sets.difference(ApiFamily.ALL, watched).forEach(published::setAside);
    return new Head(
        cluster, sequence, hash, time, offset, source, retired, rulesVersion, published.toList());
  }

  /** An object's parts and its own record go into one slice. */
  private void appendObject(ObjectDigest object, byte[] content, Instant at) {
    if (object.isGone()) {
      append(new ObjectGone(object.id()), at);
      return;
    }
    ObjectState state = EncodedChange.withSortedMaps(Codec.OBJECT.decode(content));
    // Splitting encodes the object again, so it is skipped for one that is known to fit.
    for (ObjectState part :
        content.length <= LargeObjectParts.MAX_VALUE_BYTES
            ? List.of(state)
            : LargeObjectParts.split(state)) {
      append(new ObjectSeen(part), at);
    }
  }

  private void append(Object body, Instant at) {
    time = monotonic(at);
    Event event = new Event(cluster, ++sequence, time, hash, body);
    byte[] value = Codec.EVENT.encode(event);
    hash = Hashes.of(value);
    sendHeld();
    held = topics.record(Topic.EVENTS, Keys.of(event), value);
    if (signer == null) {
      sendHeld();
    }
  }

  private void sendHeld() {
    if (held != null) {
      lastSent = slices.send(held);
      held = null;
    }
  }

  /** A clock can step back, and a successor's can be behind. The log's time does neither. */
  private Instant monotonic(Instant at) {
    return Collections.max(List.of(at.truncatedTo(ChronoUnit.MILLIS), time, sync.latest()));
  }

  /** Brings the checkpoints up to an object that is in the log. */
  private void checkpointObject(ObjectDigest object, @Nullable String whyUnreadable) {
    String key = object.key();
    byte[] value = object.isGone() ? null : Checkpoints.encode(new Digest(object.digest()));
    boolean changed = digests.differsFromLog(object);
    if (changed) {
      digests.set(object);
      checkpoint(Checkpoints.digestPrefix(cluster) + key, value);
    }
    if (whyUnreadable == null) {
      if (unreadable.remove(key)) {
        checkpoint(UnreadableCheckpointKeys.prefix(cluster) + key, null);
      }
    } else if (unreadable.add(key) || changed) {
      checkpoint(UnreadableCheckpointKeys.prefix(cluster) + key, value);
    }
  }

  /** Every snapshot says it again, so that the log of a restarted process names the object too. */
  private void warnIfUnreadable(ObjectDigest object, @Nullable String why) {
    if (why != null) {
      logger.warn(
          "{} of {} is not understood, and permits nothing until it is mended: {}",
          Names.describe(object.id()),
          cluster,
          why);
    }
  }

  private void commitIfFull() {
    if (slices.isFull()) {
      commit();
    }
  }

  private void commit() {
    Head head = head();
    ProducerRecord<String, byte[]> record = headRecord(topics, head);
    if (signer != null) {
      signer.sign(head, record.headers(), held == null ? null : held.headers());
    }
    sendHeld();
    slices.send(record);
    slices.commit();
    committed = head;
    if (lastSent != null) {
      offset = requireNonNull(Futures.getUnchecked(lastSent)).offset();
    }
  }

  static ProducerRecord<String, byte[]> headRecord(Topics topics, Head head) {
    return topics.record(
        Topic.CHECKPOINTS, Checkpoints.headKey(head.getCluster()), Checkpoints.encode(head));
  }

  private void checkpoint(String key, byte @Nullable [] value) {
    slices.send(topics.record(Topic.CHECKPOINTS, key, value));
  }

  @Override
  public void close() {
    slices.close();
    if (signer != null) {
      signer.close();
    }
  }
}
