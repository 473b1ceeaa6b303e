package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;

import dev.grantline.bridge.ClusterWatcher.Signal;
import dev.grantline.kube.Api;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Halt;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Rbac;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Source;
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

/** Writes a live cluster to its log: a snapshot after every break, then each change. */
public final class Bridge implements ClusterLoop.Role {
  /** What a bridge cannot work without. */
  public static final List<Rbac.Need> NEEDS = Rbac.Need.toWatch(Kind.ESSENTIAL);

  private static final SharedClients<HeartbeatBatcher> BATCHERS =
      new SharedClients<>(HeartbeatBatcher::new, HeartbeatBatcher::close);

  /** A stream of changes shares transactions this far apart. A change to a grant never waits. */
  private static final Duration BATCH_INTERVAL = Duration.ofMillis(100);

  private static final Backoff FULL_SNAPSHOTS =
      new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(10));

  private final Topics topics;
  private final String cluster;
  private final Normaliser normaliser;
  private final int rulesVersion;
  private final InstantSource clock;
  private final @Nullable SigningKey key;
  private final Counter events;
  private final Counter snapshots;
  private @Nullable LogWriter writer;
  private boolean everWrote;
  private int fullSnapshotsAsked;

  public Bridge(
      Topics topics,
      String cluster,
      Normaliser normaliser,
      int rulesVersion,
      InstantSource clock,
      MeterRegistry meters) {
    this(topics, cluster, normaliser, rulesVersion, clock, meters, null);
  }

  /** With a key, it signs all that it logs. */
  public Bridge(
      Topics topics,
      String cluster,
      Normaliser normaliser,
      int rulesVersion,
      InstantSource clock,
      MeterRegistry meters,
      @Nullable SigningKey key) {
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

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    Source source = api.source();
    try {
      LogWriter log = takeOver(source, health);
      try (FullSnapshotTrigger trigger = new FullSnapshotTrigger(topics, cluster);
          ClusterWatcher watcher = new ClusterWatcher(cluster, api, normaliser, clock)) {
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
    return signal instanceof ClusterWatcher.Changed changed
        && changed.kind() == Kind.REFERENCE_GRANT;
  }

  /** Logs snapshots, changes and heartbeats, from one list of the essential kinds to a break. */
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
      for (long nextBatch = began; ; ) {
        long now = System.nanoTime();
        // Kinds count as in sync only one turn after they caught up, so that the changes that were
        // queued while their snapshot was being written are logged first.
        boolean starting = !inSync.containsAll(Kind.ESSENTIAL);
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
        boolean firstHeartbeat = starting && inSync.containsAll(Kind.ESSENTIAL);
        if (firstHeartbeat) {
          flush();
          log.withholdHeartbeats(false);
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
        if (firstHeartbeat) {
          health.ready("in sync");
        }
        if (changed) {
          nextBatch = System.nanoTime() + BATCH_INTERVAL.toNanos();
        }
        batch.clear();
        batchBytes = 0;
        if (beat) {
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
        if (broke.kinds().equals(Kind.ESSENTIAL)) {
          throw broke.why();
        }
      }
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
      if (listed.kinds().equals(Kind.ESSENTIAL)) {
        // A list is as old as its first page, and a sink must not act on that.
        log.withholdHeartbeats(true);
      }
      events.increment(
          (double) log.snapshot(source, listed.kinds(), listed.objects(), listed.time()));
      followed.addAll(listed.kinds());
      if (listed.kinds().equals(Kind.ESSENTIAL)) {
        everWrote = true;
        snapshotOffset = log.head().getOffset();
        snapshots.increment();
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
        throw new Problem("The topology could not follow the log. Sending a full snapshot.");
      }
    }
  }
}
