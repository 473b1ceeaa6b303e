package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ObjectDigestTest {
  @Test
  void aNewResourceVersionOrStatusIsNoChange() {
    assertThat(digest(Kind.RELEASE, "{'metadata': {'resourceVersion': '2'}, 'status': {'a': 1}}"))
        .isEqualTo(digest(Kind.RELEASE, "{'metadata': {'resourceVersion': '1'}}"));
  }

  @Test
  void aNewGenerationIsAChangeExceptOfABinding() {
    String second = "{'metadata': {'generation': 2}}";

    assertThat(digest(Kind.RELEASE, second)).isNotEqualTo(digest(Kind.RELEASE, "{}"));
    assertThat(digest(Kind.RELEASE_BINDING, second)).isEqualTo(digest(Kind.RELEASE_BINDING, "{}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'metadata': {'uid': 'new'}}",
        "{'metadata': {'labels': {'a': 'b'}}}",
        "{'metadata': {'deletionTimestamp': '2024-01-01T00:00:00Z'}}",
        "{'metadata': {'ownerReferences': [{'controller': true}]}}",
        "{'spec': {'targetRef': {'name': 'east'}}}"
      })
  void whatTheRulesReadIsAChange(String json) {
    assertThat(digest(Kind.RELEASE_BINDING, json)).isNotEqualTo(digest(Kind.RELEASE_BINDING, "{}"));
  }

  private static Hash digest(Kind kind, String json) {
    ObjectState state =
        Normaliser.PLAIN.normalise(kind, JsonMapper.shared().readTree(json.replace('\'', '"')));
    return ObjectDigest.of(state.getId(), state).digest();
  }
}
