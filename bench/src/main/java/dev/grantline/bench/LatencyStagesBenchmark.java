package dev.grantline.bench;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Futures;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Topic;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** When a single revocation passes each point, as a reader at that point sees it. */
final class LatencyStagesBenchmark {
  private static final int WARM_UP = 20;
  private static final int ROUNDS = 50;

  private LatencyStagesBenchmark() {}

  static void run(Testbed site) throws Exception {
    ReleasesBehindGrant catalog = new ReleasesBehindGrant("catalog", "provider", 1);
    ExecutorService readers = Executors.newCachedThreadPool();
    try (RealApiServer cluster = new RealApiServer(site, "catalog", "provider");
        WatchCounter grants = cluster.watch(Kind.REFERENCE_GRANT, grant -> true);
        WatchCounter resolved =
            cluster.watch(Kind.RELEASE, RealApiServer.showing(Reason.RESOLVED))) {
      RealApiServer.forAll(catalog.objects(), cluster::create);
      cluster.runGrantline();
      resolved.awaitCount(1);
      String grant = Keys.of(Testbed.CLUSTER) + Keys.of(catalog.grant().id());
      String status = Aspect.STATUS.key(Testbed.CLUSTER);
      try (TopicFollower log = new TopicFollower(site.topics(), Topic.EVENTS, Testbed.CLUSTER);
          TopicFollower desired =
              new TopicFollower(site.topics(), Topic.DESIRED, Testbed.CLUSTER)) {
        Map<String, Measurements.Work> stages =
            ImmutableMap.of(
                "a watch shows the grant gone", () -> grants.awaitCount(0),
                "the log has it, committed", () -> log.read(grant, 1),
                "desired state has the refusal, committed", () -> desired.read(status, 1),
                "a watch shows NotGranted", () -> resolved.awaitCount(0));
        ListMultimap<String, Future<Double>> times = ArrayListMultimap.create();
        for (int round = 0; round < WARM_UP + ROUNDS; round++) {
          Thread.sleep(200);
          long began = System.nanoTime();
          stages.forEach(
              (stage, reached) ->
                  times.put(
                      stage,
                      readers.submit(
                          () -> {
                            reached.run();
                            return Measurements.since(began);
                          })));
          cluster.delete(catalog.grant());
          times.values().forEach(Futures::getUnchecked);
          Thread.sleep(200);
          cluster.create(catalog.grant());
          log.read(grant, 1);
          desired.read(status, 1);
          grants.awaitCount(1);
          resolved.awaitCount(1);
        }
        for (String stage : stages.keySet()) {
          Measurements.print(
              stage,
              1e3
                  * Quantiles.median()
                      .compute(
                          times.get(stage).stream()
                              .skip(WARM_UP)
                              .map(Futures::getUnchecked)
                              .toList()),
              "ms");
        }
      }
    } finally {
      readers.shutdownNow();
    }
  }
}
