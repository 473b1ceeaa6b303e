package dev.grantline.bench;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Offsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/**
 * What a reference costs the topology, for HTTPRoutes and for as many Releases. Each kind is
 * snapshotted and revoked in a cluster of its own, by turns, and the first turn only warms the JVM.
 */
final class RoutesBenchmark {
  private static final int BACKENDS = 3;
  private static final int TURNS = 2;

  private final Testbed site;
  private final Process topology;

  private RoutesBenchmark(Testbed site) throws Exception {
    this.site = site;
    this.topology = site.role("topology");
  }

  static void run(Testbed site, int objects) throws Exception {
    RoutesBenchmark benchmark = new RoutesBenchmark(site);
    for (int turn = 1; turn <= TURNS; turn++) {
      String tenant = "tenant-" + turn;
      benchmark.measure(
          "Releases, turn " + turn,
          new ReleasesBehindGrant("catalog", tenant, objects).objects(),
          objects,
          1);
      benchmark.measure("routes, turn " + turn, routes(tenant, objects), objects, BACKENDS);
    }
  }

  /** The first object is the grant. */
  private void measure(String cluster, List<SampleObject> objects, int referrers, int each)
      throws Exception {
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), cluster);
        Offsets offsets = new Offsets(site.topics().kafka())) {
      double start = Testbed.cpuSeconds(topology);
      bridge.snapshot(cluster, objects);
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      double evaluated = Testbed.cpuSeconds(topology);
      ObjectId grant = objects.get(0).id();
      bridge.append(cluster, new ObjectGone(grant));
      bridge.commit();
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      double micros = 1e6 / referrers / each;
      Measurements.print(cluster + ": snapshot", (evaluated - start) * micros, "µs a reference");
      Measurements.print(
          cluster + ": revocation",
          (Testbed.cpuSeconds(topology) - evaluated) * micros,
          "µs a reference");
      AlertCheck.requireOne(site.topics(), grant, referrers);
    }
  }

  private static List<SampleObject> routes(String tenant, int count) {
    SampleObject grant = SampleObject.of(Kind.GATEWAY_REFERENCE_GRANT.id("pay", tenant));
    grant
        .json()
        .withArray("/spec/from")
        .addObject()
        .put("group", Kind.HTTP_ROUTE.group())
        .put("kind", "HTTPRoute")
        .put("namespace", tenant);
    grant.json().withArray("/spec/to").addObject().put("group", "").put("kind", "Service");
    List<SampleObject> objects = new ArrayList<>(List.of(grant));
    for (int n = 0; n < count; n++) {
      SampleObject route = SampleObject.of(Kind.HTTP_ROUTE.id(tenant, "web-" + n));
      ArrayNode backends =
          route.json().withArray("/spec/rules").addObject().putArray("backendRefs");
      for (int backend = 0; backend < BACKENDS; backend++) {
        backends
            .addObject()
            .put("namespace", "pay")
            .put("name", "service-" + (n + backend) % 1_000);
      }
      objects.add(route);
    }
    return objects;
  }
}
