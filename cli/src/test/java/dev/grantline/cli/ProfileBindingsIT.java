package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.releaseBinding;
import static dev.grantline.cli.harness.SolarObjects.target;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.WriteHistory;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code --write all} does for Profiles, with the documented rights. */
@EndToEnd
@NeedsKubernetes
class ProfileBindingsIT {
  private static TestCluster hub;

  private ThreeTenants rollout;

  @BeforeAll
  static void start(TestCluster cluster, Installation grantline) {
    hub = cluster;
    Path kubeconfig =
        hub.kubeconfigWith("grantline-read", "grantline-write-status", "grantline-write-all");
    grantline.run(hub, "--kubeconfig=" + kubeconfig, "--write=all");
  }

  @BeforeEach
  void rollOut() {
    rollout = ThreeTenants.in(hub).awaitResolved(hub);
  }

  @Test
  void bindsEachSelectedTargetWhileItIsSelected() {
    ObjectId west =
        hub.create(target(rollout.user(), "west", rollout.registry()).label("stage", "live"));
    ObjectId profile =
        hub.create(everywhere().with("/spec/targetSelector", "{matchLabels: {stage: 'live'}}"));

    StoredObject binding = awaitOwned(1).get(0);
    assertThat(binding.at("/spec/targetRef/name")).isEqualTo("west");
    assertThat(binding.at("/spec/targetRef/namespace")).isEqualTo(rollout.user());
    assertThat(binding.at("/spec/releaseRef/name")).isEqualTo("app");
    assertThat(binding.at("/metadata/ownerReferences/0/uid")).isEqualTo(uid(profile));
    awaitMatches(profile, "1");

    hub.patch(west, "{metadata: {labels: {stage: 'retired'}}}");
    awaitOwned(0);
    awaitMatches(profile, "");
  }

  @Test
  void adoptsABindingThatTheProfileAlreadyOwns() {
    ObjectId profile =
        hub.create(
            everywhere()
                .with("/spec/targetSelector", "{matchExpressions: [{key: 'a', operator: 'Is'}]}"));
    ObjectId solars = createSolars(profile);
    hub.await(solars, "TargetResolved", "Resolved");

    try (WriteHistory history = hub.recordWrites()) {
      hub.patch(profile, "{spec: {targetSelector: null}}");
      awaitMatches(profile, "1");
      hub.create(target(rollout.user(), "later", rollout.registry()));

      assertThat(awaitOwned(2)).extracting(StoredObject::id).contains(solars);
      assertThat(history.writes())
          .filteredOn(write -> Kind.RELEASE_BINDING.is(write.id()))
          .allMatch(write -> write.at("/spec/targetRef/name").equals("later"));
    }
  }

  @Test
  void ofTwoBindingsToATargetItDeletesItsOwn() {
    ObjectId profile = hub.create(everywhere());
    awaitOwned(1);

    ObjectId solars = createSolars(profile);

    assertThat(awaitOwned(1)).extracting(StoredObject::id).containsExactly(solars);
  }

  @Test
  void replacesABindingThatIsTerminating() {
    hub.create(everywhere());
    ObjectId first = awaitOwned(1).get(0).id();
    hub.patch(first, "{metadata: {finalizers: ['example.com/hold']}}");

    hub.delete(first);

    assertThat(awaitOwned(2))
        .filteredOn(binding -> binding.at("/metadata/deletionTimestamp").isEmpty())
        .hasSize(1);
    hub.patch(first, "{metadata: {finalizers: null}}");
    assertThat(awaitOwned(1)).extracting(StoredObject::id).doesNotContain(first);
  }

  @Test
  void carriesAChangedReleaseIntoItsBindings() {
    ObjectId profile = hub.create(everywhere());
    ObjectId binding = awaitOwned(1).get(0).id();

    hub.patch(profile, "{spec: {releaseRef: {name: 'next'}}}");

    eventually(() -> assertThat(hub.get(binding).at("/spec/releaseRef/name")).isEqualTo("next"));
  }

  @Test
  void aDeletedProfileLeavesNoBindingOfItsOwn() {
    ObjectId profile = hub.create(everywhere());
    awaitOwned(1);

    hub.delete(profile);

    awaitOwned(0);
    assertThat(bindings()).extracting(StoredObject::id).containsExactly(rollout.binding());
  }

  @Test
  void aRevocationDeletesTheProfilesBindingsAndOnlyRefusesOthers() {
    hub.create(everywhere());
    awaitOwned(1);

    hub.delete(rollout.targetGrant());

    awaitOwned(0);
    hub.await(rollout.binding(), "TargetResolved", "NotGranted");
  }

  private ObjectDraft everywhere() {
    return profile(rollout.provider(), "everywhere", rollout.release());
  }

  private ObjectId createSolars(ObjectId profile) {
    return hub.create(
        releaseBinding("solars-x7k2p", rollout.release(), rollout.target())
            .controlledBy(profile, uid(profile)));
  }

  private List<StoredObject> awaitOwned(int count) {
    eventually(() -> assertThat(owned()).hasSize(count));
    return owned();
  }

  private List<StoredObject> owned() {
    return bindings().stream().filter(binding -> !binding.id().equals(rollout.binding())).toList();
  }

  private List<StoredObject> bindings() {
    return hub.list(Kind.RELEASE_BINDING, rollout.provider());
  }

  private static void awaitMatches(ObjectId profile, String count) {
    eventually(() -> assertThat(hub.get(profile).at("/status/matchedTargets")).isEqualTo(count));
  }

  private static String uid(ObjectId id) {
    return hub.get(id).at("/metadata/uid");
  }
}
