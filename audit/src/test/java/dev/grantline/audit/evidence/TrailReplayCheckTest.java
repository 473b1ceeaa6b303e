package dev.grantline.audit.evidence;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.TrailRecord;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TrailReplayCheckTest {
  private static final int RECORDS = 6;
  private static final ObjectDraft APP = release("provider/app", "catalog/v1");
  private static final ObjectDraft GRANT =
      grant("catalog/releases", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);

  private final List<ChainedLog.Entry> entries = new ArrayList<>();
  private final ChainedLog log = new ChainedLog("hub", entries::add);
  private List<TrailRecord> stored;

  @BeforeEach
  void write() {
    log.snapshot(APP);
    log.put(GRANT);
    log.delete(GRANT);
    store();
  }

  static IntStream places() {
    return IntStream.range(0, RECORDS);
  }

  @Test
  void theTrailOfTheLogPasses() {
    assertThat(stored).hasSize(RECORDS);
    assertThat(finding(Instant.MIN, true)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("places")
  void namesAMissingRecord(int place) {
    String id = stored.remove(place).getId();
    assertThat(finding(Instant.MIN, true).orElseThrow()).containsPattern("(yields|lacks) " + id);
  }

  @ParameterizedTest
  @MethodSource("places")
  void namesAnExtraRecord(int place) {
    stored.add(place + 1, TrailRecord.newBuilder(stored.get(place)).setId("extra").build());
    assertThat(finding(Instant.MIN, true).orElseThrow()).contains("trail has extra");
  }

  @ParameterizedTest
  @MethodSource("places")
  void namesTheFirstChangedRecord(int place) {
    for (int i = place; i < RECORDS; i++) {
      stored.set(i, TrailRecord.newBuilder(stored.get(i)).setTime(ChainedLog.START).build());
    }
    assertThat(finding(Instant.MIN, true).orElseThrow())
        .contains("yields " + stored.get(place).getId());
  }

  @Test
  void namesTheFirstOfTwoSwappedRecords() {
    Collections.swap(stored, 1, 2);
    assertThat(finding(Instant.MIN, true).orElseThrow())
        .contains("yields " + stored.get(2).getId());
  }

  @Test
  void whatTheTopologyHasYetToEvaluateIsNotMissing() {
    stored.remove(RECORDS - 1);
    assertThat(finding(Instant.MIN, false)).isEmpty();
  }

  @Test
  void sinceExcusesOnlyWhatIsOlder() {
    stored.remove(0);
    assertThat(finding(log.time(), true)).isEmpty();
    stored.remove(stored.size() - 1);
    assertThat(finding(log.time(), true)).isPresent();
  }

  @Test
  void comparingResumesAfterAHoleIsHealed() {
    log.lose(() -> log.put(GRANT));
    log.delete(APP);
    log.snapshot(GRANT);
    log.put(APP);
    store();
    assertThat(finding(Instant.MIN, true)).isEmpty();
    String id = stored.remove(stored.size() - 1).getId();
    assertThat(finding(Instant.MIN, true).orElseThrow()).contains("lacks " + id);
  }

  private void store() {
    RecordedResults results = new RecordedResults();
    Replay replay = Replay.whole(results);
    entries.forEach(entry -> replay.apply(entry.logged()));
    stored = new ArrayList<>(results.trail());
  }

  private Optional<String> finding(Instant since, boolean evaluated) {
    TrailReplayCheck check = new TrailReplayCheck(new ArrayDeque<>(stored)::poll, since);
    List<TrailRecord> expected = new ArrayList<>();
    Replay replay = Replay.ofTrail(expected::add);
    for (ChainedLog.Entry entry : entries) {
      expected.clear();
      Chain.Fit fit = replay.apply(entry.logged());
      check.add(entry.logged().event(), fit, expected, evaluated);
    }
    return check.finish();
  }
}
