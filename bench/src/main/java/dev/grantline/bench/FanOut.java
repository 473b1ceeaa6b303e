package dev.grantline.bench;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;

/** One grant behind many references, from the log to readable desired state. */
final class FanOut {
  private static final String STATUSES = Aspect.STATUS.key(Site.CLUSTER);

  private FanOut() {}

  static void run(Site site, int references) throws Exception {
    Catalog catalog = new Catalog("catalog", "provider", references);
    Process topology = site.role("topology");
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Site.CLUSTER);
        Offsets offsets = new Offsets(site.topics().kafka())) {
      long began = System.nanoTime();
      bridge.snapshot(Site.CLUSTER, catalog.objects());
      Figures.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      Figures.print("the first snapshot", Figures.since(began), "s");
      try (Tail desired = new Tail(site.topics(), Topic.DESIRED, Site.CLUSTER)) {
        double seconds = revoke(bridge, desired, catalog);
        Figures.print("the revocation", seconds, "s");
        Figures.print("per reference", seconds * 1e6 / references, "µs");
      }
      Figures.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      Alerts.requireOne(site.topics(), catalog.grant().id(), references);
      Figures.print("topology: peak memory", Site.peakMebibytes(topology), "MiB");
    }
  }

  /** Returns the seconds of the revocation alone. */
  static double revokeAndRestore(SimulatedBridge bridge, Tail desired, Catalog catalog)
      throws Exception {
    Thread.sleep(200);
    double seconds = revoke(bridge, desired, catalog);
    bridge.create(Site.CLUSTER, catalog.grant());
    bridge.commit();
    desired.read(STATUSES, catalog.releases());
    return seconds;
  }

  /** Seconds from logging the grant's deletion to having read every desired status. */
  private static double revoke(SimulatedBridge bridge, Tail desired, Catalog catalog)
      throws Exception {
    return Figures.seconds(
        () -> {
          bridge.append(Site.CLUSTER, new ObjectGone(catalog.grant().id()));
          bridge.commit();
          desired.read(STATUSES, catalog.releases());
        });
  }
}
