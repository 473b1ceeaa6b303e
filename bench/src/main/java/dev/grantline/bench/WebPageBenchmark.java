package dev.grantline.bench;

import com.google.common.base.Verify;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.kafka.Offsets;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * How long each view of the page takes in a browser, over a fleet with two namespaces and a hundred
 * accesses in each cluster. One cluster in a hundred has lost its grant and fallen silent.
 */
final class WebPageBenchmark {
  private static final int ACCESSES_PER_CLUSTER = 100;
  private static final int TROUBLED_ONE_IN = 100;

  private final HttpClient client = HttpClient.newHttpClient();
  private final String http = Loopback.HOST + ":" + Loopback.freePort();

  private WebPageBenchmark() {}

  static void run(Testbed site, int accesses) throws Exception {
    int clusters = accesses / ACCESSES_PER_CLUSTER;
    ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor();
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Testbed.CLUSTER)) {
      fill(site, bridge, clusters);
      var unused =
          heartbeats.scheduleAtFixedRate(() -> beat(bridge, clusters), 0, 1, TimeUnit.SECONDS);
      new WebPageBenchmark().measure(site, accesses);
    } finally {
      heartbeats.shutdownNow();
    }
  }

  private void measure(Testbed site, int accesses) throws Exception {
    Process serve = site.roleOn(http, "serve");
    Measurements.print(
        "serve, before any question: peak memory", Testbed.peakMebibytes(serve), "MiB");
    Measurements.print("the first answer", Measurements.seconds(() -> get("access?limit=1")), "s");
    String revocation =
        JsonMapper.shared().readTree(get("revocations")).at("/items/0/id").asString();
    try (HeadlessBrowser browser = new HeadlessBrowser(site)) {
      for (String view :
          List.of(
              "fleet",
              "timeline",
              "map",
              "namespace?namespace=catalog-1",
              "object",
              "object?namespace=tenant-0&object=Release/release-0",
              "revocation?id=" + revocation,
              "search?text=release-4")) {
        String address = "http://" + http + "/#/" + view;
        long bytes = browser.open(address).bytes();
        Measurements.print(
            "%s (%d kB)".formatted(view, bytes / 1000),
            Measurements.median(5, () -> browser.open(address).seconds()),
            "s");
      }
    }
    long began = System.nanoTime();
    long rows = get("access?since=1d&format=csv").lines().count() - 1;
    Verify.verify(rows == accesses, "the download has %s rows", rows);
    Measurements.print("every access as CSV", Measurements.since(began), "s");
    Measurements.print("serve: peak memory", Testbed.peakMebibytes(serve), "MiB");
  }

  private static void fill(Testbed site, SimulatedBridge bridge, int clusters) throws Exception {
    Process topology = site.role("topology");
    for (int n = 0; n < clusters; n++) {
      ReleasesBehindGrant catalog =
          new ReleasesBehindGrant("catalog-" + n, "tenant-" + n, ACCESSES_PER_CLUSTER);
      bridge.snapshot("edge-" + n, catalog.objects());
      if (n % TROUBLED_ONE_IN == 0) {
        bridge.append("edge-" + n, new ObjectGone(catalog.grant().id()));
      }
      bridge.heartbeat("edge-" + n);
    }
    bridge.commit();
    try (Offsets offsets = new Offsets(site.topics().kafka())) {
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
    }
    Testbed.stop(topology);
  }

  private static void beat(SimulatedBridge bridge, int clusters) {
    IntStream.range(0, clusters)
        .filter(n -> n % TROUBLED_ONE_IN != 0)
        .forEach(n -> bridge.heartbeat("edge-" + n));
    bridge.commit();
  }

  @CanIgnoreReturnValue
  private String get(String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + http + "/api/v1/" + path))
            .header("Prefer", "wait=0")
            .build();
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    Verify.verify(response.statusCode() == 200, "%s: %s", path, response.body());
    return response.body();
  }
}
