package dev.grantline.bench;

import dev.grantline.rules.Reason;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.util.concurrent.atomic.LongAdder;

/** What a restart on an unchanged cluster logs and writes. */
final class RestartBenchmark {
  private RestartBenchmark() {}

  static void run(Testbed site, int objects) throws Exception {
    try (RealApiServer cluster = new RealApiServer(site, "catalog", "provider");
        WatchCounter resolved =
            cluster.watch(Kind.RELEASE, RealApiServer.showing(Reason.RESOLVED))) {
      RealApiServer.forAll(
          new ReleasesBehindGrant("catalog", "provider", objects).objects(), cluster::create);
      Process first = cluster.runGrantline();
      resolved.awaitCount(objects);
      Testbed.stop(first);

      long logged = loggedObjects(site.topics());
      long written = resolved.changes();
      long began = System.nanoTime();
      Process second = cluster.runGrantline();
      Measurements.print("ready again", Measurements.since(began), "s");
      Thread.sleep(5_000);
      Measurements.print("objects logged by the first start", (double) logged, "");
      Measurements.print(
          "objects logged by the second", (double) (loggedObjects(site.topics()) - logged), "");
      Measurements.print("writes by the second", (double) (resolved.changes() - written), "");
      double cpu = Testbed.cpuSeconds(second);
      Measurements.print(
          "run at rest",
          1 / Measurements.seconds(() -> Thread.sleep(10_000)) * (Testbed.cpuSeconds(second) - cpu),
          "cores");
      Measurements.print("run: peak memory", Testbed.peakMebibytes(second), "MiB");
    }
  }

  private static long loggedObjects(Topics topics) {
    LongAdder objects = new LongAdder();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          topics.allPartitions(Topic.EVENTS),
          record ->
              objects.add(Events.objectOf(Codec.EVENT.decode(record.value())) == null ? 0 : 1));
    }
    return objects.sum();
  }
}
