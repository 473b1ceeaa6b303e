package dev.grantline.bench;

import com.google.common.math.Quantiles;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.local.Loopback;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** From the request that deletes a grant to the webhook's call, on a quiet stack. */
final class NotifyBenchmark {
  private static final int ROUNDS = 30;

  private NotifyBenchmark() {}

  static void run(Testbed site) throws Exception {
    ReleasesBehindGrant catalog = new ReleasesBehindGrant("catalog", "provider", 1);
    BlockingQueue<Long> calls = new LinkedBlockingQueue<>();
    HttpServer webhook =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          calls.add(System.nanoTime());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    webhook.start();
    try (RealApiServer cluster = new RealApiServer(site, "catalog", "provider")) {
      RealApiServer.forAll(catalog.objects(), cluster::create);
      cluster.runGrantline();
      site.role(
          "notify",
          "--type",
          "revocation",
          "--url",
          "http://" + Loopback.HOST + ":" + webhook.getAddress().getPort());

      List<Double> times = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        Thread.sleep(700);
        long began = System.nanoTime();
        cluster.delete(catalog.grant());
        times.add((calls.take() - began) / 1e6);
        cluster.create(catalog.grant());
      }
      Measurements.print("the first, on cold processes", times.get(0), "ms");
      Measurements.print("the median", Quantiles.median().compute(times), "ms");
      Measurements.print("the slowest", Collections.max(times), "ms");
    } finally {
      webhook.stop(0);
    }
  }
}
