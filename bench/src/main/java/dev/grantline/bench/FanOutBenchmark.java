package dev.grantline.bench;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;

/** One grant behind many references, from the log to readable desired state. */
final class FanOutBenchmark {
  private static final String STATUSES = Aspect.STATUS.key(Testbed.CLUSTER);

  private FanOutBenchmark() {}

  static void run(Testbed site, int references) throws Exception {
    ReleasesBehindGrant catalog = new ReleasesBehindGrant("catalog", "provider", references);
    Process topology = site.role("topology");
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Testbed.CLUSTER);
        Offsets offsets = new Offsets(site.topics().kafka())) {
      long began = System.nanoTime();
      bridge.snapshot(Testbed.CLUSTER, catalog.objects());
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      Measurements.print("the first snapshot", Measurements.since(began), "s");
      try (TopicFollower desired =
          new TopicFollower(site.topics(), Topic.DESIRED, Testbed.CLUSTER)) {
        double seconds = revoke(bridge, desired, catalog);
        Measurements.print("the revocation", seconds, "s");
        Measurements.print("per reference", seconds * 1e6 / references, "µs");
      }
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      AlertCheck.requireOne(site.topics(), catalog.grant().id(), references);
      Measurements.print("topology: peak memory", Testbed.peakMebibytes(topology), "MiB");
    }
  }

  /** Seconds from logging the grant's deletion to having read every desired status. */
  private static double revoke(
      SimulatedBridge bridge, TopicFollower desired, ReleasesBehindGrant catalog) throws Exception {
    return Measurements.seconds(
        () -> {
          bridge.append(Testbed.CLUSTER, new ObjectGone(catalog.grant().id()));
          bridge.commit();
          desired.read(STATUSES, catalog.releases());
        });
  }
}
