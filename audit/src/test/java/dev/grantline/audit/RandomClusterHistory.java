package dev.grantline.audit;

import dev.grantline.rules.fixtures.BruteForceAnswer;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.rules.fixtures.RandomHistory;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** A random log of one cluster, and beside it all that was true after each of its steps. */
final class RandomClusterHistory {
  static final List<String> NAMESPACES = List.of("a", "a-b", "c");

  /**
   * The cluster after one step.
   *
   * @param notBefore for a snapshot, the time of the moment before; otherwise null
   * @param unwatched the kinds that nobody saw since the moment before
   * @param references every cross-namespace reference, permitted or not
   */
  record Moment(
      Instant time,
      Instant notBefore,
      long sequence,
      List<String> unwatched,
      List<ObjectState> objects,
      OpenAccesses standing,
      Set<OpenAccesses.Access> references,
      List<DesiredStatus> statuses) {}

  final String cluster;
  final List<Moment> moments = new ArrayList<>();

  /** What a reader gets, which lacks the records that holes took. */
  final List<ChainedLog.Entry> entries = new ArrayList<>();

  private final int secondsPerTick;

  /** With more than one second per tick, neighbouring records share their time. */
  RandomClusterHistory(String cluster, long seed, int steps, int secondsPerTick) {
    this.cluster = cluster;
    this.secondsPerTick = secondsPerTick;
    List<ChainedLog.Entry> delivered = new ArrayList<>();
    ChainedLog log = new ChainedLog(cluster, delivered::add);
    RandomHistory history = new RandomHistory(seed, log);
    Random random = new Random(seed);
    note(history, log);
    for (int step = 0; step < steps; step++) {
      if (random.nextInt(40) == 0) {
        history.stepOverHole();
      } else {
        history.step();
      }
      note(history, log);
    }
    Hash previous = Hashes.NONE;
    for (ChainedLog.Entry entry : log.entries()) {
      ChainedLog.Entry retimed = retimed(entry, previous);
      previous = Hashes.of(retimed.value());
      if (delivered.contains(entry)) {
        entries.add(retimed);
      }
    }
  }

  Moment last() {
    return moments.get(moments.size() - 1);
  }

  private void note(RandomHistory history, ChainedLog log) {
    long before = moments.isEmpty() ? 0 : last().sequence();
    List<ChainedLog.Entry> written = log.entries();
    if (written.size() == before) {
      return;
    }
    BruteForceAnswer answer = new BruteForceAnswer(history);
    List<ObjectState> allOpen =
        Stream.concat(
                history.objects().stream(),
                NAMESPACES.stream().map(RandomClusterHistory::grantOfEverything))
            .toList();
    moments.add(
        new Moment(
            tick(log.time()),
            log.last().logged().event().getBody() instanceof SnapshotEnded
                ? moments.isEmpty() ? Instant.EPOCH : last().time()
                : null,
            written.size(),
            written.get((int) before).logged().event().getBody() instanceof SnapshotBegan began
                ? began.getKinds()
                : List.of(),
            history.objects(),
            answer.standing(),
            new BruteForceAnswer(allOpen, Set.of()).standing().accesses(),
            answer.desired().stream()
                .filter(DesiredStatus.class::isInstance)
                .map(DesiredStatus.class::cast)
                .toList()));
  }

  private static ObjectState grantOfEverything(String namespace) {
    List<GrantFrom> from =
        Kind.SOLAR.stream()
            .flatMap(kind -> NAMESPACES.stream().map(source -> SolarObjects.from(kind, source)))
            .toList();
    List<GrantTo> to =
        Stream.of(Kind.COMPONENT_VERSION, Kind.REGISTRY, Kind.TARGET)
            .map(SolarObjects::to)
            .toList();
    return SolarObjects.grant(namespace + "/everything", from, to).state();
  }

  private ChainedLog.Entry retimed(ChainedLog.Entry entry, Hash previous) {
    return ExportFixture.altered(
        entry,
        event -> {
          if (event.getBody() instanceof SnapshotBegan began && began.getGapSince() != null) {
            event.setBody(
                SnapshotBegan.newBuilder(began).setGapSince(tick(began.getGapSince())).build());
          }
          return event.setTime(tick(event.getTime())).setPrevious(previous);
        });
  }

  private Instant tick(Instant time) {
    return time.minusSeconds(time.getEpochSecond() % secondsPerTick);
  }
}
