package dev.grantline.bench;

import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import java.util.stream.IntStream;

/** What a new GrantTemplate writes for tenants that are already there. */
final class TemplateBackfillBenchmark {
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
        - name: provider-access
          from: [{kind: Profile, namespace: provider}, {kind: ReleaseBinding, namespace: provider}]
          to: [{kind: Target}]
        - name: ${tenant}-releases
          namespace: catalog
          from: [{kind: Release, namespace: "${tenant}"}]
          to: [{kind: ComponentVersion}]
      """;

  private TemplateBackfillBenchmark() {}

  static void run(Testbed site, int tenants) throws Exception {
    String[] names = IntStream.range(0, tenants).mapToObj(n -> "team-" + n).toArray(String[]::new);
    try (RealApiServer cluster = new RealApiServer(site, names)) {
      cluster.installTemplates();
      Process first = cluster.runGrantline();
      try (WatchCounter ready =
          cluster.watch(Kind.GRANT_TEMPLATE, RealApiServer.showing(Reason.GENERATED))) {
        double seconds =
            Measurements.seconds(
                () -> {
                  cluster.apply(TEMPLATE);
                  ready.awaitCount(1);
                });
        Measurements.print("until the template is ready", seconds, "s");
      }
      long grants = cluster.writesTo(Kind.REFERENCE_GRANT);
      long statuses = cluster.writesTo(Kind.GRANT_TEMPLATE) - 1;
      Measurements.print(
          "write requests for %,d grants".formatted(2 * tenants), (double) grants, "");
      Measurements.print("write requests for the template's status", (double) statuses, "");

      Thread.sleep(10_000);
      Testbed.stop(first);
      cluster.runGrantline();
      Thread.sleep(10_000);
      long all = cluster.writesTo(Kind.REFERENCE_GRANT) + cluster.writesTo(Kind.GRANT_TEMPLATE);
      Measurements.print(
          "write requests at rest and after a restart", (double) (all - grants - statuses - 1), "");
    }
  }
}
