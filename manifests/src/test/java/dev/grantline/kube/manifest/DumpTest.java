package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DumpTest {
  private static final String APP = release("{name: app, namespace: a}");

  @Test
  void ignoresOtherGroups() {
    assertThat(objects(null, "{apiVersion: example.com/v1, kind: Release}", APP))
        .extracting(ObjectState::getId)
        .containsExactly(Kind.RELEASE.id("a", "app"));
  }

  @Test
  void theGivenNamespaceIsOnlyForObjectsThatNameNone() {
    assertThat(objects("b", APP, release("{name: app}")))
        .extracting(object -> object.getReferences().get(0).getTo().getNamespace())
        .containsExactly("a", "b");
  }

  @Test
  void anObjectMayStandTwiceOnlyIfItIsTheSame() {
    assertThat(objects(null, APP, APP)).hasSize(1);
    assertThatThrownBy(() -> objects(null, APP, APP.replace("v2", "v3")))
        .hasMessageStartingWith("dump:3: Release a/app is also at dump:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{namespace: a} | has no metadata.name",
        "{name: app} | give it with -n",
        "{name: app, namespace: $TEAM} | not a valid namespace",
        "{name: app, namespace: a, labels: {live: no}} | labels.live reads as a boolean"
      })
  void rejectsWhatNoClusterCouldHold(String metadata, String why) {
    assertThatThrownBy(() -> objects(null, release(metadata)))
        .isInstanceOf(Problem.class)
        .hasMessageStartingWith("dump:1: ")
        .hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource({"Release, release", "v1alpha1, v1", "/v1alpha1, ''"})
  void aMistypedKindOrVersionIsRejectedAndNotTakenForADeletion(String right, String wrong) {
    assertThatThrownBy(() -> objects(null, APP.replace(right, wrong)))
        .hasMessageEndingWith("Write Release of " + Kind.API_VERSION + ".");
  }

  private static String release(String metadata) {
    return "{apiVersion: %s, kind: Release, metadata: %s, spec: {componentVersionRef: {name: v2}}}"
        .formatted(Kind.API_VERSION, metadata);
  }

  private static List<ObjectState> objects(String namespace, String... documents) {
    byte[] yaml = String.join("\n---\n", documents).getBytes(UTF_8);
    return Dump.objects(
        Manifests.parse("dump", new ByteArrayInputStream(yaml)), namespace, Normaliser.PLAIN);
  }
}
