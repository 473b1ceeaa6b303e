package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static dev.grantline.schemas.Kind.PROFILE;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.TARGET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.avro.ObjectId;
import org.junit.jupiter.api.Test;

class ProfilesTest extends TopologyTestBase {
  private final ObjectDraft profile = profile("team/prod", "app").selecting("env", "In", "prod");
  private final ObjectDraft target = target("edge/one", "harbor").label("env", "prod");
  private final ObjectDraft grant = grant("edge/g", PROFILE, "team", TARGET);
  private final ObjectDraft solars =
      releaseBinding("team/solars", "edge/one", "app").ownedBy(profile);

  @Test
  void matchesSelectedTargetsInItsOwnAndGrantingNamespaces() {
    log.snapshot(
        profile,
        grant,
        target,
        target("team/local", "harbor").label("env", "prod"),
        target("edge/test", "harbor").label("env", "test"),
        target("closed/one", "harbor").label("env", "prod"));
    assertThat(cluster.bindingWrites())
        .containsExactlyInAnyOrder("bind app to edge/one", "bind app to team/local");
    assertThat(cluster.status(profile).getMatchedTargets()).isEqualTo(2);
    assertThat(cluster.conditions(profile))
        .containsExactly("TargetsMatched=true Matched: Targets matched: 2");
  }

  @Test
  void adoptsTheBindingThatItAlreadyOwns() {
    log.snapshot(profile, grant, target, solars);
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void deletesItsBindingWhenLabelTargetOrGrantGoes() {
    log.snapshot(profile, grant, target, solars);
    log.put(target.label("env", "test"));
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: NOT_SELECTED");
    log.delete(target);
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: TARGET_GONE");
    log.delete(grant);
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: NOT_GRANTED");
    log.delete(solars);
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void neverTouchesBindingsThatItDoesNotOwn() {
    log.snapshot(profile, grant, target, releaseBinding("team/manual", "edge/one", "app"));
    assertThat(cluster.bindingWrites()).containsExactly("bind app to edge/one");
    log.delete(grant);
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void ofTwoLiveBindingsDeletesGrantlinesEvenIfItIsOlder() {
    log.snapshot(profile, grant, target);
    ObjectDraft ours = cluster.desiredBinding();
    log.put(ours, solars.created(ChainedLog.START));
    assertThat(cluster.bindingWrites())
        .containsExactly("delete " + ours.id().getName() + ": DUPLICATE");
  }

  @Test
  void terminatingBindingIsNoDuplicate() {
    log.snapshot(profile, grant, target);
    log.put(cluster.desiredBinding(), solars.terminating());
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void terminatingBindingIsReplacedUnderAnotherName() {
    log.snapshot(profile, grant, target);
    ObjectDraft ours = cluster.desiredBinding();
    log.put(ours, ours.terminating());
    assertThat(cluster.desiredBinding().id()).isNotEqualTo(ours.id());
  }

  @Test
  void avoidsTakenNamesOnlyWhileTheyAreTaken() {
    log.snapshot(profile, grant, target);
    ObjectId usual = cluster.desiredBinding().id();
    ObjectDraft squatter = releaseBinding(SolarObjects.path(usual), "other", "other");
    log.put(squatter);
    assertThat(cluster.desiredBinding().id()).isNotEqualTo(usual);
    log.delete(squatter);
    assertThat(cluster.desiredBinding().id()).isEqualTo(usual);
  }

  @Test
  void carriesNewReleaseIntoGrantlinesBindingsOnly() {
    log.snapshot(profile, grant, target, solars, target("edge/two", "harbor").label("env", "prod"));
    ObjectDraft ours = cluster.desiredBinding();
    log.put(ours, profile.referring(RELEASE, "next"));
    assertThat(cluster.bindingWrites()).containsExactly("bind next to edge/two");
    assertThat(cluster.desiredBinding().id()).isEqualTo(ours.id());
  }

  @Test
  void invalidSelectorDeletesOnlyBindingsWhoseGrantIsGone() {
    log.snapshot(profile, grant, target, solars, target("edge/unbound", "harbor"));
    log.put(profile.selecting("env", "in", "prod"));
    log.delete(target);
    assertThat(cluster.reasons(profile)).containsExactly("InvalidSelector");
    assertThat(cluster.bindingWrites()).isEmpty();
    log.delete(grant);
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: NOT_GRANTED");
  }

  @Test
  void terminatingProfileCreatesNothing() {
    log.snapshot(profile.terminating(), grant, target);
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void deletedProfileLeavesNoBindingEvenOneThatArrivesLate() {
    log.snapshot(profile, grant, target);
    log.delete(profile);
    log.put(solars);
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: PROFILE_DELETED");
  }

  @Test
  void recreatedProfileGetsItsBindingBeforeTheOldOneGoes() {
    log.snapshot(profile, grant, target, solars);
    log.put(profile.uid("second"));
    assertThat(cluster.bindingWrites()).containsExactly("bind app to edge/one");
    log.put(cluster.desiredBinding());
    assertThat(cluster.bindingWrites()).containsExactly("delete solars: PROFILE_DELETED");
  }

  @Test
  void bindingWhoseOwnerIsNotYetKnownIsLeftAlone() {
    log.snapshot(grant, target, solars);
    assertThat(cluster.bindingWrites()).isEmpty();
    log.put(profile);
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void deletingOneProfileWithoutUidCondemnsNoOthersBindings() {
    ObjectDraft unstored = profile("team/manifest", "app").uid("");
    log.snapshot(unstored);
    log.delete(unstored);
    log.put(solars.ownedBy(profile.uid("")));
    assertThat(cluster.bindingWrites()).isEmpty();
  }

  @Test
  void trailTellsLostGrantFromLostMatch() {
    log.snapshot(profile, target);
    log.put(grant, target.label("env", "test"), target);
    log.delete(grant);
    assertThat(cluster.accessHistory())
        .containsExactly(
            "GRANTED, as ReferenceGrant edge/g was CREATED",
            "ENDED, as Target edge/one was UPDATED",
            "GRANTED, as Target edge/one was UPDATED",
            "REVOKED, as ReferenceGrant edge/g was DELETED");
  }
}
