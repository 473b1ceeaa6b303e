package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.RENDER_ARTIFACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Gap;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DamagedLogTest extends TopologyTestBase {
  private final ObjectDraft version = componentVersion("catalog/v1", "podinfo");
  private final ObjectDraft release = release("team/app", "catalog/v1");
  private final ObjectDraft grant = grant("catalog/g", RELEASE, "team", COMPONENT_VERSION);

  @BeforeEach
  void startResolved() {
    log.snapshot(release, version, grant);
  }

  @Test
  void holeMakesTheClusterUnknownAndParksWhatFollows() {
    log.lose(() -> log.delete(grant));
    log.delete(version);
    assertThat(cluster.progress().getKnown()).isFalse();
    assertThat(cluster.progress().getWantsFullSnapshot()).isTrue();
    assertThat(cluster.reasons(release)).containsExactly("Resolved");
    assertThat(cluster.reasonsForParking()).containsExactly("follows a hole in its cluster's log");
  }

  @Test
  void fullSnapshotHealsTheHoleAndAdmitsTheGapFromItsStart() {
    Instant lastApplied = log.time();
    log.lose(() -> log.delete(grant));
    log.snapshot(release, version);
    assertThat(cluster.progress().getKnown()).isTrue();
    assertThat(cluster.progress().getWantsFullSnapshot()).isFalse();
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.results.trail(Gap.class))
        .extracting(Gap::getSince)
        .containsExactly(lastApplied);
  }

  @Test
  void neitherDiffNorSnapshotOfMinorKindHeals() {
    log.lose(() -> log.delete(grant));
    log.beginDiff(Kind.SOLAR);
    log.end();
    log.beginFull(List.of(RENDER_ARTIFACT));
    log.end();
    assertThat(cluster.progress().getKnown()).isFalse();
  }

  @Test
  void healingPrunesWhatOnlyAnUnfinishedSnapshotNamed() {
    ObjectDraft fleeting = release("team/fleeting", "catalog/v1");
    log.beginDiff(Kind.ESSENTIAL);
    log.put(fleeting);
    log.lose(log::end);
    log.snapshot(release, version, grant);
    assertThat(cluster.status(fleeting)).isNull();
    assertThat(cluster.accessHistory()).hasSize(1);
  }

  @Test
  void staleCopyOfGrantDoesNotUndoItsDeletion() {
    log.put(grant);
    ChainedLog.Entry copy = log.last();
    log.delete(grant);
    cluster.send(copy);
    log.put(release.generation(2));
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.progress().getKnown()).isTrue();
    assertThat(cluster.reasonsForParking())
        .containsExactly("older than the end of its cluster's log");
  }

  @Test
  void undecodableRecordIsParkedAndDoubtedUntilTheChainGoesOn() {
    byte[] junk = {1, 2, 3};
    cluster.send(new ChainedLog.Entry(Keys.of(log.cluster()), junk));
    assertThat(cluster.deadLetters.get(0).value()).isEqualTo(junk);
    assertThat(cluster.progress().getWantsFullSnapshot()).isTrue();
    log.delete(grant);
    assertThat(cluster.progress().getWantsFullSnapshot()).isFalse();
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
  }

  @Test
  void recordWithoutKeyOrValueHarmsNoCluster() {
    cluster.send(new ChainedLog.Entry(null, null));
    assertThat(cluster.deadLetters).hasSize(1);
    assertThat(cluster.lastWritten).isEmpty();
  }

  @Test
  void eventUnderAnotherKeyIsParked() {
    log.lose(() -> log.delete(grant));
    cluster.send(new ChainedLog.Entry(Keys.of(log.cluster(), "other"), log.last().value()));
    assertThat(cluster.reasonsForParking()).containsExactly("the key is not that of the event");
    assertThat(cluster.reasons(release)).containsExactly("Resolved");
  }
}
