package dev.grantline.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
  @Test
  void termsThatAreMergedByKeyMatchAsEachDoesAlone() {
    Random random = new Random(1);
    List<String> operators = List.of("In", "NotIn", "Exists", "DoesNotExist");
    for (int round = 0; round < 5_000; round++) {
      Map<String, String> labels = new HashMap<>();
      random
          .ints(random.nextInt(4), 0, 4)
          .forEach(key -> labels.put("k" + key, "v" + random.nextInt(2)));
      List<Requirement> terms = new ArrayList<>();
      boolean expected = true;
      for (int left = random.nextInt(5); left > 0; left--) {
        String key = "k" + random.nextInt(4);
        int operator = random.nextInt(4);
        List<String> values =
            random.ints(operator < 2 ? 2 : 0, 0, 3).mapToObj(n -> "v" + n).toList();
        terms.add(new Requirement(key, operators.get(operator), values));
        boolean holds =
            labels.containsKey(key) && (operator >= 2 || values.contains(labels.get(key)));
        expected &= holds == (operator % 2 == 0);
      }
      assertThat(Selectors.matches(new Selector(terms, null), labels))
          .as("%s on %s", terms, labels)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "In, prod, true, false, false",
    "NotIn, prod, false, true, true",
    "Exists, , true, true, false",
    "DoesNotExist, , false, false, true"
  })
  void operatorsTellEqualFromOtherFromAbsent(
      String operator, String value, boolean equal, boolean other, boolean absent) {
    Selector selector = selector("env", operator, value);
    assertThat(Selectors.flaw(selector)).isEmpty();
    assertThat(Selectors.matches(selector, Map.of("env", "prod"))).isEqualTo(equal);
    assertThat(Selectors.matches(selector, Map.of("env", ""))).isEqualTo(other);
    assertThat(Selectors.matches(selector, Map.of())).isEqualTo(absent);
  }

  @Test
  void everyTermMustHold() {
    Selector both =
        new Selector(
            List.of(
                new Requirement("a", "Exists", List.of()),
                new Requirement("example.com/b", "In", List.of(""))),
            null);
    assertThat(Selectors.flaw(both)).isEmpty();
    assertThat(Selectors.matches(both, Map.of("a", "1"))).isFalse();
    assertThat(Selectors.matches(both, Map.of("a", "1", "example.com/b", ""))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "env, in, prod, is not one of",
    "env, In, , needs at least one value",
    "env, Exists, prod, takes no values",
    "env, In, two words, not a valid label value",
    "'', Exists, , not a valid label key",
    "Example.com/env, Exists, , not a valid label key",
    "a/b/c, Exists, , not a valid label key"
  })
  void namesWhatKubernetesWouldRefuse(String key, String operator, String value, String flaw) {
    assertThat(Selectors.flaw(selector(key, operator, value)).orElseThrow()).contains(flaw);
  }

  @Test
  void hugeKeyGivesShortMessage() {
    assertThat(Selectors.flaw(selector("a.".repeat(100_000) + "a/b", "Exists", null)).orElseThrow())
        .hasSizeLessThan(200);
  }

  private static Selector selector(String key, String operator, String value) {
    List<String> values = value == null ? List.of() : List.of(value);
    return new Selector(List.of(new Requirement(key, operator, values)), null);
  }
}
