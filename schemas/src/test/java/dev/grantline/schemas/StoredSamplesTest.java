package dev.grantline.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What was once written to a topic or a store must stay readable. See {@code formats/}. */
class StoredSamplesTest {
  record Sample(String codec, String base64, String json) {}

  static List<Sample> samples() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String version : List.of("1", "2")) {
      lines.addAll(Files.readAllLines(Path.of("../formats", version, "samples.tsv")));
    }
    return lines.stream()
        .map(Splitter.on('\t')::splitToList)
        .map(columns -> new Sample(columns.get(0), columns.get(1), columns.get(2)))
        .toList();
  }

  @ParameterizedTest(name = "line {index}")
  @MethodSource("samples")
  void aSampleReadsAsItWasWritten(Sample sample) throws ReflectiveOperationException {
    Codec<?> codec = (Codec<?>) Codec.class.getField(sample.codec()).get(null);

    assertThat(codec.decode(Base64.getDecoder().decode(sample.base64())))
        .hasToString(sample.json());
  }

  @Test
  void everyFormatHasASample() throws IOException {
    assertThat(samples())
        .extracting(Sample::codec)
        .hasSameElementsAs(Stream.of(Codec.class.getFields()).map(Field::getName).toList());
  }
}
