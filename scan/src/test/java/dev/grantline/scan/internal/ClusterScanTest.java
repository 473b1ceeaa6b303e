package dev.grantline.scan.internal;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import dev.grantline.audit.ExportFixture;
import dev.grantline.audit.Json;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RandomHistory;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClusterScanTest {
  private static final ObjectDraft VERSIONS =
      grant(
          "catalog/versions",
          List.of(SolarObjects.from(Kind.RELEASE, "red"), SolarObjects.from(Kind.RELEASE, "idle")),
          List.of(SolarObjects.to(Kind.COMPONENT_VERSION)));

  private static final List<ObjectDraft> CLUSTER =
      List.of(
          VERSIONS,
          release("red/app", "catalog/v1"),
          release("red/web", "catalog/v2"),
          release("blue/app", "catalog/v1"));

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aScanEqualsTheLogsAnswerForTheSameState(long seed, @TempDir Path directory) {
    ChainedLog log = new ChainedLog("hub");
    RandomHistory history = new RandomHistory(seed, log);
    Map<Instant, ScanResult> scans = new TreeMap<>();
    for (int step = 0; step < 150; step++) {
      history.step();
      scans.put(log.time(), ClusterScan.of(listed(history.objects()), Filter.NONE));
    }

    long compared =
        new ExportFixture(directory)
            .ask(
                log,
                queries -> {
                  scans.forEach(
                      (time, scan) -> assertSame(scan, Window.at(time, log.time()), queries));
                  return scans.values().stream()
                      .flatMap(scan -> scan.items().stream())
                      .map(ScanResult.Item::state)
                      .distinct()
                      .count();
                });

    assertThat(compared).as("states compared").isEqualTo(3);
  }

  private static void assertSame(ScanResult scan, Window at, Queries queries) {
    assertThat(scan.items())
        .map(
            item ->
                new Edge(
                    item.cluster(),
                    item.from(),
                    item.to(),
                    item.state(),
                    item.references(),
                    item.grants()))
        .containsExactlyInAnyOrderElementsOf(Edge.at(Filter.NONE, at, queries).items());
    assertThat(scan.items().stream().flatMap(item -> item.objects().stream()))
        .hasSameElementsAs(
            Stream.concat(
                    queries.access(Filter.NONE, at).items().stream().map(Access::from),
                    Refused.at(Filter.NONE, at, Page.ALL, queries).items().stream()
                        .map(Refused::from))
                .toList());
  }

  @Test
  void aKindThatCouldNotBeReadIsNeverTakenForEmpty() {
    assertThat(states(without(Kind.RELEASE)))
        .isEqualTo(Map.of("red", "Unknown", "idle", "Unknown"));
    assertThat(states(without(Kind.REFERENCE_GRANT)))
        .isEqualTo(Map.of("red", "Unknown", "blue", "Unknown"));
    assertThat(states(without(Kind.TARGET)))
        .isEqualTo(Map.of("red", "Used", "idle", "Unused", "blue", "Refused"));
    assertThat(without(Kind.TARGET).unread())
        .containsExactly(new ScanResult.Unread("hub", List.of("Target"), "forbidden"));
  }

  @Test
  void filtersKeepWhatTheyKeepInAnAudit() {
    assertThat(states(scan("blue", null, null))).containsOnlyKeys("blue");
    assertThat(states(scan(null, null, "catalog/versions"))).containsOnlyKeys("red", "idle");
    assertThat(states(scan(null, "Release/app", null))).containsOnlyKeys("red", "blue");
    assertThat(scan(null, "Release/red/web", null).items())
        .singleElement()
        .returns(1L, ScanResult.Item::references)
        .returns(List.of("versions"), ScanResult.Item::grants);
  }

  @Test
  void itSaysWhatLintWouldOfTheGrantsThatAFilterKeeps() {
    ListedCluster cluster =
        listed(
            Stream.of(
                    grant("user/targets", Kind.PROFILE, "provider", Kind.TARGET),
                    grant("typo/wild", Kind.RELEASE, "*", Kind.COMPONENT_VERSION))
                .map(ObjectDraft::state)
                .toList());

    assertThat(ClusterScan.of(cluster, Filter.NONE).findings())
        .map(finding -> finding.type() + " " + finding.grant())
        .containsExactly("Invalid typo/wild", "ProfileWithoutBinding user/targets");
    for (var kept : Map.of("provider", "user/targets", "typo", "typo/wild").entrySet()) {
      assertThat(
              ClusterScan.of(cluster, Filter.of(List.of(), kept.getKey(), null, null, null))
                  .findings())
          .map(ScanResult.GrantFinding::grant)
          .containsExactly(kept.getValue());
    }
  }

  private static ScanResult scan(String namespace, String object, String grant) {
    return ClusterScan.of(
        listed(Lists.transform(CLUSTER, ObjectDraft::state)),
        Filter.of(List.of(), namespace, null, object, grant));
  }

  private static ScanResult without(Kind unread) {
    ListedCluster cluster =
        listed(
            CLUSTER.stream().filter(one -> !unread.is(one.id())).map(ObjectDraft::state).toList());
    cluster.unread().put(unread, "forbidden");
    return ClusterScan.of(cluster, Filter.NONE);
  }

  private static Map<String, String> states(ScanResult result) {
    return result.items().stream()
        .collect(toMap(item -> item.from().namespace(), ScanResult.Item::state));
  }

  private static ListedCluster listed(List<ObjectState> objects) {
    ListedCluster cluster = new ListedCluster("hub");
    Interner<Object> shared = Interners.newStrongInterner();
    for (ObjectState object : objects) {
      cluster.add(object, Json.MAPPER.readTree(String.valueOf(object.getSpec())), shared);
    }
    return cluster;
  }
}
