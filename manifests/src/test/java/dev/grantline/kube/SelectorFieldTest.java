package dev.grantline.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorFieldTest {
  @Test
  void labelsBecomeSortedRequirementsBeforeTheExpressions() {
    Selector selector =
        read("{matchExpressions: [{key: 'c', operator: 'Exists'}], matchLabels: {b: '2', a: '1'}}");

    assertThat(selector.getRequirements())
        .containsExactly(
            new Requirement("a", "In", List.of("1")),
            new Requirement("b", "In", List.of("2")),
            new Requirement("c", "Exists", List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "{}", "{matchLabels: null, matchExpressions: []}"})
  void anEmptySelectorRequiresNothing(String json) {
    assertThat(read(json)).isEqualTo(new Selector(List.of(), null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a=b'",
        "[]",
        "{stage: 'live'}",
        "{matchLabels: ['a']}",
        "{matchLabels: {a: 1}}",
        "{matchExpressions: {key: 'a'}}",
        "{matchExpressions: [{key: 'a', operator: 'NotIn', values: 'b'}]}"
      })
  void aWrongShapeIsMalformedAndNotEmpty(String json) {
    assertThat(read(json).getMalformed()).isNotBlank();
  }

  private static Selector read(String json) {
    return SelectorField.read(Json.of(json));
  }
}
