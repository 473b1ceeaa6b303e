package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.Revocation;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RevocationsTest extends TopologyTestBase {
  private final ObjectDraft release = release("team/app", "catalog/v1");
  private final ObjectDraft grant = grant("catalog/g", RELEASE, "team", COMPONENT_VERSION);
  private final ObjectDraft successor = grant("catalog/next", RELEASE, "team", COMPONENT_VERSION);

  @Test
  void deletingTheLastGrantSendsOneCloudEvent() throws IOException {
    log.snapshot(release, grant);
    log.delete(grant);
    JsonNode event = onlyAlert();
    assertThat(event.at("/specversion").asText()).isEqualTo("1.0");
    assertThat(event.at("/type").asText()).isEqualTo("dev.grantline.revocation.v1");
    assertThat(event.at("/source").asText()).isEqualTo("/grantline/clusters/" + log.cluster());
    assertThat(event.at("/subject").asText()).isEqualTo("catalog/g");
    assertThat(event.at("/time").asText()).isEqualTo(log.time().toString());
    assertThat(event.at("/data/action").asText()).isEqualTo("Deleted");
    assertThat(event.at("/data/sample/0/name").asText()).isEqualTo("app");
    assertThat(cluster.results.trail(AccessChange.class).get(1).getRevocation())
        .isEqualTo(event.at("/id").asText());
  }

  @Test
  void handoverBetweenGrantsIsNoChangeToAccess() {
    log.snapshot(release, grant);
    log.put(successor);
    log.delete(grant);
    assertThat(cluster.accessHistory()).containsExactly("GRANTED, as Release team/app was CREATED");
    assertThat(cluster.results.trail(PermissionChange.class)).hasSize(3);
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void handoverWithinOneSnapshotIsNoneEither() {
    log.snapshot(release, grant);
    log.snapshot(release, successor);
    log.snapshot(release, successor.uid("recreated"));
    assertThat(cluster.accessHistory()).hasSize(1);
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void briefRevocationIsNotSwallowed() {
    log.snapshot(release, grant);
    log.delete(grant);
    log.put(grant);
    log.delete(release);
    assertThat(cluster.accessHistory())
        .containsExactly(
            "GRANTED, as Release team/app was CREATED",
            "REVOKED, as ReferenceGrant catalog/g was DELETED",
            "GRANTED, as ReferenceGrant catalog/g was CREATED",
            "ENDED, as Release team/app was DELETED");
  }

  @Test
  void restoredRevocationIsRecordedButNotSentAgain() {
    log.snapshot(release, grant);
    cluster.restore(() -> log.delete(grant));
    assertThat(cluster.results.trail(Revocation.class)).hasSize(1);
    assertThat(cluster.results.desired(Revocation.class)).isEmpty();
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void largeFanOutIsStillOneSmallCloudEvent() throws IOException {
    log.snapshot(grant);
    IntStream.range(0, 300).forEach(i -> log.put(release("team/app-" + i, "catalog/v1")));
    log.delete(grant);
    JsonNode event = onlyAlert();
    assertThat(event.at("/data/affected/Release").asInt()).isEqualTo(300);
    assertThat(event.at("/data/sample")).hasSize(20);
    assertThat(cluster.progress().getRefusedReferences()).isEqualTo(300);
  }

  @Test
  void narrowingTenThousandEntriesRevokesOnlyThoseRemoved() throws IOException {
    List<GrantFrom> teams =
        IntStream.range(0, 10_000).mapToObj(i -> SolarObjects.from(RELEASE, "team-" + i)).toList();
    List<GrantTo> versions = List.of(SolarObjects.to(COMPONENT_VERSION));
    ObjectDraft kept = release("team-1/app", "catalog/v1");
    ObjectDraft dropped = release("team-9999/app", "catalog/v1");
    log.snapshot(kept, dropped, grant("catalog/g", teams, versions));
    log.put(grant("catalog/g", teams.subList(0, 9_000), versions));
    assertThat(cluster.reasons(kept)).containsExactly("NotFound");
    assertThat(cluster.reasons(dropped)).containsExactly("NotGranted");
    JsonNode event = onlyAlert();
    assertThat(event.at("/data/action").asText()).isEqualTo("Updated");
    assertThat(event.at("/data/permissionsLost").asInt()).isEqualTo(1_000);
    assertThat(event.at("/data/permissions")).hasSize(100);
  }

  private JsonNode onlyAlert() throws IOException {
    assertThat(cluster.alerts).hasSize(1);
    return new ObjectMapper().readTree(cluster.alerts.get(0).value());
  }
}
