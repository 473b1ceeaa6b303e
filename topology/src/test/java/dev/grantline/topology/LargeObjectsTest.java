package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Revocation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Objects as large as etcd stores are ordinary, and no record of them outgrows Kafka's default. */
class LargeObjectsTest extends TopologyTestBase {
  private static final int KAFKAS_DEFAULT = 1 << 20;
  private static final String LONG = "x".repeat(56);

  @AfterEach
  void everyRecordFits() {
    assertThat(driver.largestChangelogRecord()).isLessThan(KAFKAS_DEFAULT);
    assertThat(log.entries()).allMatch(entry -> entry.value().length < KAFKAS_DEFAULT);
    assertThat(driver.storeKeys()).noneMatch(key -> key.startsWith("state long/"));
  }

  @Test
  void aWideGrantPermitsByItsLastEntryAndIsRevokedInOneAlert() {
    List<GrantFrom> from =
        IntStream.range(0, 12_000)
            .mapToObj(n -> SolarObjects.from(Kind.RELEASE, LONG + n))
            .toList();
    ObjectDraft wide =
        grant(
            "catalog/g",
            from,
            List.of(SolarObjects.to(Kind.COMPONENT_VERSION), SolarObjects.to(Kind.TARGET)));
    ObjectDraft release = release(LONG + "11999/app", "catalog/v1");
    log.snapshot(release, componentVersion("catalog/v1", "app"), wide);
    assertThat(cluster.reasons(release)).containsExactly("Resolved");

    log.delete(wide);

    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.alerts).hasSize(1);
    assertThat(cluster.results.trail(Revocation.class))
        .extracting(Revocation::getPermissionsLost)
        .containsExactly(24_000);
  }

  @Test
  void aTargetWithAMegabyteOfLabelsIsSelectedByAnyOfThem() {
    Map<String, String> labels = new TreeMap<>();
    IntStream.range(0, 9_000).forEach(n -> labels.put(LONG + n, LONG));
    ObjectDraft target =
        new ObjectDraft(
            ObjectState.newBuilder(target("team/t", "r").state()).setLabels(labels).build());
    log.snapshot(profile("team/p", "app").selecting(LONG + 8_999, "In", LONG));

    log.put(target);
    assertThat(cluster.bindingWrites()).containsExactly("bind app to team/t");

    log.put(target.withoutLabels());
    assertThat(cluster.bindingWrites()).isEmpty();
  }
}
