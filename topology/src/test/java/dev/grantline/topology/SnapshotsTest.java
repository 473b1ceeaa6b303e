package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.Revocation;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SnapshotsTest extends TopologyTestBase {
  private final ObjectDraft version = componentVersion("catalog/v1", "podinfo");
  private final ObjectDraft release = release("team/app", "catalog/v1");
  private final ObjectDraft grant = grant("catalog/g", RELEASE, "team", COMPONENT_VERSION);

  @Test
  void nothingIsJudgedBeforeTheEndMarker() {
    log.beginFull(Kind.SOLAR);
    log.put(release, version, grant);
    assertThat(cluster.results.desired()).isEmpty();
    assertThat(cluster.results.trail()).isEmpty();
    log.end();
    assertThat(cluster.accessHistory()).containsExactly("GRANTED, as Release team/app was CREATED");
    assertThat(cluster.progress().getKnown()).isTrue();
  }

  @Test
  void snapshotThatWasCutShortCountsForNothing() {
    log.snapshot(release, version, grant);
    log.beginDiff(Kind.SOLAR);
    log.delete(grant);
    log.put(SolarObjects.renderArtifact("team/chart", "infra/harbor"));

    log.beginDiff(Kind.ESSENTIAL);
    log.end();
    log.put(release.generation(2));

    assertThat(cluster.reasons(release)).containsExactly("Resolved");
    assertThat(cluster.accessHistory()).hasSize(1);
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void emptyDiffKeepsEverythingAndRecordsTheGap() {
    log.snapshot(release, version, grant);
    Instant lastHeard = log.time();
    log.beginDiff(List.of(RELEASE));
    log.end();
    assertThat(cluster.lastWritten).containsExactly(Aspect.PROGRESS.key(log.cluster()));
    assertThat(cluster.results.trail(Gap.class))
        .containsExactly(new Gap(lastHeard, List.of(RELEASE.qualifiedName())));
  }

  @Test
  void diffRevokesWhatWasDeletedMeanwhile() {
    log.snapshot(release, version, grant);
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(grant);
    assertThat(cluster.reasons(release)).containsExactly("Resolved");
    log.end();
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.results.trail(Revocation.class))
        .singleElement()
        .matches(revocation -> revocation.getCause().getInSnapshot());
  }

  @Test
  void fullSnapshotPrunesGrantsAndObjectsThatItDoesNotName() {
    ObjectDraft other = release("team/other", "catalog/v1");
    log.snapshot(release, other, version, grant);
    log.snapshot(release, version);
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.status(other)).isNull();
  }

  @Test
  void fullSnapshotPrunesOnlyTheKindsThatItCovers() {
    ObjectDraft binding = releaseBinding("team/b", "one", "app");
    log.snapshot(release, binding, grant);
    log.beginFull(List.of(RELEASE));
    log.end();
    assertThat(cluster.status(release)).isNull();
    assertThat(cluster.status(binding)).isNotNull();
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void unchangedFullSnapshotRestatesDesiredStateButNoAccess() {
    log.snapshot(release, version, grant);
    log.snapshot(release, version, grant);
    assertThat(cluster.lastWritten).contains(Aspect.STATUS.key(log.cluster(), release.id()));
    assertThat(cluster.accessHistory()).hasSize(1);
  }

  @Test
  void retirementEndsAllAccessWithoutAlerts() {
    ObjectDraft profile = profile("team/p", "app");
    log.snapshot(release, grant, profile, releaseBinding("team/b", "one", "app").ownedBy(profile));
    log.retire();
    assertThat(OpenAccesses.after(cluster.results.trail()))
        .isEqualTo(new OpenAccesses(Set.of(), Set.of()));
    assertThat(cluster.results.desired()).containsOnlyKeys(Aspect.PROGRESS.key(log.cluster()));
    assertThat(cluster.alerts).isEmpty();
  }

  @Test
  void clustersNeverMixEvenIfOneNameStartsTheOther() {
    SimulatedCluster other = new SimulatedCluster(driver, log.cluster() + "/ReferenceGrant");
    log.beginFull(Kind.SOLAR);
    log.put(release, version, grant);
    other.log.snapshot(release, version);
    log.end();
    assertThat(other.reasons(release)).containsExactly("NotGranted");
    assertThat(cluster.reasons(release)).containsExactly("Resolved");
    log.retire();
    other.log.put(grant);
    assertThat(other.reasons(release)).containsExactly("Resolved");
  }
}
