package dev.grantline.kube.manifest;

import static dev.grantline.kube.manifest.ManifestsTest.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MalformedInputTest {
  static Stream<Arguments> badInput() {
    String dump = "apiVersion: v1\nitems: []\nkind: List\n";
    String deep = "[".repeat(150) + "%s" + "]".repeat(150);
    return Stream.of(
        argumentSet("appended dumps", dump + dump, 4, "put a line with ---"),
        argumentSet("duplicate YAML key", "hunter2: 1\nhunter2: 2", 2, "duplicate key"),
        argumentSet("duplicate JSON key", "{\"hunter2\": 1,\n\"hunter2\": 2}", 2, "duplicate key"),
        argumentSet("two merge keys", "<<: {}\n<<: {}", 2, "duplicate key <<"),
        argumentSet("one page", dump + "metadata: {continue: hunter2}", 1, "incomplete"),
        argumentSet("items without dashes", "kind: List\nitems: {a: b}", 1, "not a sequence"),
        argumentSet("miscased list", dump.replace("List", "list"), 1, "write List"),
        argumentSet("padded list", dump.replace("List", "'List '"), 1, "write List"),
        argumentSet("code fence", "```yaml\na: hunter2\n```", 1, "code fence"),
        argumentSet("tab", "a:\n\tb: hunter2", 2, "use spaces"),
        argumentSet("open quote", "a: 1\nb: \"hunter2\n\n", 2, "never closed"),
        argumentSet("no colon", "a: 1\nhunter2\nb: 2", 2, "no colon"),
        argumentSet("bad escape", "a: \"\\Uhunter22\"", 1, "escape"),
        argumentSet("huge escape", "a: \"\\UFFFFFFFF\"", 1, "escape"),
        argumentSet("template", "a: {{ hunter2 }}", 1, "render"),
        argumentSet("JSON typo", "{\n\t\"a\": 1,\n\t\"b\": \"hunter2\" 1}", 3, "not valid JSON"),
        argumentSet("cut JSON", "{\"a\": [\n\"hunter2", 2, "ends too early"),
        argumentSet("binary", "a: 1\nhunter2\0", 2, "binary"),
        argumentSet("unknown alias", "a: &hunter2 1\n---\nb: *hunter2", 3, "no anchor"),
        argumentSet("recursive alias", "a: &a\n  b: *a", 2, "recursion"),
        argumentSet("merged scalar", "a: 1\n<<: hunter2", 2, "only mappings"),
        argumentSet("deep JSON", "[".repeat(100_000), 1, "nested"),
        argumentSet("deep YAML", "a: " + "[".repeat(100_000), 1, "nested"),
        argumentSet(
            "deep aliases",
            "a: &a " + deep.replace("%s", "1") + "\nb: " + deep.replace("%s", "*a"),
            2,
            "nested"),
        argumentSet(
            "alias bomb",
            "- &a x\n- &b x\n" + "- &a [*b, *b, *b, *b]\n- &b [*a, *a, *a, *a]\n".repeat(20),
            13,
            "aliases expand"));
  }

  @ParameterizedTest
  @MethodSource("badInput")
  void badInputIsOneLineThatNamesThePlaceAndQuotesNothing(String text, int line, String cause) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(Problem.class)
        .hasMessageStartingWith("f:" + line + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContainingAny("hunter2", "\n")
        .hasNoCause();
  }

  @Test
  void aBrokenJsonFileIsReportedAsJson() {
    var in = new ByteArrayInputStream("{\n// note\n\"a\": 1}".getBytes(UTF_8));
    assertThatThrownBy(() -> Manifests.parse("f.json", in))
        .hasMessageStartingWith("f.json:2: is not valid JSON");
  }

  @Test
  void aCommentAboveJsonIsNamed() {
    var in = new ByteArrayInputStream("// note\n{\n\"a\": 1}".getBytes(UTF_8));
    assertThatThrownBy(() -> Manifests.parse("f.json", in))
        .hasMessageStartingWith("f.json:1: is not valid JSON")
        .hasMessageContaining("remove any comment");
  }

  @Test
  void bytesThatAreNotTextAreRejected() {
    var in = new ByteArrayInputStream(new byte[] {0x1f, (byte) 0x8b, 8});
    assertThatThrownBy(() -> Manifests.parse("f", in))
        .isInstanceOf(Problem.class)
        .hasMessageStartingWith("f: is not UTF-8 text");
  }
}
