package dev.grantline.bench;

import com.google.common.math.Quantiles;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An edit that renames all three grants of a template, against the same creations and deletions
 * from a plain client. Meanwhile another namespace keeps revoking.
 */
final class TemplateEditBenchmark {
  private static final String TEMPLATE =
      """
      apiVersion: v1
      kind: Namespace
      metadata: {name: catalog, labels: {grantline.dev/accept-generated-grants: "true"}}
      ---
      apiVersion: grantline.dev/v1alpha1
      kind: GrantTemplate
      metadata: {name: teams}
      spec:
        tenants: {names: [team-*]}
        grants:
        - {name: rollouts-%1$s, from: [{kind: Profile, namespace: provider}], to: [{kind: Target}]}
        - {name: charts-%1$s, from: [{kind: Target, namespace: provider}], to: [{kind: Registry}]}
        - name: ${tenant}-%1$s
          namespace: catalog
          from: [{kind: Release, namespace: "${tenant}"}]
          to: [{kind: ComponentVersion}]
      """;
  private static final Duration BETWEEN_REVOCATIONS = Duration.ofSeconds(2);

  private TemplateEditBenchmark() {}

  static void run(Testbed site, int tenants) throws Exception {
    List<String> names = IntStream.range(0, tenants).mapToObj(n -> "team-" + n).toList();
    String[] namespaces =
        Stream.concat(Stream.of("catalog", "vault", "guest"), names.stream())
            .toArray(String[]::new);
    try (RealApiServer cluster = new RealApiServer(site, namespaces)) {
      cluster.installTemplates();
      double bare = bareWrites(cluster, names);
      Measurements.print(
          "a plain client creates and deletes %,d grants".formatted(3 * tenants), bare, "s");

      SampleObject grant =
          SampleObject.grant("vault", Kind.COMPONENT_VERSION, "guest", Kind.RELEASE);
      cluster.create(grant);
      cluster.create(
          SampleObject.of(
              Kind.RELEASE.id("guest", "app"), Kind.COMPONENT_VERSION.id("vault", "v1")));
      cluster.runGrantline();
      try (WatchCounter first = ready(cluster, 1);
          WatchCounter second = ready(cluster, 2);
          WatchCounter refused =
              cluster.watch(Kind.RELEASE, RealApiServer.showing(Reason.NOT_GRANTED))) {
        cluster.apply(TEMPLATE.formatted("a"));
        first.awaitCount(1);
        FutureTask<Double> edit =
            new FutureTask<>(
                () ->
                    Measurements.seconds(
                        () -> {
                          cluster.apply(TEMPLATE.formatted("b"));
                          second.awaitCount(1);
                        }));
        new Thread(edit).start();
        List<Double> revocations = revokeUntil(edit, cluster, grant, refused);

        Measurements.print("the edit, until the template is ready", edit.get(), "s");
        Measurements.print("over the plain client", edit.get() / bare, "x");
        Measurements.print(
            "another namespace's revocation, median of " + revocations.size(),
            Quantiles.median().compute(revocations),
            "s");
        Measurements.print(
            "the same, 90th percentile",
            Quantiles.percentiles().index(90).compute(revocations),
            "s");
        Measurements.print("the same, slowest", Collections.max(revocations), "s");
        Measurements.print(
            "permissions of tenants that were closed in between",
            (double) (alerts(site) - revocations.size()),
            "");
      }
    }
  }

  private static double bareWrites(RealApiServer cluster, List<String> tenants) throws Exception {
    List<SampleObject> grants = new ArrayList<>();
    for (String tenant : tenants) {
      grants.add(SampleObject.grant(tenant, Kind.TARGET, "provider", Kind.PROFILE));
      grants.add(SampleObject.grant(tenant, Kind.REGISTRY, "provider", Kind.TARGET));
      grants.add(SampleObject.grant("catalog", Kind.COMPONENT_VERSION, tenant, Kind.RELEASE));
    }
    return Measurements.seconds(
        () -> {
          RealApiServer.forAll(grants, cluster::create);
          RealApiServer.forAll(grants, cluster::delete);
        });
  }

  private static WatchCounter ready(RealApiServer cluster, int generation)
      throws InterruptedException {
    return cluster.watch(
        Kind.GRANT_TEMPLATE,
        RealApiServer.showing(Reason.GENERATED)
            .and(
                template ->
                    template.at("/status/conditions/0/observedGeneration").asInt(0) == generation));
  }

  private static List<Double> revokeUntil(
      Future<?> done, RealApiServer cluster, SampleObject grant, WatchCounter refused)
      throws Exception {
    List<Double> seconds = new ArrayList<>();
    do {
      Thread.sleep(BETWEEN_REVOCATIONS.toMillis());
      seconds.add(
          Measurements.seconds(
              () -> {
                cluster.delete(grant);
                refused.awaitCount(1);
              }));
      cluster.create(grant);
      refused.awaitCount(0);
    } while (!done.isDone());
    return seconds;
  }

  /** Every permission that closes sends one, whether or not anything uses it. */
  private static long alerts(Testbed site) {
    AtomicLong count = new AtomicLong();
    try (TopicReader reader = new TopicReader(site.topics().kafka())) {
      reader.readAll(
          site.topics().allPartitions(Topic.REVOCATIONS), record -> count.incrementAndGet());
    }
    return count.get();
  }
}
