package dev.grantline.bench;

import com.google.common.base.Verify;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A fleet at the log: what it costs at rest, and what it does to one cluster's revocation. */
final class FleetBenchmark {
  private static final int OBJECTS = 1_000;
  private static final int BEATS_PER_SECOND = 10;
  private static final Duration REST = Duration.ofSeconds(20);

  private FleetBenchmark() {}

  static void run(Testbed site, int clusters) throws Exception {
    Process topology = site.role("topology");
    ReleasesBehindGrant single = new ReleasesBehindGrant("other-catalog", "other-provider", 1);
    List<SampleObject> objects =
        new ReleasesBehindGrant("catalog", "provider", OBJECTS - 2).objects();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try (SimulatedBridge hub = new SimulatedBridge(site.topics(), Testbed.CLUSTER);
        SimulatedBridge others = new SimulatedBridge(site.topics(), "others");
        Offsets offsets = new Offsets(site.topics().kafka())) {
      hub.snapshot(
          Testbed.CLUSTER, Stream.concat(objects.stream(), single.objects().stream()).toList());
      Measurements.await("the topology", () -> hub.isAppliedIn(offsets.applied()));
      double alone = revocation(site, hub, single);
      Measurements.print("one revocation, with one cluster", alone * 1e3, "ms");

      List<String> names = IntStream.range(1, clusters).mapToObj(n -> "edge-" + n).toList();
      names.forEach(name -> others.snapshot(name, objects));
      Measurements.await("the topology", () -> others.isAppliedIn(offsets.applied()));
      // A transaction per cluster would measure this machine's broker, so the clusters beat in
      // groups.
      Iterator<List<String>> groups =
          Iterators.cycle(
              Lists.partition(
                  names, IntMath.divide(names.size(), BEATS_PER_SECOND, RoundingMode.UP)));
      Future<?> beating =
          timer.scheduleAtFixedRate(
              () -> {
                groups.next().forEach(others::heartbeat);
                others.commit();
              },
              0,
              1000 / BEATS_PER_SECOND,
              TimeUnit.MILLISECONDS);

      Thread.sleep(REST.toMillis());
      double ours = Testbed.cpuSeconds(topology);
      double brokers = Testbed.cpuSeconds(site.broker());
      Thread.sleep(REST.toMillis());
      Measurements.print(
          "topology at rest",
          (Testbed.cpuSeconds(topology) - ours) / (double) REST.toSeconds(),
          "cores");
      Measurements.print(
          "broker at rest",
          (Testbed.cpuSeconds(site.broker()) - brokers) / (double) REST.toSeconds(),
          "cores");
      double amongMany = revocation(site, hub, single);
      Measurements.print("one revocation, with " + clusters + " clusters", amongMany * 1e3, "ms");
      Measurements.print("over its time with one", amongMany / alone, "");
      Measurements.print("topology: peak memory", Testbed.peakMebibytes(topology), "MiB");
      try (Stream<Path> files = Files.walk(site.file("data"))) {
        Measurements.print(
            "topology: state on disk",
            files.mapToLong(file -> file.toFile().length()).sum() / 1048576.0,
            "MiB");
      }
      Verify.verify(beating.cancel(false), "the heartbeats failed");
      heartbeatCost(site, hub);
    } finally {
      timer.shutdownNow();
    }
  }

  private static double revocation(Testbed site, SimulatedBridge hub, ReleasesBehindGrant single)
      throws Exception {
    try (TopicFollower desired = new TopicFollower(site.topics(), Topic.DESIRED, Testbed.CLUSTER)) {
      Measurements.median(30, () -> FanOutBenchmark.revokeAndRestore(hub, desired, single));
      return Measurements.median(30, () -> FanOutBenchmark.revokeAndRestore(hub, desired, single));
    }
  }

  /** A real bridge beats in a transaction of its own. */
  private static void heartbeatCost(Testbed site, SimulatedBridge hub) throws InterruptedException {
    int beats = 1_000;
    double before = Testbed.cpuSeconds(site.broker());
    for (int n = 0; n < beats; n++) {
      hub.heartbeat(Testbed.CLUSTER);
      hub.commit();
      Thread.sleep(2);
    }
    Measurements.print(
        "broker: CPU per heartbeat in its own transaction",
        (Testbed.cpuSeconds(site.broker()) - before) * 1e3 / beats,
        "ms");
  }
}
