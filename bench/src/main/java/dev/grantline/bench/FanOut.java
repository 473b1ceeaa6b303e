package dev.grantline.bench;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.kafka.Topic;
import java.util.List;

/** One grant behind many references, from the log to readable desired state. */
final class FanOut {
  private FanOut() {}

  static void run(Site site, int references) throws Exception {
    Catalog catalog = new Catalog("catalog", "provider", references);
    // On a slow machine, the end of the first snapshot takes longer than the default allows.
    site.role("topology", "--transaction-timeout", "1m");
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Site.CLUSTER);
        Tail desired = new Tail(site.topics(), Topic.DESIRED, Site.CLUSTER)) {
      List<Manifest> objects = catalog.objects();
      bridge.snapshot(Site.CLUSTER, objects);
      Figures.print(
          "the first snapshot",
          Figures.seconds(() -> desired.read(Aspect.STATUS.key(Site.CLUSTER), references)),
          "s");
      Figures.print("the first revocation", revokeAndRestore(bridge, desired, catalog), "s");
      double seconds = Figures.median(5, () -> revokeAndRestore(bridge, desired, catalog));
      Figures.print("the median of five more", seconds, "s");
      Figures.print("per reference", seconds * 1e6 / references, "µs");
    }
  }

  /** Seconds from logging the grant's deletion to having read every desired status. */
  static double revokeAndRestore(SimulatedBridge bridge, Tail desired, Catalog catalog)
      throws Exception {
    String statuses = Aspect.STATUS.key(Site.CLUSTER);
    Thread.sleep(200);
    double seconds =
        Figures.seconds(
            () -> {
              bridge.append(Site.CLUSTER, new ObjectGone(catalog.grant().id()));
              bridge.commit();
              desired.read(statuses, catalog.releases());
            });
    bridge.create(Site.CLUSTER, catalog.grant());
    bridge.commit();
    desired.read(statuses, catalog.releases());
    return seconds;
  }
}
