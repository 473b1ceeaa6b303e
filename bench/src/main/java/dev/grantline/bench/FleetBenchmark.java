package dev.grantline.bench;

import static java.util.stream.Collectors.joining;

import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What idle clusters cost, and what they do to another cluster's revocation. Each has its real
 * bridge and sink, in one {@code run}. One API server stands for all the idle ones under many
 * names, and a cluster's cost is the difference between a run with one of them and a run with all.
 */
final class FleetBenchmark {
  private static final String IDLE = "idle";
  private static final int RELEASES = 100;
  private static final Duration SETTLING = Duration.ofSeconds(30);

  /** Every watch request ends once in this time, and every periodic record is written. */
  private static final Duration CYCLE = Duration.ofMinutes(3);

  /** Running totals, or their rates per second. */
  private record Usage(double requests, double runCpu, double brokerCpu, double bytes) {
    Usage over(Usage before, double divisor) {
      return new Usage(
          (requests - before.requests) / divisor,
          (runCpu - before.runCpu) / divisor,
          (brokerCpu - before.brokerCpu) / divisor,
          (bytes - before.bytes) / divisor);
    }
  }

  private record Outcome(Usage perSecond, double mebibytes, double revocationSeconds) {}

  private final Testbed site;
  private final RealApiServer hub;
  private final RealApiServer idle;
  private final ReleasesBehindGrant single = new ReleasesBehindGrant("catalog", "provider", 1);

  private FleetBenchmark(Testbed site, RealApiServer hub, RealApiServer idle) {
    this.site = site;
    this.hub = hub;
    this.idle = idle;
  }

  static void run(Testbed site, int clusters) throws Exception {
    try (RealApiServer hub = new RealApiServer(site, "catalog", "provider");
        RealApiServer idle = new RealApiServer(IDLE, site, "catalog", "provider")) {
      site.set("KUBECONFIG", hub.kubeconfig() + File.pathSeparator + idle.kubeconfig());
      new FleetBenchmark(site, hub, idle).compareOneWith(Math.max(2, clusters));
    }
  }

  private void compareOneWith(int clusters) throws Exception {
    RealApiServer.forAll(single.objects(), hub::create);
    RealApiServer.forAll(
        new ReleasesBehindGrant("catalog", "provider", RELEASES).objects(), idle::create);
    Outcome one = measure(1, SETTLING);
    Outcome all = measure(clusters, CYCLE);
    Usage each = all.perSecond().over(one.perSecond(), clusters - 1);
    Measurements.print("run and broker, with two clusters", cores(one), "cores");
    Measurements.print("with " + clusters + " idle clusters", cores(all), "cores");
    Measurements.print("each: API requests", each.requests() * 60, "a minute");
    Measurements.print("each: CPU in run", each.runCpu() * 1e3, "ms a second");
    Measurements.print("each: CPU in the broker", each.brokerCpu() * 1e3, "ms a second");
    Measurements.print("each: written to Kafka", each.bytes() * 86_400 / 1e6, "MB a day");
    Measurements.print("each: memory", (all.mebibytes() - one.mebibytes()) / (clusters - 1), "MiB");
    Measurements.print(
        "one revocation, beside one idle cluster", one.revocationSeconds() * 1e3, "ms");
    Measurements.print("beside all of them", all.revocationSeconds() * 1e3, "ms");
  }

  private static double cores(Outcome outcome) {
    return outcome.perSecond().runCpu() + outcome.perSecond().brokerCpu();
  }

  private Outcome measure(int clusters, Duration window) throws Exception {
    String names =
        IntStream.range(0, clusters)
            .mapToObj(n -> "edge-" + n + "=" + IDLE)
            .collect(joining(",", Testbed.CLUSTER + ",", ""));
    long began = System.nanoTime();
    Process run = site.role("run", "--write", "all", "--cluster", names);
    Measurements.print("ready, with " + clusters + " idle", Measurements.since(began), "s");
    Thread.sleep(SETTLING.toMillis());
    Usage before = usage(run);
    double seconds = Measurements.seconds(() -> Thread.sleep(window.toMillis()));
    Usage perSecond = usage(run).over(before, seconds);
    double mebibytes = Testbed.peakMebibytes(run);
    try (WatchCounter resolved = hub.watch(Kind.RELEASE, RealApiServer.showing(Reason.RESOLVED))) {
      double revocation = Measurements.median(41, () -> revokeAndRestore(resolved));
      return new Outcome(perSecond, mebibytes, revocation);
    } finally {
      Testbed.stop(run);
    }
  }

  private double revokeAndRestore(WatchCounter resolved) throws Exception {
    resolved.awaitCount(1);
    Thread.sleep(170);
    double seconds =
        Measurements.seconds(
            () -> {
              hub.delete(single.grant());
              resolved.awaitCount(0);
            });
    hub.create(single.grant());
    return seconds;
  }

  private Usage usage(Process run) throws IOException {
    try (Stream<Path> files = Files.walk(site.file("broker"))) {
      return new Usage(
          (double) idle.requests(),
          Testbed.cpuSeconds(run),
          Testbed.cpuSeconds(site.broker()),
          files
              .filter(file -> file.toString().endsWith(".log"))
              .mapToDouble(file -> (double) file.toFile().length())
              .sum());
    }
  }
}
