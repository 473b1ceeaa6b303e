package dev.grantline.bridge;

import static java.util.Objects.requireNonNull;

import dev.grantline.kube.Api;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Halt;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Rbac;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.SliceSize;
import dev.grantline.schemas.kafka.Topics;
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

/** Publishes one live cluster: a snapshot after every break, then each change as it arrives. */
public final class Bridge implements ClusterLoop.Role {
  /** What a bridge cannot work without. */
  public static final List<Rbac.Need> NEEDS = Rbac.Need.toWatch(Kind.ESSENTIAL);

  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** A stream of changes shares transactions this far apart. A change to a grant never waits. */
  private static final Duration PACE = Duration.ofMillis(100);

  private static final Backoff FULL_SNAPSHOTS =
      new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(10));

  private final Topics topics;
  private final String cluster;
  private final Normaliser normaliser;
  private final int rulesVersion;
  private final InstantSource clock;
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
      try (FullSnapshotTrigger requests = new FullSnapshotTrigger(topics, cluster);
          ClusterWatcher feed = new ClusterWatcher(cluster, api, normaliser, clock)) {
        feed.start();
        new Run(log, source, health).follow(feed, requests);
      }
    } catch (KafkaException e) {
      close();
      throw topics.kafka().explain(e);
    } catch (UncheckedIOException e) {
      close();
      throw e;
    } catch (Halt halt) {
      close();
      // At the start this is a mistake in the flags. Later it is a rebuild, which an operator ends.
      throw everWrote ? new Problem(requireNonNull(halt.getMessage())) : halt;
    }
  }

  private LogWriter takeOver(Source source, ClusterLoop.Health health) {
    if (writer == null) {
      // A bridge that lost its writer may have been fenced. Fencing back would never end.
      while (everWrote && BridgeLiveness.areComing(topics, cluster)) {
        health.ready("standing by, as another bridge has taken over");
      }
      writer = LogWriter.open(topics, cluster, rulesVersion, head -> ClusterIdentityCheck.require(head, source));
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

  private static boolean isAboutGrant(ClusterWatcher.Signal signal) {
    return signal instanceof ClusterWatcher.Changed changed && changed.kind() == Kind.REFERENCE_GRANT;
  }

  /** From one snapshot of the essential kinds to the next break. */
  private final class Run {
    private final LogWriter log;
    private final Source source;
    private final ClusterLoop.Health health;

    /** The kinds whose changes are logged. */
    private final Set<Kind> followed = EnumSet.noneOf(Kind.class);

    /** Those of them whose changes from the time of their list have all been taken. */
    private final Set<Kind> caughtUp = EnumSet.noneOf(Kind.class);

    /** Those of them that the heads vouch for. */
    private final Set<Kind> inSync = EnumSet.noneOf(Kind.class);

    private final List<EncodedChange> batch = new ArrayList<>();
    private final long began = System.nanoTime();
    private long batchBytes;
    private long snapshotOffset;
    private @Nullable Long beatAt;

    Run(LogWriter log, Source source, ClusterLoop.Health health) {
      this.log = log;
      this.source = source;
      this.health = health;
    }

    void follow(ClusterWatcher feed, FullSnapshotTrigger requests) throws InterruptedException {
      try {
        pump(feed, requests);
      } catch (Halt halt) {
        throw halt;
      } catch (Problem broken) {
        // What ended one watch, or the Lease, may have blinded the others some time before.
        feed.lastHeard(log.sync()::blindSince);
        // The outage may outlast this process, so the head says it now. But sinks may take that
        // head for a heartbeat, so none is written after a stall.
        if (beatAt != null && System.nanoTime() - beatAt < HEARTBEAT.multipliedBy(2).toNanos()) {
          log.publish(List.of(), Set.of(), clock.instant());
        }
        throw broken;
      }
    }

    private void pump(ClusterWatcher feed, FullSnapshotTrigger requests) throws InterruptedException {
      for (long nextBeat = began, nextBatch = began; ; ) {
        long now = System.nanoTime();
        // Kinds are vouched for one round after they caught up, so that what was queued while
        // their snapshot was being logged comes first as well.
        boolean starting = !inSync.containsAll(Kind.ESSENTIAL);
        long untilBeat = inSync.addAll(caughtUp) ? 0 : nextBeat - now;
        long untilBatch = nextBatch - now;
        // Read before the queue is: unless a watch is kept waiting, all that was observed until
        // then is in this batch.
        Instant vouchedFor = clock.instant();
        boolean behind = feed.isBehind();
        List<ClusterWatcher.Signal> signals =
            feed.take(
                Duration.ofNanos(batch.isEmpty() ? untilBeat : Math.min(untilBeat, untilBatch)));
        health.requireMandate();
        signals.forEach(signal -> handle(signal, feed));
        boolean beat = untilBeat <= 0;
        boolean firstHeartbeat = starting && inSync.containsAll(Kind.ESSENTIAL);
        if (firstHeartbeat) {
          flush();
          log.withholdHeartbeats(false);
        }
        if (!beat
            && untilBatch > 0
            && batchBytes < SliceSize.BYTES
            && signals.stream().noneMatch(Bridge::isAboutGrant)) {
          continue;
        }
        boolean news = log.isNews(batch);
        if (beat || news) {
          events.increment((double) log.publish(batch, behind ? Set.of() : inSync, vouchedFor));
        }
        if (firstHeartbeat) {
          health.ready("in sync");
        }
        if (news) {
          nextBatch = System.nanoTime() + PACE.toNanos();
        }
        batch.clear();
        batchBytes = 0;
        if (beat) {
          beatAt = System.nanoTime();
          nextBeat = beatAt + HEARTBEAT.toNanos();
          answer(requests);
        }
      }
    }

    private void handle(ClusterWatcher.Signal signal, ClusterWatcher feed) {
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
        feed.discard(listed.objects());
      } else if (signal instanceof ClusterWatcher.Broke broke) {
        log.sync().blindSince(broke.kinds(), broke.blindSince());
        List.of(followed, caughtUp, inSync).forEach(kinds -> broke.kinds().forEach(kinds::remove));
        if (broke.kinds().equals(Kind.ESSENTIAL)) {
          throw broke.why();
        }
      }
    }

    /** Logs the batch, and vouches for nothing. */
    private void flush() {
      if (log.isNews(batch)) {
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

    /** Ever more slowly, in case the topology can read none of this bridge's records. */
    private void answer(FullSnapshotTrigger requests) {
      long lasted = System.nanoTime() - began;
      if (lasted > FULL_SNAPSHOTS.longest().multipliedBy(2).toNanos()) {
        fullSnapshotsAsked = 0;
      }
      if (requests.isWanted(snapshotOffset, log.head())
          && lasted > FULL_SNAPSHOTS.after(fullSnapshotsAsked).toNanos()) {
        fullSnapshotsAsked++;
        log.sync().distrustDiffs();
        throw new Problem("The topology could not follow the log. Sending a full snapshot.");
      }
    }
  }
}
