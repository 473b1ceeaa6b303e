package dev.grantline.audit.evidence;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.audit.ExportFixture;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VerifierTest {
  private static final int RECORDS = 9;
  private static final ObjectDraft APP = release("provider/app", "catalog/v1");
  private static final ObjectDraft GRANT =
      grant("catalog/releases", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);

  private final ChainedLog log = new ChainedLog("hub");
  private ExportFixture exports;
  private List<ChainedLog.Entry> entries;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(componentVersion("catalog/v1", "app"));
    log.put(APP, GRANT);
    log.snapshot(APP);
    log.put(GRANT);
    entries = new ArrayList<>(log.entries());
  }

  static IntStream sequences() {
    return IntStream.rangeClosed(1, RECORDS);
  }

  @Test
  void aSoundLogPassesAndGivesItsHead() {
    Verification result = verify(Instant.MIN);
    assertThat(result.passed()).isTrue();
    assertThat(result.items())
        .containsExactly(
            new Verification.Item("hub", RECORDS, hash(log.last()), RECORDS, 0, List.of()));
  }

  @ParameterizedTest
  @MethodSource("sequences")
  void namesAnAlteredRecord(int sequence) {
    entries.set(
        sequence - 1,
        ExportFixture.altered(
            entries.get(sequence - 1), event -> event.setTime(event.getTime().plusMillis(1))));
    assertThat(firstFinding()).startsWith("Record " + sequence + " ").contains("altered");
  }

  @ParameterizedTest
  @MethodSource("sequences")
  void namesADroppedRecord(int sequence) {
    entries.remove(sequence - 1);
    assertThat(firstFinding()).startsWith("Record " + sequence + " is missing");
  }

  @ParameterizedTest
  @MethodSource("sequences")
  void namesARecordThatIsNoLongerReadable(int sequence) {
    entries.set(
        sequence - 1, new ChainedLog.Entry(entries.get(sequence - 1).key(), new byte[] {1, 2}));
    assertThat(firstFinding()).startsWith("Record " + sequence + " is missing");
  }

  @ParameterizedTest
  @MethodSource("sequences")
  void catchesARecordMovedToAnyOtherPlace(int sequence) {
    for (int place : sequences().filter(other -> other != sequence).toArray()) {
      entries = new ArrayList<>(log.entries());
      entries.add(place - 1, entries.remove(sequence - 1));
      assertThat(firstFinding()).as("moved to %d", place).contains("out of place");
    }
  }

  @Test
  void namesTheFirstOfSeveralBreaks() {
    entries.remove(7);
    entries.remove(3);
    assertThat(verify(Instant.MIN).items().get(0).findings())
        .map(finding -> finding.substring(0, 8))
        .containsExactly("Record 4", "Record 8");
  }

  @Test
  void aHealedHoleStaysAFindingUntilSinceStartsPastIt() {
    entries.remove(4);
    String finding = firstFinding();
    Instant suggested = Instant.parse(finding.substring(finding.lastIndexOf(' ') + 1));

    assertThat(verify(suggested.minusMillis(1)).passed()).isFalse();
    assertThat(verify(suggested).passed()).isTrue();
    entries.remove(6);
    assertThat(verify(suggested).passed()).as("with a later hole").isFalse();
  }

  @Test
  void aCopyOfARecordIsNotedAndIsNoFinding() {
    entries.add(6, entries.get(3));
    Verification result = verify(Instant.MIN);
    assertThat(result.passed()).isTrue();
    assertThat(result.notes()).anyMatch(note -> note.endsWith("passed over: 1"));
  }

  @Test
  void aHeadNotedEarlierIsFoundInALogThatHasGrown() {
    assertThat(verify(Instant.MIN, hash(entries.get(4))).passed()).isTrue();
  }

  @Test
  void onlyANotedHeadExposesAChainThatWasWrittenAnew() {
    ChainedLog.Entry noted = entries.get(4);
    ChainedLog rewritten = new ChainedLog("hub");
    rewritten.snapshot(APP);
    entries = new ArrayList<>(rewritten.entries());

    assertThat(verify(rewritten.last(), Instant.MIN).passed()).isTrue();
    assertThat(verify(rewritten.last(), Instant.MIN, hash(noted)).findings())
        .singleElement()
        .asString()
        .contains(hash(noted), "rewritten");

    entries.add(1, noted);
    assertThat(verify(rewritten.last(), Instant.MIN, hash(noted)).passed())
        .as("with the noted record left in as a stray")
        .isFalse();
  }

  @Test
  void aMalformedHeadIsRefused() {
    assertThatThrownBy(() -> verify(Instant.MIN, "4c6652f5"))
        .hasMessageContaining("--head takes the 64 hex digits");
  }

  private String firstFinding() {
    Verification result = verify(Instant.MIN);
    assertThat(result.passed()).as("passed").isFalse();
    return result.items().get(0).findings().get(0);
  }

  private Verification verify(Instant since, String... heads) {
    return verify(log.last(), since, heads);
  }

  private Verification verify(ChainedLog.Entry last, Instant since, String... heads) {
    return Verifier.ofExports(
        List.of(exports.of(entries, last)),
        new Verifier.Scope(List.of(), since, Stream.of(heads).toList()));
  }

  private static String hash(ChainedLog.Entry entry) {
    return Hashes.hex(entry.logged().hash());
  }
}
