package dev.grantline.bench;

import com.google.common.base.Verify;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A bridge, a topology and a sink on one large cluster, with no flag: their first start, a restart,
 * and the deletion of the grant that nearly every object stands behind. The roles work at the same
 * time, so each time is counted from the start of its phase, and only CPU is a role's own.
 */
final class LargeClusterBenchmark {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final ObjectId NEIGHBOURS_GRANT = GeneratedObjects.NEIGHBOUR.grant().id();

  private final Testbed site;
  private final GeneratedObjects inventory;
  private final FakeApiStorage store;
  private final FakeApiServer server;
  private final Path kubeconfig;
  private List<RoleProcess> roles = List.of();
  private long began;

  private LargeClusterBenchmark(Testbed site, FakeApiStorage store, FakeApiServer server)
      throws IOException {
    this.site = site;
    this.inventory = store.inventory();
    this.store = store;
    this.server = server;
    this.kubeconfig = server.writeKubeconfig(site.file("kubeconfig"));
  }

  static void run(Testbed site, int references) throws Exception {
    FakeApiStorage store =
        new FakeApiStorage(
            new GeneratedObjects(Math.max(1, references / GeneratedObjects.REFERENCES_PER_TENANT)));
    try (FakeApiServer server = new FakeApiServer(store)) {
      LargeClusterBenchmark cluster = new LargeClusterBenchmark(site, store, server);
      cluster.firstStart();
      cluster.restart();
      cluster.revokeAll();
      cluster.stop();
    }
  }

  private void firstStart() throws Exception {
    Measurements.print("objects in the cluster", inventory.size(), "");
    try (LogRecordCounter log = new LogRecordCounter(site.topics())) {
      start();
      time("first start: logged", log::hasEveryKind);
      Verify.verify(log.objects() == inventory.size(), "%s objects were logged", log.objects());
      time("first start: evaluated", log::isApplied);
      store.delete(NEIGHBOURS_GRANT);
      time("first start: a revocation is enforced", () -> neighbourShows(Reason.NOT_GRANTED));
      Measurements.print("first start: other statuses written", (double) (server.writes() - 1), "");
      printCosts("first start", List.of(0.0, 0.0, 0.0));
    }
    regrantNeighbour();
  }

  private void restart() throws Exception {
    stop();
    long written = server.writes();
    store.delete(NEIGHBOURS_GRANT);
    try (LogRecordCounter log = new LogRecordCounter(site.topics())) {
      start();
      time("restart: compared with the log", log::hasEveryKind);
      time("restart: a revocation is enforced", () -> neighbourShows(Reason.NOT_GRANTED));
      printCosts("restart", List.of(0.0, 0.0, 0.0));
      // A write that was due would have been made by the time of this later one.
      regrantNeighbour();
      Measurements.print("restart: other objects logged", (double) (log.objects() - 2), "");
      Measurements.print(
          "restart: other statuses written", (double) (server.writes() - written - 2), "");
    }
  }

  /** It ends long before the sink has written every refusal, which the server's rate decides. */
  private void revokeAll() throws Exception {
    List<Double> cpu = roles.stream().map(role -> Testbed.cpuSeconds(role.process())).toList();
    long written = server.writes();
    try (LogRecordCounter log = new LogRecordCounter(site.topics())) {
      began = System.nanoTime();
      store.delete(GeneratedObjects.SHARED_GRANT);
      store.delete(NEIGHBOURS_GRANT);
      time("revoking all: evaluated", () -> log.objects() >= 2 && log.isApplied());
      time(
          "revoking all: the next revocation is enforced",
          () -> neighbourShows(Reason.NOT_GRANTED));
    }
    Measurements.print(
        "revoking all: statuses written by then", (double) (server.writes() - written), "");
    printCosts("revoking all", cpu);
    AlertCheck.requireOne(site.topics(), GeneratedObjects.SHARED_GRANT, inventory.references());
  }

  private void start() throws IOException {
    began = System.nanoTime();
    roles =
        List.of(
            site.startRole("bridge", "--kubeconfig", kubeconfig.toString()),
            site.startRole("topology"),
            site.startRole("sink", "--kubeconfig", kubeconfig.toString()));
  }

  private void stop() {
    roles.forEach(role -> role.process().destroy());
    roles.forEach(role -> Testbed.stop(role.process()));
  }

  private void regrantNeighbour() throws Exception {
    store.restore(NEIGHBOURS_GRANT);
    await("the neighbour's Release", () -> neighbourShows(Reason.RESOLVED));
  }

  private boolean neighbourShows(Reason reason) {
    String release = store.get(GeneratedObjects.NEIGHBOUR.release(0)).orElseThrow();
    return RealApiServer.showing(reason).test(JsonMapper.shared().readTree(release));
  }

  private void time(String what, Callable<Boolean> condition) throws Exception {
    await(what, condition);
    printPerObject(what, Measurements.since(began));
  }

  private void await(String what, Callable<Boolean> condition) throws Exception {
    Measurements.await(
        what,
        POLL,
        () -> {
          roles.forEach(RoleProcess::requireAlive);
          return condition.call();
        });
  }

  private void printCosts(String phase, List<Double> cpuBefore) throws IOException {
    for (int n = 0; n < roles.size(); n++) {
      Process process = roles.get(n).process();
      String role = phase + ": " + roles.get(n).name();
      printPerObject(role + "'s CPU", Testbed.cpuSeconds(process) - cpuBefore.get(n));
      Measurements.print(role + "'s peak memory", Testbed.peakMebibytes(process), "MiB");
    }
  }

  private void printPerObject(String what, double seconds) {
    Measurements.print(
        what,
        seconds,
        "s, %d µs per object".formatted(Math.round(seconds * 1e6 / inventory.size())));
  }
}
