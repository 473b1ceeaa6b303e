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
import java.util.stream.IntStream;

/** The requests behind each view of the page, over many accesses of a hundred tenants. */
final class WebPageBenchmark {
  private static final int TENANTS = 100;

  private final HttpClient client = HttpClient.newHttpClient();
  private final String http = Loopback.HOST + ":" + Loopback.freePort();

  private WebPageBenchmark() {}

  static void run(Testbed site, int accesses) throws Exception {
    fill(site, accesses);
    WebPageBenchmark views = new WebPageBenchmark();
    Process serve = site.roleOn(views.http, "serve");
    Measurements.print(
        "serve, before any question: peak memory", Testbed.peakMebibytes(serve), "MiB");
    Measurements.print(
        "the first answer", Measurements.seconds(() -> views.get("access?limit=1")), "s");
    views.time("Fleet", "status", "revocations?limit=8", "refused?limit=8");
    views.time("Timeline", "timeline", "history?limit=25", "access?since=1d&limit=50");
    views.time("Map", "map?limit=100");
    String object = "?namespace=tenant-0&object=Release/release-0";
    views.time("Object", "explain" + object, "history" + object + "&limit=25");
    long began = System.nanoTime();
    long rows = views.get("access?since=1d&format=csv").lines().count() - 1;
    Verify.verify(rows == accesses, "the download has %s rows", rows);
    Measurements.print("every access as CSV", Measurements.since(began), "s");
    Measurements.print("serve: peak memory", Testbed.peakMebibytes(serve), "MiB");
  }

  /** One tenant loses its grant, so that every view has something to show. */
  private static void fill(Testbed site, int accesses) throws Exception {
    List<ReleasesBehindGrant> catalogs =
        IntStream.range(0, TENANTS)
            .mapToObj(
                n -> new ReleasesBehindGrant("catalog-" + n, "tenant-" + n, accesses / TENANTS))
            .toList();
    Process topology = site.role("topology");
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Testbed.CLUSTER);
        Offsets offsets = new Offsets(site.topics().kafka())) {
      bridge.snapshot(Testbed.CLUSTER, List.of());
      for (ReleasesBehindGrant catalog : catalogs) {
        catalog.objects().forEach(object -> bridge.create(Testbed.CLUSTER, object));
        bridge.commit();
      }
      bridge.append(Testbed.CLUSTER, new ObjectGone(catalogs.get(0).grant().id()));
      bridge.heartbeat(Testbed.CLUSTER);
      bridge.commit();
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
    }
    Testbed.stop(topology);
  }

  private void time(String view, String... paths) throws Exception {
    Measurements.Work requests =
        () -> {
          for (String path : paths) {
            Verify.verify(get(path).startsWith("{\"items\":[{"), "%s has no items", path);
          }
        };
    Measurements.print(
        view, 1e3 * Measurements.median(5, () -> Measurements.seconds(requests)), "ms");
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
