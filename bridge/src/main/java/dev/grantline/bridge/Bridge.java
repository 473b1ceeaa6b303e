package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.bridge.ClusterWatcher.Signal;
import dev.grantline.kube.Api;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Halt;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.Threads;
import dev.grantline.kube.internal.ServedKinds;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.SliceLimits;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.SharedClients;
import dev.grantline.signing.internal.SigningKey;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a live cluster to its log: a snapshot after every break, then each change. */
public final class Bridge implements ClusterLoop.Role {
  /** What a bridge of SolAr cannot work without. */
  public static final List<Rbac.Need> NEEDS = Rbac.Need.toWatch(Kind.ESSENTIAL);

  private static final Logger logger = LoggerFactory.getLogger(Bridge.class);

  private static final SharedClients<HeartbeatBatcher> BATCHERS =
      new SharedClients<>(HeartbeatBatcher::new, HeartbeatBatcher::close);

  /** A stream of changes shares transactions this far apart. A change to a grant never waits. */
  private static final Duration BATCH_INTERVAL = Duration.ofMillis(100);

  private static final Backoff FULL_SNAPSHOTS =
      new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(10));

  private final Topics topics;
  private final String cluster;
  private final Set<ApiFamily> families;
  private final FullSnapshotPairing pairing;
  private final Normaliser normaliser;
  private final int rulesVersion;
  private final InstantSource clock;
  private final @Nullable SigningKey key;
  private final Counter events;
  private final Counter snapshots;
  private @Nullable LogWriter writer;
  private boolean everWrote;
  private boolean lookedForOthers;
  private int fullSnapshotsAsked;

  public Bridge(
      Topics topics,
      String cluster,
      Normaliser normaliser,
      int rulesVersion,
      InstantSource clock,
      MeterRegistry meters) {
    this(topics, cluster, normaliser, rulesVersion, clock, meters, ApiFamily.DEFAULT, null);
  }

  /** For any families of APIs. With a key, it signs all that it logs. */
  public Bridge(
      Topics topics,
      String cluster,
      Normaliser normaliser,
      int rulesVersion,
      InstantSource clock,
      MeterRegistry meters,
      Set<ApiFamily> families,
      @Nullable SigningKey key) {
    this.families = families;
    this.pairing = new FullSnapshotPairing(families);
    this.key = key;
    this.topics = topics;
    this.cluster = cluster;
    this.normaliser = normaliser;
    this.rulesVersion = rulesVersion;
    this.clock = clock;
    this.events =
        Counter.builder("grantline.bridge.events")
            .description("Changes to objects that were logged")
            .tag("cluster", cluster)
            .register(meters);
    this.snapshots =
        Counter.builder("grantline.bridge.snapshots")
            .description("Snapshots of the essential kinds")
            .tag("cluster", cluster)
            .register(meters);
  }

  /** What a bridge of some families cannot work without. */
  public static List<Rbac.Need> needs(Set<ApiFamily> families) {
    return families.stream()
        .flatMap(family -> Rbac.Need.toWatch(family.essential()).stream())
        .toList();
  }

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    Source source = api.source();
    if (!lookedForOthers) {
      lookedForOthers = true;
      // The other family's server may hang, and must not hold this one up.
      var unused =
          Threads.SHARED.submit(
              () -> {
                ServedKinds.othersWithGrants(api, families)
                    .forEach(other -> logger.warn("bridge of {}: {}", cluster, other.skipped()));
                return null;
              });
    }
    try {
      LogWriter log = takeOver(source, health);
      try (FullSnapshotTrigger trigger = new FullSnapshotTrigger(topics, cluster);
          ClusterWatcher watcher = new ClusterWatcher(cluster, families, api, normaliser, clock)) {
        pairing.start();
        watcher.start();
        HeartbeatBatcher batcher = BATCHERS.acquire(topics);
        try {
          ClusterHeartbeats heartbeats =
              new ClusterHeartbeats(beat -> batcher.send(cluster, beat), System::nanoTime);
          new PublishLoop(log, heartbeats, source, health).run(watcher, trigger);
        } finally {
          BATCHERS.release(topics);
        }
      }
    } catch (KafkaException e) {
      close();
      throw topics.kafka().explain(e);
    } catch (UncheckedIOException e) {
      close();
      throw e;
    } catch (Halt halt) {
      close();
      // At the start, the wrong source is a mistake in the flags. Later it means that the cluster
      // was rebuilt, so the bridge retries until an operator rebinds the name.
      throw everWrote ? new Problem(requireNonNull(halt.getMessage())) : halt;
    }
  }

  private LogWriter takeOver(Source source, ClusterLoop.Health health) {
    if (writer == null) {
      // Another bridge may have fenced this one, and the two must not fence each other for ever.
      while (everWrote && BridgeLiveness.awaitHeartbeat(topics, cluster)) {
        health.ready("standing by, as another bridge has taken over");
      }
      writer =
          LogWriter.open(
              topics,
              cluster,
              rulesVersion,
              key,
              head -> ClusterIdentityCheck.require(head, source));
      writer.watch(families);
    }
    return writer;
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }

  private static boolean isAboutGrant(Signal signal) {
    return signal instanceof ClusterWatcher.Changed changed && ApiFamily.isGrant(changed.kind());
  }

  /** Logs snapshots, changes and heartbeats, for as long as some family is followed. */
  private final class PublishLoop {
    private final LogWriter log;
    private final ClusterHeartbeats heartbeats;
    private final Source source;
    private final ClusterLoop.Health health;

    /** The kinds whose changes are logged. */
    private final Set<Kind> followed = EnumSet.noneOf(Kind.class);

    /** Those of them whose changes from the time of their list have all been taken. */
    private final Set<Kind> caughtUp = EnumSet.noneOf(Kind.class);

    /** Those of them that each new head reports as in sync. */
    private final Set<Kind> inSync = EnumSet.noneOf(Kind.class);

    private final FamilyStates states = new FamilyStates(families);
    private final List<EncodedChange> batch = new ArrayList<>();
    private final long began = System.nanoTime();
    private long batchBytes;
    private long snapshotOffset;

    PublishLoop(
        LogWriter log, ClusterHeartbeats heartbeats, Source source, ClusterLoop.Health health) {
      this.log = log;
      this.heartbeats = heartbeats;
      this.source = source;
      this.health = health;
    }

    void run(ClusterWatcher watcher, FullSnapshotTrigger trigger) throws InterruptedException {
      try {
        publishUntilBreak(watcher, trigger);
      } catch (Halt halt) {
        throw halt;
      } catch (Problem broken) {
        // Whatever ended one watch, or the Lease, may have silenced the other watches earlier.
        watcher.lastHeard(log.sync()::startGap);
        // The outage may outlast this process, so a head records the gap's start now. Sinks may
        // take that head for a heartbeat, so it is written only if the last one is recent.
        heartbeats.awaitSent();
        if (heartbeats.isSteady()) {
          log.publish(List.of(), Set.of(), clock.instant());
        }
        throw broken;
      }
    }

    private void publishUntilBreak(ClusterWatcher watcher, FullSnapshotTrigger trigger)
        throws InterruptedException {
      families.forEach(family -> log.withholdHeartbeats(family, true));
      for (long nextBatch = began; ; ) {
        long now = System.nanoTime();
        // Kinds count as in sync only one turn after they caught up, so that the changes that were
        // queued while their snapshot was being written are logged first.

        long untilBeat = inSync.addAll(caughtUp) ? 0 : heartbeats.nanosUntilDue();
        long untilBatch = nextBatch - now;
        // The clock is read before the queue. So unless a watch is blocked, this batch holds every
        // change that was observed until that time.
        Instant inSyncAt = clock.instant();
        boolean behind = watcher.isBehind();
        List<Signal> signals =
            watcher.take(
                Duration.ofNanos(batch.isEmpty() ? untilBeat : Math.min(untilBeat, untilBatch)));
        health.requireMandate();
        signals.forEach(signal -> handle(signal, watcher));
        boolean beat = untilBeat <= 0;
        for (ApiFamily family : states.takeInSync(inSync)) {
          flush();
          log.withholdHeartbeats(family, false);
        }
        if (!beat
            && untilBatch > 0
            && batchBytes < SliceLimits.BYTES
            && signals.stream().noneMatch(Bridge::isAboutGrant)) {
          continue;
        }
        boolean changed = log.differsFromLog(batch);
        Set<Kind> current = behind ? Set.of() : inSync;
        boolean headDue = beat && (log.hasUnsignedActors() || heartbeats.isHeadDue());
        if (changed || headDue || (beat && !log.renew(current, inSyncAt))) {
          events.increment((double) log.publish(batch, current, inSyncAt));
          heartbeats.noteHeadCommitted();
        }

        if (changed) {
          nextBatch = System.nanoTime() + BATCH_INTERVAL.toNanos();
        }
        batch.clear();
        batchBytes = 0;
        if (beat) {
          states.report(health, family -> log.sync().gapSince(family.essential()) != null);
          heartbeats.beat(log.heartbeat(watcher.silence(inSync)));
          restartIfSnapshotWanted(trigger);
        }
      }
    }

    private void handle(Signal signal, ClusterWatcher watcher) {
      if (signal instanceof ClusterWatcher.Changed changed) {
        if (followed.contains(changed.kind())) {
          batch.add(changed.change());
          batchBytes += changed.bytes();
        }
        return;
      }
      if (signal instanceof ClusterWatcher.CaughtUp group) {
        caughtUp.addAll(group.kinds());
        return;
      }
      flush();
      if (signal instanceof ClusterWatcher.Listed listed) {
        snapshot(listed);
        watcher.discard(listed.objects());
      } else if (signal instanceof ClusterWatcher.Broke broke) {
        log.sync().startGap(broke.kinds(), broke.gapStart());
        List.of(followed, caughtUp, inSync).forEach(kinds -> broke.kinds().forEach(kinds::remove));
        ClusterWatcher.familyOf(broke.kinds()).ifPresent(family -> lose(family, broke.why()));
      } else if (signal instanceof ClusterWatcher.Failed failed) {
        states.failed(failed.family(), failed.why());
      }
    }

    /** The heads go on for the other families. With none left, the bridge starts over. */
    private void lose(ApiFamily family, Problem why) {
      states.failed(family, why);
      if (!states.isAnyFollowed()) {
        throw why;
      }
      log.withholdHeartbeats(family, true);
    }

    /** Logs the batch, without reporting any kind as in sync. */
    private void flush() {
      if (log.differsFromLog(batch)) {
        events.increment((double) log.publish(batch, Set.of(), clock.instant()));
      }
      batch.clear();
      batchBytes = 0;
    }

    private void snapshot(ClusterWatcher.Listed listed) {
      ApiFamily family = ClusterWatcher.familyOf(listed.kinds()).orElse(null);
      List<ApiFamily> due = family == null ? List.of() : pairing.before(family, log.sync());
      Source from = requireNonNullElse(listed.source(), source);
      // A list is as old as its first page, so its family's heartbeats stay withheld for now.
      events.increment(
          (double) log.snapshot(from, listed.kinds(), listed.objects(), listed.time()));
      followed.addAll(listed.kinds());
      if (family != null) {
        states.listed(family);
        everWrote = true;
        snapshotOffset = log.head().getOffset();
        snapshots.increment();
      }
      if (due.stream().anyMatch(other -> followed.contains(other.grant()))) {
        throw new Problem("One API has had a full snapshot. Listing again for one of the other.");
      }
    }

    /** Backs off, since a topology that cannot read this bridge's records would ask for ever. */
    private void restartIfSnapshotWanted(FullSnapshotTrigger trigger) throws InterruptedException {
      long lasted = System.nanoTime() - began;
      if (lasted > FULL_SNAPSHOTS.longest().multipliedBy(2).toNanos()) {
        fullSnapshotsAsked = 0;
      }
      if (trigger.isWanted(snapshotOffset, log.head())
          && lasted > FULL_SNAPSHOTS.after(fullSnapshotsAsked).toNanos()) {
        fullSnapshotsAsked++;
        log.sync().markFullSnapshotDue();
        // The topology dates only the first snapshot's gap back to the hole.
        trigger
            .followedUntil(log.head())
            .filter(time -> families.size() > 1)
            .ifPresent(
                time -> families.forEach(family -> log.sync().startGap(family.essential(), time)));
        throw new Problem("The topology could not follow the log. Sending a full snapshot.");
      }
    }
  }
}
