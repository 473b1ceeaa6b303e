package dev.grantline.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.stream.IntStream;

/** A Profile gains and loses many Targets through its selector, beside bare creates and deletes. */
final class ProfileRolloutBenchmark {
  private ProfileRolloutBenchmark() {}

  static void run(Testbed site, int count) throws Exception {
    ReleasesBehindGrant catalog = new ReleasesBehindGrant("catalog", "provider", 1);
    ObjectId release = requireNonNull(Iterables.getLast(catalog.objects())).id();
    ObjectId registry = Kind.REGISTRY.id("user", "charts");
    List<SampleObject> targets =
        IntStream.range(0, count)
            .mapToObj(
                n -> SampleObject.of(Kind.TARGET.id("user", "target-" + n), registry).inRing("all"))
            .toList();
    List<SampleObject> bare =
        targets.stream()
            .map(
                target ->
                    SampleObject.of(
                        Kind.RELEASE_BINDING.id("provider", target.id().getName()),
                        target.id(),
                        release))
            .toList();
    SampleObject profile = SampleObject.of(Kind.PROFILE.id("provider", "baseline"), release);

    try (RealApiServer cluster = new RealApiServer(site, "catalog", "provider", "user");
        WatchCounter bindings = cluster.watch(Kind.RELEASE_BINDING, binding -> true)) {
      RealApiServer.forAll(targets, cluster::create);
      double creates =
          Measurements.seconds(
              () -> {
                RealApiServer.forAll(bare, cluster::create);
                bindings.awaitCount(count);
              });
      double deletes =
          Measurements.seconds(
              () -> {
                RealApiServer.forAll(bare, cluster::delete);
                bindings.awaitCount(0);
              });
      Measurements.print("bare creates", creates, "s");
      Measurements.print("bare deletes", deletes, "s");

      RealApiServer.forAll(catalog.objects(), cluster::create);
      cluster.create(SampleObject.of(registry));
      cluster.create(
          SampleObject.grant("user", Kind.TARGET, "provider", Kind.PROFILE, Kind.RELEASE_BINDING));
      cluster.create(profile.selecting("none"));
      try (WatchCounter unbound =
          cluster.watch(Kind.TARGET, RealApiServer.showing(Reason.NO_RELEASE_BINDINGS))) {
        Process run = cluster.runGrantline();
        unbound.awaitCount(count);
        Thread.sleep(2_000);

        double cpu = Testbed.cpuSeconds(run);
        long began = System.nanoTime();
        cluster.patch(profile.selecting("all"));
        bindings.awaitCount(count);
        double gained = Measurements.since(began);
        Measurements.print(
            "run: CPU until every binding exists", Testbed.cpuSeconds(run) - cpu, "s");
        unbound.awaitCount(0);
        try (WatchCounter resolved =
            cluster.watch(Kind.RELEASE_BINDING, RealApiServer.showing(Reason.RESOLVED))) {
          resolved.awaitCount(count);
        }
        Measurements.print("every binding exists", gained, "s");
        Measurements.print("every status has followed", Measurements.since(began), "s");
        Thread.sleep(2_000);
        cpu = Testbed.cpuSeconds(run);
        began = System.nanoTime();
        cluster.patch(profile.selecting("none"));
        bindings.awaitCount(0);
        double lost = Measurements.since(began);
        Measurements.print(
            "run: CPU until every binding is gone", Testbed.cpuSeconds(run) - cpu, "s");
        unbound.awaitCount(count);
        Measurements.print("every binding is gone", lost, "s");
        Measurements.print("every status has followed", Measurements.since(began), "s");
        Measurements.print("gaining over bare creates", gained / creates, "");
        Measurements.print("losing over bare deletes", lost / deletes, "");
      }
    }
  }
}
