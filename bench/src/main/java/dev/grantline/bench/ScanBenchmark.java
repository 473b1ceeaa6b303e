package dev.grantline.bench;

import com.google.common.base.Verify;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** The time and memory of {@code scan}, on a small real cluster and on a large fake one. */
final class ScanBenchmark {
  private static final Duration POLL = Duration.ofMillis(20);

  private ScanBenchmark() {}

  static void run(Testbed site, int references) throws Exception {
    try (RealApiServer small = new RealApiServer(site, "catalog", "provider")) {
      RealApiServer.forAll(
          new ReleasesBehindGrant("catalog", "provider", 50).objects(), small::create);
      ProcessBuilder scan = site.launcher("scan", "--kubeconfig", small.kubeconfig().toString());
      Measurements.print("scan of 50 Releases", Measurements.median(5, () -> site.time(scan)), "s");
    }
    GeneratedObjects objects =
        new GeneratedObjects(Math.max(1, references / GeneratedObjects.REFERENCES_PER_TENANT));
    try (FakeApiServer server = new FakeApiServer(new FakeApiStorage(objects))) {
      Path answer = site.file("scan.json");
      Path kubeconfig = server.writeKubeconfig(site.file("fake-kubeconfig"));
      long began = System.nanoTime();
      Process scan =
          site.start(
              site.launcher("scan", "--kubeconfig", kubeconfig.toString(), "-o", "json")
                  .redirectOutput(answer.toFile()));
      double peak = peakUntilExit(scan);
      Measurements.print(
          "scan of %d objects".formatted(objects.size()), Measurements.since(began), "s");
      Measurements.print("its peak memory", peak, "MiB");
      long found =
          JsonMapper.shared()
              .readTree(answer)
              .path("items")
              .valueStream()
              .mapToLong(item -> item.path("references").asLong())
              .sum();
      Verify.verify(found == objects.references() + 1, "scan found %s references", found);
    }
  }

  /** A process takes its statistics with it, so they are read until it has gone. */
  private static double peakUntilExit(Process process) throws InterruptedException {
    double peak = 0;
    while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
      try {
        peak = Math.max(peak, Testbed.peakMebibytes(process));
      } catch (IOException gone) {
        // It ended between the two calls.
      }
    }
    return peak;
  }
}
