package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamedDumpTest {
  private static final String A = release("a", "{}");
  private static final String B = release("b", "{}");
  private static final String UNTYPED = "{\"metadata\": {\"name\": \"b\", \"namespace\": \"n\"}}";

  @TempDir Path folder;
  private final List<ObjectState> objects = new ArrayList<>();

  static Stream<String> twoReleases() {
    String deep = "{\"a\":[".repeat(5_000) + "]}".repeat(5_000);
    String large = release("a", "\"" + "x".repeat(25_000_000) + "\"");
    return Stream.of(
        "apiVersion: v1\nitems:\n- %s\n- %s\nkind: List\n".formatted(A, B),
        "{\"apiVersion\": \"v1\", \"items\": [%s, %s], \"kind\": \"List\"}".formatted(A, B),
        "items: [%s, %s]\nkind: ReleaseList\napiVersion: %s"
            .formatted(A, UNTYPED, Kind.API_VERSION),
        "kind: ReleaseList\napiVersion: %s\nitems: [%s, %s]"
            .formatted(Kind.API_VERSION, A, UNTYPED),
        "items: &all [%s, %s]\nkind: List\nagain: *all".formatted(A, B),
        "[%s, %s]".formatted(A, B),
        A + "\n" + B,
        A + "\n---\n\uFEFF" + B,
        release("a", deep) + B,
        "---\n" + release("a", deep) + "\n---\n" + B,
        large + B,
        "- " + release("a", "x".repeat(4_000_000)) + "\n- " + B);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("twoReleases")
  void aFileAndAPipeGiveWhatReadingTheWholeTextGives(String text) throws IOException {
    List<ObjectState> whole = Dump.objects(ManifestsTest.parse(text), null, Normaliser.PLAIN);
    assertThat(whole).map(object -> object.getId().getName()).containsExactly("a", "b");

    read(text);
    assertThat(objects).isEqualTo(whole);

    objects.clear();
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
    try {
      Dump.read(
          List.of(Path.of("-")),
          System.in,
          null,
          Normaliser.PLAIN,
          ApiFamily.DEFAULT,
          objects::add);
    } finally {
      System.setIn(original);
    }
    assertThat(objects).isEqualTo(whole);
  }

  @ParameterizedTest
  @MethodSource("dev.grantline.kube.manifest.MalformedInputTest#badInput")
  void badInputIsRejectedAtTheSameLine(String text, int line, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(Problem.class)
        .hasMessageContainingAll("dump:" + line + ": ", cause)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"items:\n- %s\n- ]", "{\"items\": [%s,\n\n ]]"})
  void anItemIsHandedOverBeforeItsListEnds(String broken) {
    assertThatThrownBy(() -> read(broken.formatted(A))).hasMessageContaining("dump:3: ");

    assertThat(objects).hasSize(1);
  }

  @Test
  void aListThatIsCutBeforeItsKindIsRejected() {
    assertThatThrownBy(() -> read("apiVersion: v1\nitems:\n- " + A + "\n"))
        .hasMessageContainingAll("dump:1: ", "check that the file is complete");
  }

  @Test
  void theItemsOfAnotherKindAreNotObjects() throws IOException {
    read("apiVersion: x/v1\nkind: Bundle\nitems:\n- " + A + "\n");

    assertThat(objects).isEmpty();
  }

  @Test
  void linesAreRightFarIntoAFile() {
    String padding = "# a comment\r\n".repeat(10_000);

    assertThatThrownBy(() -> read(padding + "a: \0"))
        .hasMessageContaining("dump:10001: holds binary");
    assertThatThrownBy(() -> read("items:\n- " + A + "\n" + padding + "- " + A.replace("v2", "v3")))
        .hasMessageContainingAll("dump:10003: Release n/a is also at ", "dump:2,");
  }

  /** Otherwise a grant could hide its entries from the gate in a part that is passed over. */
  @Test
  void anAliasCannotBringBackWhatWasPassedOver() {
    String deep = "[".repeat(300) + "&entries [x]" + "]".repeat(300);

    assertThatThrownBy(
            () -> read("a: &entries []\nspec:\n  values: " + deep + "\n  from: *entries"))
        .hasMessageContaining("dump:4: is nested");
  }

  @Test
  void anOutlineEndsADeepValueWhereItsTextEnds() {
    String spec = "values: " + "[".repeat(10_000) + "]".repeat(10_000);

    Outline outline = Outline.of("f", "spec:\n  " + spec + "\n# note\nkind: Release\n").get(0);

    assertThat(outline.text("kind")).isEqualTo("Release");
    assertThat(outline.field("spec").orElseThrow().value().end()).isEqualTo(8 + spec.length());
  }

  private void read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("dump"), text);
    Dump.read(List.of(file), System.in, null, Normaliser.PLAIN, ApiFamily.DEFAULT, objects::add);
  }

  private static String release(String name, String values) {
    return """
        {"apiVersion": "%s", "kind": "Release", "metadata": {"name": "%s", "namespace": "n"}, \
        "spec": {"values": %s, "componentVersionRef": {"name": "v2"}}}\
        """
        .formatted(Kind.API_VERSION, name, values);
  }
}
