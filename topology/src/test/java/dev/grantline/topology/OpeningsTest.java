package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpeningsTest extends TopologyTestBase {
  private final ObjectDraft release = release("team/app", "catalog/v1");
  private final ObjectDraft grant =
      grant("catalog/g", Kind.RELEASE, "team", Kind.COMPONENT_VERSION);

  @Test
  void aNewPermissionSendsOneCloudEventThoughNothingUsesIt() throws IOException {
    log.snapshot();
    log.put(grant);

    JsonNode event = onlyOpening();
    assertThat(event.at("/type").asText()).isEqualTo("dev.grantline.opening.v1");
    assertThat(event.at("/subject").asText()).isEqualTo("catalog/g");
    assertThat(event.at("/time").asText()).isEqualTo(log.time().toString());
    assertThat(event.at("/data/action").asText()).isEqualTo("Created");
    assertThat(event.at("/data/permissionsOpened").asInt()).isOne();
    assertThat(event.at("/data/affected")).isEmpty();
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void itCountsWhatGainsAccess() throws IOException {
    log.snapshot(release);
    log.put(grant);

    assertThat(onlyOpening().at("/data/affected/Release").asInt()).isOne();
  }

  @Test
  void noneIsSentForAFirstSnapshotARestartOrARestore() {
    log.snapshot(release, grant);
    log.snapshot(release, grant);
    log.delete(grant);
    cluster.restore(() -> log.put(grant));

    assertThat(cluster.openings).isEmpty();
  }

  @Test
  void noneIsSentForAPermissionThatAnotherGrantCovers() {
    log.snapshot(grant);
    log.put(grant("catalog/second", Kind.RELEASE, "team", Kind.COMPONENT_VERSION));

    assertThat(cluster.openings).isEmpty();
  }

  @Test
  void aGrantThatAppearedInAGapIsAnOpeningThatSaysSo() throws IOException {
    log.snapshot(release);
    log.snapshot(release, grant);

    assertThat(onlyOpening().at("/data/inSnapshot").asBoolean()).isTrue();
  }

  @Test
  void anEditThatSwapsANamespaceSendsOneOfEachWithDifferentIds() throws IOException {
    log.snapshot(grant);
    log.put(grant("catalog/g", Kind.RELEASE, "other", Kind.COMPONENT_VERSION));

    JsonNode opening = onlyOpening();
    assertThat(opening.at("/data/permissions/0/from/namespace").asText()).isEqualTo("other");
    assertThat(cluster.alerts).hasSize(1);
    assertThat(new ObjectMapper().readTree(cluster.alerts.get(0).value()).at("/id"))
        .isNotEqualTo(opening.at("/id"));
  }

  @Test
  void manyPermissionsAreStillOneSmallCloudEvent() throws IOException {
    List<GrantFrom> teams =
        IntStream.range(0, 1_000)
            .mapToObj(i -> SolarObjects.from(Kind.RELEASE, "team-" + i))
            .toList();
    log.snapshot();
    log.put(grant("catalog/g", teams, List.of(SolarObjects.to(Kind.COMPONENT_VERSION))));

    JsonNode event = onlyOpening();
    assertThat(event.at("/data/permissionsOpened").asInt()).isEqualTo(1_000);
    assertThat(event.at("/data/permissions")).hasSize(100);
  }

  private JsonNode onlyOpening() throws IOException {
    assertThat(cluster.openings).hasSize(1);
    return new ObjectMapper().readTree(cluster.openings.get(0).value());
  }
}
