package dev.grantline.rules.evaluator;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.grantline.rules.fixtures.BruteForceAnswer;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.rules.fixtures.RandomHistory;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.TemplateObjects;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any slicing, with a crash between any two slices, gives the same output as none. */
class SlicingPropertyTest {
  private static final ObjectDraft TEMPLATE =
      TemplateObjects.template(
          "teams",
          TemplateObjects.teams(
              TemplateObjects.entry(
                  TemplateObjects.TENANT, "access", Kind.PROFILE, "provider", Kind.TARGET)));

  private final RecordedResults unsliced = new RecordedResults();
  private final Replay replay = Replay.whole(unsliced);
  private SlicedRun sliced = new SlicedRun("hub", 0);
  private final ChainedLog log =
      new ChainedLog(
          "hub",
          entry -> {
            replay.apply(entry.logged());
            sliced.read(entry);
          });

  /** {@code -Dseeds=500} searches further. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 20));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aRandomHistoryGivesTheSameResults(long seed) {
    sliced = new SlicedRun("hub", seed);
    RandomHistory history = new RandomHistory(seed, log);
    for (int step = 1; step <= 80; step++) {
      if (step % 30 == 0) {
        history.stepOverHole();
      } else if (step % 11 == 0) {
        history.stepAfterUnfinishedSnapshot();
      } else if (step % 7 == 0) {
        history.stepAsSink(unsliced);
      } else {
        history.step();
      }
    }
    assertSameResults();
    assertThat(OpenAccesses.after(sliced.results.trail()))
        .isEqualTo(new BruteForceAnswer(history).standing());

    log.retire();
    assertSameResults();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void templatesGiveTheSameResults(long seed) {
    sliced = new SlicedRun("hub", seed);
    log.snapshot();
    log.beginFull(Kind.TENANCY);
    log.put(TemplateObjects.namespace("kube-system"), TEMPLATE);
    IntStream.range(0, 5).forEach(n -> log.put(TemplateObjects.namespace("team-" + n)));
    log.end();
    unsliced
        .desired(DesiredGenerated.class)
        .forEach(each -> log.put(TemplateObjects.written(each)));
    log.delete(TemplateObjects.namespace("team-3"));

    assertThat(unsliced.desired(DesiredRemoval.class)).isNotEmpty();
    assertSameResults();
  }

  @Test
  void namesThatAStoreSortsDifferentlyKeepTheirPlaceInTheTrail() {
    ObjectDraft grant = grant("catalog/g", Kind.RELEASE, "team", Kind.COMPONENT_VERSION);
    log.snapshot(grant, release("team/\uFF21", "catalog/v"), release("team/😀", "catalog/v"));
    log.delete(grant);

    assertSameResults();
    assertThat(unsliced.trail(Revocation.class).get(0).getSample())
        .extracting(ObjectId::getName)
        .containsExactly("😀", "\uFF21");
  }

  @Test
  void aSnapshotThatUsesSequenceNumbersAgainKeepsAllThatItNames() {
    ObjectDraft[] objects = {
      grant("catalog/g", Kind.RELEASE, "team", Kind.COMPONENT_VERSION),
      release("team/a", "catalog/v"),
      release("team/b", "catalog/v"),
      release("team/c", "catalog/v")
    };
    log.snapshot(objects[0], objects[1]);
    // A log that was cut back to nothing. Its records are later, and numbered from 1 again.
    ChainedLog again = new ChainedLog("hub");
    again.snapshot(objects);
    Hash previous = Hashes.NONE;
    for (ChainedLog.Entry entry : again.entries()) {
      Event event = entry.logged().event();
      Event later =
          Event.newBuilder(event)
              .setTime(event.getTime().plusSeconds(60))
              .setPrevious(previous)
              .build();
      byte[] value = Codec.EVENT.encode(later);
      previous = Hashes.of(value);
      replay.apply(Logged.decode(value));
    }

    assertThat(unsliced.trail(Revocation.class)).isEmpty();
    assertThat(unsliced.desired(DesiredStatus.class)).hasSize(3);
  }

  @Test
  void desiredStateIsWrittenAgainInFullWithNoTrail() {
    RandomHistory history = new RandomHistory(1, log);
    IntStream.range(0, 30).forEach(step -> history.step());
    sliced.finish();
    List.copyOf(sliced.results.desired().keySet())
        .forEach(key -> sliced.results.desired(key, null));

    sliced.restarted().restate();
    assertThat(sliced.restarted().progress(Chain.START)).isNull();
    sliced.finish();

    assertThat(Maps.transformValues(sliced.results.desired(), Desired::getBody))
        .isEqualTo(Maps.transformValues(unsliced.desired(), Desired::getBody));
    assertThat(sliced.results.trail()).isEqualTo(unsliced.trail());
  }

  @Test
  void storesOfFormatOneGainTheirLabelIndex() {
    ObjectDraft target = target("team/t", "r").label("env", "prod");
    ObjectDraft profile = profile("team/p", "app").selecting("env", "In", "test");
    log.snapshot(target, profile);
    sliced.finish();
    sliced.forgetWhatFormatOneLacks();

    log.put(profile("team/new", "app").selecting("env", "In", "prod"));
    log.put(target("team/new", "r").label("env", "test"));

    assertThat(unsliced.desired(DesiredBinding.class)).hasSize(2);
    assertSameResults();
  }

  private void assertSameResults() {
    sliced.finish();
    assertThat(sliced.slices()).isGreaterThan(log.entries().size());
    assertThat(sliced.results.trail()).isEqualTo(unsliced.trail());
    assertThat(sliced.results.desired()).isEqualTo(unsliced.desired());
    assertThat(sliced.leftovers()).isEmpty();
  }
}
