package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.registryBinding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.sink.OwnConditions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@EndToEnd
@NeedsKubernetes
class UninstallIT {
  private TestCluster hub;
  private ThreeTenants rollout;
  private ObjectId profile;
  private ObjectId registryBinding;

  @BeforeEach
  void leaveConditionsBehind(TestCluster hub) {
    this.hub = hub;
    rollout = ThreeTenants.in(hub);
    profile = hub.create(profile(rollout.provider(), "all", rollout.release()));
    registryBinding = hub.create(registryBinding("pull", rollout.registry(), rollout.target()));
    hub.patchStatus(profile, "{matchedTargets: 1}");
    setConditions(profile, "TargetsMatched");
    setConditions(rollout.binding(), "Theirs", "TargetResolved");
    setConditions(registryBinding, "TargetResolved");
    setConditions(rollout.release(), "ComponentVersionResolved");
  }

  @Test
  void removesWhatTheDryRunListedWithNoMoreRightsThanASinkHas(Installation grantline) {
    grantline.set(
        "KUBECONFIG", hub.kubeconfigWith("grantline-read", "grantline-write-status").toString());
    List<StoredObject> before = all();

    CommandResult dryRun = grantline.command("uninstall", "--dry-run", "-o", "csv");

    assertThat(dryRun.succeeded().lines().filter(row -> row.contains(rollout.provider() + ",")))
        .containsExactly(
            "hub,Profile,%s,all,TargetsMatched".formatted(rollout.provider()),
            "hub,RegistryBinding,%s,pull,TargetResolved".formatted(rollout.provider()),
            "hub,ReleaseBinding,%s,by-hand,TargetResolved".formatted(rollout.provider()));
    assertThat(all()).isEqualTo(before);

    assertThat(grantline.command("uninstall", "-o", "csv").succeeded()).isEqualTo(dryRun.out());

    assertThat(hub.get(profile).json().path("status")).hasToString("{\"matchedTargets\":1}");
    assertThat(hub.get(rollout.binding()).reasons()).containsExactly("Theirs");
    assertThat(hub.get(registryBinding).reasons()).isEmpty();
    assertThat(hub.get(rollout.release())).isIn(before);
  }

  @Test
  void withoutTheRightToWriteItNamesTheClusterAndTheRemedy(Installation grantline) {
    CommandResult result =
        grantline.command("uninstall", "--kubeconfig", hub.kubeconfigWith("grantline-read"));

    assertThat(result.error()).contains("Cluster hub", "403", "deploy/rbac.yaml");
  }

  @Test
  void aConditionThatAnotherWriterAddsMeanwhileIsKept() throws InterruptedException {
    try (Api api = connect()) {
      OwnConditions conditions = new OwnConditions(api);
      List<OwnConditions.Found> found = conditions.find();
      setConditions(rollout.binding(), "Theirs", "TargetResolved", "Late");
      hub.delete(registryBinding);

      conditions.remove(found, removed -> {});
    }

    assertThat(hub.get(rollout.binding()).reasons()).containsExactly("Theirs", "Late");
  }

  @Test
  void aWriterThatKeepsPuttingItBackIsReported() throws InterruptedException {
    try (Api api = connect()) {
      OwnConditions conditions = new OwnConditions(api);
      List<OwnConditions.Found> found = conditions.find();

      assertThatThrownBy(
              () -> conditions.remove(found, removed -> setConditions(profile, "TargetsMatched")))
          .hasMessageContainingAll("TargetsMatched", "Stop this cluster's sink");
    }
  }

  private Api connect() {
    return new Cluster(TestCluster.NAME, new Kubeconfig(hub.kubeconfig()), TestCluster.NAME)
        .connect();
  }

  private List<StoredObject> all() {
    return Stream.of(profile, registryBinding, rollout.binding(), rollout.release())
        .map(hub::get)
        .toList();
  }

  /** Each has its type as its reason. */
  private void setConditions(ObjectId object, String... types) {
    String condition =
        "{type: '%1$s', reason: '%1$s', status: 'True', message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}";
    hub.patchStatus(
        object, "{conditions: " + Stream.of(types).map(condition::formatted).toList() + "}");
  }
}
