package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ManifestsTest {
  private static final String HEAD = "apiVersion: a/v1\nkind: Release\n";
  private static final String YAML = HEAD + "metadata: # Größe 🚀\n  name: é🚀\n  generation: 2\n";
  private static final String JSON =
      """
      {
      \t"apiVersion": "a\\/v1",
      \t"kind": "Release",
      \t"metadata": {"name": "é\\ud83d\\ude80", "generation": 2}
      }
      """;

  static List<Manifest> parse(String text) {
    return Manifests.parse("f", new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text);
  }

  private static JsonNode spec(String yaml) {
    return parse(HEAD + yaml).get(0).object().path("spec");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void windowsFilesReadLikeCleanOnes(String encoding) {
    for (String text : List.of(YAML, JSON)) {
      byte[] bytes = ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(Charset.forName(encoding));
      assertThat(Manifests.parse("f", new ByteArrayInputStream(bytes)))
          .containsExactly(new Manifest(json(JSON), "f", 1));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void emptyAndUnrelatedDocumentsAreSkippedAndLinesCounted(String newline) {
    String text = "---\n---\nx: !Ref y\n---\n- op: add\n---\nkind: 3\napiVersion: v1\n---\n# c\n";
    assertThat(parse((text + YAML + "---\ntext\n").replace("\n", newline)))
        .containsExactly(new Manifest(json(JSON), "f", 11));
    assertThat(parse("")).isEmpty();
  }

  @Test
  void joinedFilesKeepEveryObject() {
    assertThat(parse(JSON + JSON)).map(Manifest::place).containsExactly("f:1", "f:6");
    assertThat(parse(YAML + "---\n\uFEFF" + YAML))
        .map(Manifest::place)
        .containsExactly("f:1", "f:7");
  }

  @Test
  void flowStyleYamlIsNotMistakenForBrokenJson() {
    assertThat(parse("{apiVersion: a/v1, kind: Release, metadata: {name: é🚀, generation: 2}}"))
        .containsExactly(new Manifest(json(JSON), "f", 1));
  }

  @Test
  void listsAreReplacedByTheirItemsAndTypedListsNameTheKind() {
    String text =
        """
        apiVersion: v1
        items:
        - {apiVersion: v1, kind: Secret}
        - apiVersion: a/v1
          kind: ReleaseList
          items:
          - &item {metadata: {name: x}}
        - {apiVersion: b/v1, kind: TargetList, items: [*item]}
        - {apiVersion: a/v1, kind: ProfileList, items: null}
        - {apiVersion: a/v1, kind: AllowList}
        kind: List
        metadata: {continue: ""}
        """;
    assertThat(parse(text))
        .map(
            m ->
                m.object().path("apiVersion").asString()
                    + " "
                    + m.object().path("kind").asString()
                    + " "
                    + m.line())
        .containsExactly("v1 Secret 3", "a/v1 Release 7", "b/v1 Target 7", "a/v1 AllowList 10");
  }

  @Test
  void aBareArrayIsAList() {
    assertThat(parse("[\n" + JSON + "," + JSON + "]"))
        .map(Manifest::place)
        .containsExactly("f:2", "f:7");
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierSourcesOverLater() {
    assertThat(spec("a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nspec: {<<: [*a, *b], p: 0, '<<': 3}"))
        .isEqualTo(json("{\"p\": 0, \"q\": 1, \"r\": 2, \"<<\": 3}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          no                   | false
          y                    | true
          'no'                 | "no"
          nO                   | "nO"
          !!str 123            | "123"
          !!int "123"          | 123
          123                  | 123
          -1_000               | -1000
          0644                 | 420
          0o17                 | 15
          0x1F                 | 31
          089                  | 89.0
          5000000000           | 5000000000
          1e3                  | 1000.0
          1e999                | "1e999"
          1.2.3                | "1.2.3"
          12:30                | "12:30"
          ~                    | null
          2026-01-02T03:04:05Z | "2026-01-02T03:04:05Z"
          """)
  void scalarsGetTheTypesThatKubernetesGivesThem(String yaml, String expected) {
    assertThat(spec("spec: " + yaml)).isEqualTo(json(expected));
  }

  @Test
  void anAnchorCanBeUsedThousandsOfTimes() {
    String anchor = "a: &a [" + "some-value, ".repeat(50) + "last]\n";
    JsonNode spec = spec(anchor + "spec:\n" + "- *a\n".repeat(20_000));
    assertThat(spec.size()).isEqualTo(20_000);
    assertThat(spec.path(19_999).path(50).asString()).isEqualTo("last");
  }

  @Test
  void aVeryLongLineIsReadWhole() {
    String value = "🚀x".repeat(2_000_000);
    assertThat(spec("spec: " + value).asString().equals(value)).isTrue();
  }
}
