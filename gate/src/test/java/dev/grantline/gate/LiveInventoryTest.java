package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.RELEASE;
import static dev.grantline.gate.Yaml.ROLLOUTS;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.flatRelease;
import static dev.grantline.gate.Yaml.object;
import static dev.grantline.gate.Yaml.profile;
import static dev.grantline.gate.Yaml.release;
import static dev.grantline.gate.Yaml.target;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.report.Report;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveInventoryTest {
  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new TestRepository(root, TestRepository.ON_PATH).write("grant.yaml", GRANT);
  }

  private static List<ObjectState> held(String... manifests) {
    return Dump.objects(
        Manifests.parse("live", new ByteArrayInputStream(documents(manifests).getBytes(UTF_8))),
        null,
        Normaliser.PLAIN);
  }

  private static Inventory hub(String... manifests) {
    return new Inventory(Map.of("hub", held(manifests)), Map.of());
  }

  @Test
  void deletingAGrantShowsWhatOtherRepositoriesLose() {
    project.branch().delete("grant.yaml");

    assertThat(project.gate().blocks()).isFalse();
    assertThat(blocking(project.gate(hub(GRANT, RELEASE)))).containsExactly("AccessRevoked hub");
    assertThat(project.gate(hub(GRANT, GRANT.replace("releases", "theirs"), RELEASE)).findings())
        .isEmpty();
  }

  @Test
  void filesThatNameNoClusterAreLaidOverThoseThatHoldTheirObjects() {
    Inventory fleet =
        new Inventory(
            Map.of(
                "east", held(GRANT, RELEASE), "west", held(GRANT, RELEASE), "lab", held(RELEASE)),
            Map.of("west", "silent"));

    Report report = project.branch().delete("grant.yaml").gate(fleet);

    assertThat(blocking(report)).containsExactly("AccessRevoked east", "AccessRevoked west");
    assertThat(gaps(report)).isEqualTo("The inventory of cluster west is stale: silent");
  }

  @Test
  void aClusterThatTheLogLacksIsNamed() {
    assertThat(
            gaps(project.write(".grantline.yaml", "cluster: edge\n").branch().gate(hub(RELEASE))))
        .contains("missing for cluster edge", "The log has: hub");
  }

  @Test
  void theBindingsOfADeletedProfileGoWithIt() {
    String profile = profile("provider/rollout", "prod");
    String binding =
        object("ReleaseBinding", "provider/made", "targetRef: {name: east, namespace: user}")
            .replace(
                "metadata: {",
                "metadata: {ownerReferences: [{apiVersion: "
                    + Kind.API_VERSION
                    + ", kind: Profile, name: rollout, controller: true}], ");
    project.write("rollout.yaml", documents(profile, ROLLOUTS)).branch().delete("rollout.yaml");

    assertThat(blocking(project.gate(hub(profile, ROLLOUTS, binding, target("user/east", "prod")))))
        .containsExactly("TargetingChanged hub");
  }

  @Test
  void theClustersObjectsTellItsSpelling() {
    project.branch().write("new.yaml", release("provider/new", "catalog/v1"));

    assertThat(blocking(project.gate(hub(flatRelease("provider/app")))))
        .containsExactly("Invalid hub");
    assertThat(blocking(project.gate(hub(RELEASE)))).isEmpty();
  }

  @Test
  void aTargetKeepsTheLabelsThatNoFileGaveIt() {
    String labelled = target("user/east", "prod");
    String profile = profile("provider/rollout", "prod");
    Inventory hub = hub(labelled, profile, ROLLOUTS);
    String bare = labelled.replace("stage", "region");
    project.write("east.yaml", bare).write("rollouts.yaml", ROLLOUTS).branch();

    assertThat(project.gate(hub).findings()).isEmpty();
    assertThat(blocking(project.delete("rollouts.yaml").gate(hub)))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void aTargetLosesALabelThatItsFileDrops() {
    String labelled = target("provider/east", "prod");
    project.write("east.yaml", labelled).branch();
    project.write("east.yaml", labelled.replace("stage", "region"));

    assertThat(blocking(project.gate(hub(labelled, profile("provider/rollout", "prod")))))
        .containsExactly("TargetingChanged hub");
  }
}
