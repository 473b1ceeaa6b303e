package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new version takes over an old one's stores and topics. See {@code formats/}. */
class StoredLayoutTest {
  private static final Path STORED = Path.of("../formats/1");
  private static final Path LATEST = Path.of("../formats/2");

  private static TopologyDriver driver;

  @BeforeAll
  static void replay(@TempDir Path directory) {
    driver = new TopologyDriver(directory);
    ExportFile.read(
        STORED.resolve("log.avro"),
        (key, value) -> driver.send(new ChainedLog.Entry(key, value), new RecordHeaders()));
  }

  @AfterAll
  static void close() {
    driver.close();
  }

  @Test
  void nodesStoresAndTopicsKeepTheirNames() {
    String description = driver.topology().describe().toString();

    assertStored(
        LATEST.resolve("topology.txt"),
        description.replaceAll(" \\(extractor .*", "").lines().toList());
  }

  @Test
  void storesKeepTheirKeys() throws IOException {
    assertThat(driver.storeKeys())
        .containsAll(Files.readAllLines(STORED.resolve("store-keys.txt")));
    assertStored(LATEST.resolve("store-keys.txt"), driver.storeKeys());
  }

  @Test
  void desiredStateKeepsItsKeys() {
    assertStored(
        STORED.resolve("desired-keys.txt"),
        driver.read(Topic.DESIRED).stream().map(TestRecord::key).distinct().sorted().toList());
  }

  /** Otherwise {@code audit verify} would fail on a sound installation. */
  @Test
  void theSameLogYieldsTheSameTrail() {
    assertStored(
        STORED.resolve("trail.jsonl"),
        driver.read(Topic.ACCESS).stream()
            .map(record -> Codec.TRAIL.decode(record.value()).toString())
            .toList());
  }

  @Test
  void theSameLogYieldsTheSameAlerts() {
    assertStored(
        STORED.resolve("alerts.jsonl"),
        driver.read(Topic.REVOCATIONS).stream()
            .map(record -> new String(record.value(), UTF_8))
            .toList());
  }

  private static void assertStored(Path file, List<String> lines) {
    assertThat(file).usingCharset(UTF_8).hasContent(String.join("\n", lines).strip());
  }
}
