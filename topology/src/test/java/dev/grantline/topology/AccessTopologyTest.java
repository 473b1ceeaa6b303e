package dev.grantline.topology;

import static dev.grantline.schemas.Kind.RELEASE_BINDING;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.rules.fixtures.BruteForceAnswer;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.rules.fixtures.RandomHistory;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.TopologyDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AccessTopologyTest extends TopologyTestBase {
  private static final int STEPS = 120;

  /** {@code -Dseeds=500} searches further. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 10));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void incrementalResultEqualsEvaluationFromScratchAfterEveryStep(long seed) {
    RandomHistory history = new RandomHistory(seed, log);
    for (int step = 1; step <= STEPS; step++) {
      if (step % 40 == 0) {
        history.stepOverHole();
      } else if (step % 17 == 0) {
        history.stepAfterUnfinishedSnapshot();
      } else if (step % 7 == 0) {
        history.stepAsSink(cluster.results);
      } else {
        history.step();
      }
      BruteForceAnswer expected = new BruteForceAnswer(history);
      String where = "seed " + seed + ", step " + step;
      assertThat(desired(history))
          .as(where)
          .containsExactlyInAnyOrderElementsOf(expected.desired());
      assertThat(OpenAccesses.after(cluster.results.trail()))
          .as(where)
          .isEqualTo(expected.standing());
      assertThat(cluster.progress().getRefusedReferences())
          .as(where)
          .isEqualTo(expected.refusedReferences());
    }
    assertThat(cluster.deadLetters).isEmpty();
    assertThat(cluster.alerts).hasSameSizeAs(cluster.results.trail(Revocation.class));
    List<TrailRecord> replayed = new ArrayList<>();
    Replay replay = Replay.ofTrail(replayed::add);
    cluster.received.forEach(entry -> replay.apply(entry.logged()));
    assertThat(replayed).isEqualTo(cluster.results.trail());
  }

  @Test
  void replayGivesTheSameTrailWithTheSameIds(@TempDir Path directory) {
    RandomHistory history = new RandomHistory(1, log);
    for (int step = 0; step < STEPS; step++) {
      history.step();
      history.stepAsSink(cluster.results);
    }
    List<TrailRecord> trail = cluster.results.trail();
    assertThat(trail).extracting(TrailRecord::getId).isNotEmpty().doesNotHaveDuplicates();

    try (TopologyDriver second = new TopologyDriver(directory)) {
      SimulatedCluster restored = new SimulatedCluster(second, log.cluster());
      restored.restore(() -> log.entries().forEach(restored::send));
      assertThat(restored.results.trail()).isEqualTo(trail);
    }
  }

  @Test
  void slicesOfThreeStepsGiveTheSameResultsWhileRecordsPileUp(@TempDir Path directory) {
    RandomHistory history = new RandomHistory(2, log);
    for (int step = 0; step < STEPS / 2; step++) {
      history.step();
      history.stepAsSink(cluster.results);
    }
    try (TopologyDriver sliced = new TopologyDriver(directory, 3)) {
      SimulatedCluster again = new SimulatedCluster(sliced, log.cluster());
      List<ChainedLog.Entry> entries = log.entries();
      entries
          .subList(0, entries.size() - 1)
          .forEach(entry -> sliced.sendOnly(entry, new RecordHeaders()));
      again.send(log.last());

      assertThat(again.results.trail()).isEqualTo(cluster.results.trail());
      assertThat(again.alerts).hasSameSizeAs(cluster.alerts);
      String progress = Aspect.PROGRESS.key(log.cluster());
      assertThat(Maps.filterKeys(again.results.desired(), key -> !key.equals(progress)))
          .isEqualTo(Maps.filterKeys(cluster.results.desired(), key -> !key.equals(progress)));
      assertThat(again.results.desired().get(progress).getSequence()).isEqualTo(entries.size());
    }
  }

  @Test
  void hasNoRepartitionTopic() {
    TopologyDescription description = driver.topology().describe();
    assertThat(description.subtopologies()).hasSize(1);
    assertThat(description.toString()).doesNotContain("repartition");
  }

  /** Any free name will do for a new binding, so those are blanked. */
  private List<Object> desired(RandomHistory history) {
    List<ObjectId> existing = history.objects().stream().map(ObjectState::getId).toList();
    List<Object> desired = new ArrayList<>(cluster.results.desired(DesiredStatus.class));
    desired.addAll(cluster.results.desired(DesiredRemoval.class));
    for (DesiredBinding binding : cluster.results.desired(DesiredBinding.class)) {
      ObjectId id = binding.getId();
      ObjectId shown = existing.contains(id) ? id : RELEASE_BINDING.id(id.getNamespace(), "");
      desired.add(DesiredBinding.newBuilder(binding).setId(shown).build());
    }
    return desired;
  }
}
