package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Question;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The cases that an auditor is most likely to be misled by. The log's nth record is at second n.
 */
class QueriesTest {
  private static final ObjectDraft APP = release("provider/app", "catalog/v1");
  private static final ObjectDraft OLD =
      grant("catalog/old", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);
  private static final ObjectDraft NEW =
      grant("catalog/new", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);

  private final List<ChainedLog.Entry> entries = new ArrayList<>();
  private final ChainedLog log = new ChainedLog("hub", entries::add);
  private ExportFixture exports;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(APP, OLD);
  }

  @Test
  void aHandoverIsOneAccessWithTheGrantsOfTheTimeAskedAbout() {
    log.put(NEW);
    log.delete(OLD);
    assertThat(ever().items())
        .singleElement()
        .returns(second(4), Access::since)
        .returns(null, Access::until)
        .returns(List.of("new", "old"), Access::grants);
    assertThat(at(4).items().get(0).grants()).containsExactly("old");
    assertThat(at(6).items().get(0).grants()).containsExactly("new");
  }

  @Test
  void aReferrerThatIsMadeAnewHasTwoAccesses() {
    log.delete(APP);
    log.put(APP.uid("second"));
    assertThat(ever().items()).map(Access::since).containsExactly(second(4), second(6));
    assertThat(at(5)).isEqualTo(new Answer<>(List.of(), List.of(), List.of()));
  }

  @Test
  void timesBeforeAndAfterTheLogAreGaps() {
    assertThat(at(0).gaps()).map(BlindSpot::reason).containsExactly("was not in the log yet");
    assertThat(at(9).gaps())
        .containsExactly(new BlindSpot("hub", second(4), null, "has not been heard from"));
  }

  @Test
  void aHoleIsAGapThatAFullSnapshotEnds() {
    log.lose(() -> log.delete(OLD));
    log.put(NEW);
    assertThat(at(5).gaps())
        .containsExactly(new BlindSpot("hub", second(4), null, "has a hole in its log"));
    log.snapshot(APP);
    assertThat(at(5).gaps())
        .containsExactly(new BlindSpot("hub", second(4), second(9), "was not watched"));
  }

  @Test
  void aSnapshotThatAHoleCutShortKeepsItsGap() {
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(OLD);
    log.lose(log::end);
    log.snapshot(APP);
    assertThat(at(5).gaps()).map(BlindSpot::from).containsExactly(second(4));
  }

  @Test
  void aLastRecordThatIsNotTheHeadsIsAHole() {
    log.put(NEW);
    entries.set(4, ExportFixture.altered(log.last(), event -> event.setTime(second(4))));
    assertThat(at(5).gaps()).map(BlindSpot::reason).containsExactly("has a hole in its log");
  }

  @Test
  void anAccessThatASnapshotFoundMayHaveHeldThroughoutItsGap() {
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(APP);
    log.put(release("provider/other", "catalog/v1"));
    log.end();

    assertThat(at(4).items()).map(access -> access.from().name()).containsExactly("app");
    assertThat(at(5).items())
        .map(
            access ->
                Arrays.asList(
                    access.from().name(), access.sinceNotBefore(), access.untilNotBefore()))
        .containsExactly(
            Arrays.asList("app", Instant.EPOCH, second(4)),
            Arrays.asList("other", second(4), null));
    Columns<Access> table = Question.ACCESS.columns().withRanges();
    assertThat(
            table.rows(at(5).items(), time -> time == null ? "" : "" + time.getEpochSecond() % 60))
        .map(row -> row.subList(3, row.size()))
        .containsExactly(
            List.of("before 4", "between 4 and 8", "old"), List.of("between 4 and 8", "", "old"));
  }

  @Test
  void anObjectIsToldFromItsNamesakeAtTheOtherEnd() {
    log.put(
        release("catalog/app", "provider/v1"),
        grant("provider/back", Kind.RELEASE, "catalog", Kind.COMPONENT_VERSION));
    Filter filter = Filter.of(List.of(), null, null, "Release/catalog/app", null);
    Window ever = Window.between(null, null, log.time());

    assertThat(access(filter, ever).items()).map(Access::grants).containsExactly(List.of("back"));
    assertThat(
            exports.<List<PermissionChangeItem>>ask(
                log, all -> PermissionChangeItem.during(filter, ever, Page.ALL, all).items()))
        .map(PermissionChangeItem::grant)
        .containsExactly("back");
    assertThatThrownBy(() -> Filter.of(List.of(), null, null, "Release//app", null))
        .hasMessageContaining("KIND/NAMESPACE/NAME");
  }

  @Test
  void aMistypedFilterIsNeverAPlainNo() {
    Window now = Window.at(null, log.time());
    assertThat(access(new Filter(List.of(), "catalgo", null, "ap", "catalog/odl"), now).notes())
        .zipSatisfy(
            List.of("catalgo", "ap", "catalog/odl"),
            (note, typo) -> assertThat(note).startsWith("Warning").contains('"' + typo + '"'));
    assertThat(access(new Filter(List.of(), "catalog", Kind.TARGET, "v1", "old"), now))
        .isEqualTo(new Answer<>(List.of(), List.of(), List.of()));
    assertThatThrownBy(() -> access(new Filter(List.of("hbu"), null, null, null, null), now))
        .hasMessageContaining("no cluster \"hbu\". It has: hub");
    assertThatThrownBy(
            () -> access(new Filter(List.of(), null, Kind.REFERENCE_GRANT, "old", null), now))
        .hasMessageContaining("Use --grant");
  }

  @Test
  void aDamagedCacheIsMadeAnew() throws IOException {
    List<Path> export = List.of(exports.of(log));
    Window now = Window.at(null, log.time());
    Answer<Access> sound = exports.ask(export, queries -> queries.access(Filter.NONE, now));
    try (Stream<Path> files = Files.list(exports.cache())) {
      Files.writeString(
          files.filter(file -> file.toString().endsWith(".sqlite")).findAny().orElseThrow(),
          "no database".repeat(1000));
    }
    Answer<Access> again = exports.ask(export, queries -> queries.access(Filter.NONE, now));
    assertThat(again).isEqualTo(sound);
  }

  private Answer<Access> ever() {
    return access(Filter.NONE, Window.between(null, null, log.time()));
  }

  private Answer<Access> at(int second) {
    return access(Filter.NONE, Window.at(second(second), log.time()));
  }

  private Answer<Access> access(Filter filter, Window window) {
    return exports.ask(
        List.of(exports.of(entries, log.last())), queries -> queries.access(filter, window));
  }

  private static Instant second(int n) {
    return ChainedLog.START.plusSeconds(n);
  }
}
