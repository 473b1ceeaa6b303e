package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.grantline.audit.query.Filter;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadExportsTest {
  private static final int SYNC_BYTES = 16;

  private final ChainedLog log = new ChainedLog("hub");
  private ExportFixture exports;
  private Path bad;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    bad = directory.resolve("bad.avro");
    log.snapshot(release("provider/app", "catalog/v1"));
  }

  @Test
  void aFileThatIsCutAnywhereIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(exports.of(log));
    for (int length = 0; length < whole.length; length += length < whole.length - 800 ? 97 : 1) {
      Files.write(bad, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> ExportFile.heads(List.of(bad)), "cut to %d", length)
          .isInstanceOf(Problem.class)
          .hasMessageMatching(".*bad.avro .*(truncated|cut short).*");
    }
  }

  @Test
  void aFileThatIsCutBetweenTwoBlocksIsRefusedEveryTime() throws IOException {
    IntStream.range(0, 1000).forEach(i -> log.put(release("provider/app-" + i, "catalog/v1")));
    byte[] whole = Files.readAllBytes(exports.of(log));
    byte[] sync = Arrays.copyOfRange(whole, whole.length - SYNC_BYTES, whole.length);
    int header = Bytes.indexOf(whole, sync) + SYNC_BYTES;
    int block = Bytes.indexOf(Arrays.copyOfRange(whole, header, whole.length), sync) + SYNC_BYTES;
    assertThat(header + block).isLessThan(whole.length);
    Files.write(bad, Arrays.copyOf(whole, header + block));

    refused("truncated", bad);
    refused("truncated", bad);
  }

  @Test
  void aBlockThatClaimsAHugeSizeIsRefusedWithoutAllocatingIt() throws IOException {
    byte[] whole = Files.readAllBytes(exports.of(log));
    byte[] sync = Arrays.copyOfRange(whole, whole.length - SYNC_BYTES, whole.length);
    byte[] header = Arrays.copyOf(whole, Bytes.indexOf(whole, sync) + SYNC_BYTES);
    // One entry, in Integer.MAX_VALUE bytes.
    Files.write(bad, Bytes.concat(header, new byte[] {2, -2, -1, -1, -1, 15}, new byte[100]));
    refused("truncated or damaged", bad);
  }

  @Test
  void textAndOtherAvroAreNotExports() throws IOException {
    refused("not a Grantline export", Files.writeString(bad, "kind: List\nitems: []\n"));
    try (DataFileWriter<Event> other =
        new DataFileWriter<>(new SpecificDatumWriter<>(Event.class))) {
      other.create(Event.getClassSchema(), bad.toFile()).append(log.last().logged().event());
    }
    refused("not a Grantline export", bad);
  }

  @Test
  void aMissingFileAndADirectoryAreNamed() {
    refused("Cannot read the export " + bad, bad);
    refused("Cannot read the export " + exports.directory(), exports.directory());
  }

  @Test
  void twoExportsInOneFileAreRefused() throws IOException {
    byte[] whole = Files.readAllBytes(exports.of(log));
    refused("truncated or damaged", Files.write(bad, Bytes.concat(whole, whole)));
  }

  @Test
  void twoExportsOfOneClusterAreRefused() {
    refused("Use only the newest", exports.of(log), exports.of(log));
  }

  private void refused(String why, Path... files) {
    assertThatThrownBy(() -> exports.ask(List.of(files), queries -> queries.clusters(Filter.NONE)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(why);
  }
}
