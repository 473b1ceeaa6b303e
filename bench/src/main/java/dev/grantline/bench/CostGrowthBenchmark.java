package dev.grantline.bench;

import static dev.grantline.schemas.Kind.PROFILE;
import static dev.grantline.schemas.Kind.REFERENCE_GRANT;
import static dev.grantline.schemas.Kind.REGISTRY;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.RELEASE_BINDING;
import static dev.grantline.schemas.Kind.TARGET;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Offsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;

/**
 * How the topology's time grows with what one tenant controls. Each shape is evaluated at some size
 * and at four times that. A linear cost then grows fourfold, and a quadratic one sixteenfold.
 */
final class CostGrowthBenchmark {
  private static final String TENANT = "tenant";
  private static final ObjectId APP = RELEASE.id(TENANT, "app");

  private final SimulatedBridge bridge;
  private final Offsets offsets;
  private final double scale;
  private int clusters;

  private CostGrowthBenchmark(SimulatedBridge bridge, Offsets offsets, double scale) {
    this.bridge = bridge;
    this.offsets = offsets;
    this.scale = scale;
  }

  static void run(Testbed site, double scale) throws Exception {
    site.role("topology");
    try (SimulatedBridge bridge = new SimulatedBridge(site.topics(), Testbed.CLUSTER);
        Offsets offsets = new Offsets(site.topics().kafka())) {
      CostGrowthBenchmark shapes = new CostGrowthBenchmark(bridge, offsets, scale);
      shapes.compare("n from entries, every kind under to", 1_500, false, n -> grant(n, 12));
      shapes.compare("n from entries, n to entries", 1_500, false, n -> grant(n, n));
      shapes.compare("n selector terms, n/10 Targets", 4_000, false, CostGrowthBenchmark::terms);
      shapes.compare("n labels, n/10 Profiles", 5_000, false, CostGrowthBenchmark::labels);
      shapes.compare(
          "n Profiles, n Targets, in a snapshot", 1_000, true, CostGrowthBenchmark::pairs);
      shapes.compare("n Profiles, n Targets, one by one", 1_000, false, CostGrowthBenchmark::pairs);
      shapes.compare(
          "n bindings of one Profile and Target", 1_000, false, CostGrowthBenchmark::duplicates);
    }
  }

  private void compare(
      String what, int size, boolean inSnapshot, IntFunction<List<SampleObject>> shape)
      throws Exception {
    int n = Math.max(10, (int) (size * scale));
    // The first run only warms the JVM up, which would otherwise flatter the ratio.
    seconds(shape.apply(n), inSnapshot);
    double small = seconds(shape.apply(n), inSnapshot);
    double large = seconds(shape.apply(4 * n), inSnapshot);
    Measurements.print(what + ": n = " + n, small, "s");
    Measurements.print("  four times as many", large / small, "times as long");
  }

  /** From the first record to the last result, in a cluster that had no objects. */
  private double seconds(List<SampleObject> objects, boolean inSnapshot) throws Exception {
    String cluster = "shape-" + clusters++;
    return Measurements.seconds(
        () -> {
          bridge.snapshot(cluster, inSnapshot ? objects : List.of());
          if (!inSnapshot) {
            bridge.createAll(cluster, objects);
            bridge.commit();
          }
          Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
        });
  }

  private static List<SampleObject> grant(int from, int to) {
    SampleObject grant = SampleObject.of(REFERENCE_GRANT.id(TENANT, "wide"));
    IntStream.range(0, from).forEach(n -> grant.from(RELEASE, "team-" + n));
    IntStream.range(0, to).forEach(n -> grant.to(Kind.SOLAR.get(n % Kind.SOLAR.size())));
    return List.of(grant);
  }

  /** Every Target meets every term, so no term can be skipped. */
  private static List<SampleObject> terms(int count) {
    SampleObject profile = profile(0);
    ArrayNode terms = profile.json().withArray("/spec/targetSelector/matchExpressions");
    for (int n = 0; n < count; n++) {
      terms.addObject().put("key", "key-" + n).put("operator", "DoesNotExist");
    }
    return Stream.concat(
            Stream.of(profile),
            IntStream.range(0, count / 10).mapToObj(CostGrowthBenchmark::target))
        .toList();
  }

  /** One Target has all the labels, and each Profile selects it by another. */
  private static List<SampleObject> labels(int count) {
    SampleObject target = target(0);
    IntStream.range(0, count).forEach(n -> target.labelled("key-" + n, "set"));
    return Stream.concat(
            Stream.of(target),
            IntStream.range(0, count / 10).mapToObj(n -> profile(n).selecting("key-" + n, "set")))
        .toList();
  }

  /** Each Profile selects one Target, by a label that all have and by one that only it has. */
  private static List<SampleObject> pairs(int count) {
    List<SampleObject> objects = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      objects.add(profile(n).selecting("env", "prod").selecting("site", "site-" + n));
      objects.add(target(n).labelled("env", "prod").labelled("site", "site-" + n));
    }
    return objects;
  }

  private static List<SampleObject> duplicates(int count) {
    SampleObject profile = profile(0);
    SampleObject target = target(0);
    List<SampleObject> objects = new ArrayList<>(List.of(profile, target));
    for (int n = 0; n < count; n++) {
      SampleObject binding =
          SampleObject.of(RELEASE_BINDING.id(TENANT, "copy-" + n), target.id(), APP);
      binding
          .json()
          .withArray("/metadata/ownerReferences")
          .addObject()
          .put("apiVersion", Kind.API_VERSION)
          .put("kind", PROFILE.toString())
          .put("name", profile.id().getName())
          .put("uid", SimulatedBridge.uidOf(profile.id()))
          .put("controller", true);
      objects.add(binding);
    }
    return objects;
  }

  private static SampleObject profile(int n) {
    return SampleObject.of(PROFILE.id(TENANT, "profile-" + n), APP);
  }

  private static SampleObject target(int n) {
    return SampleObject.of(TARGET.id(TENANT, "site-" + n), REGISTRY.id(TENANT, "charts"));
  }
}
