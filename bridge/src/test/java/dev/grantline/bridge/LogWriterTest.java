package dev.grantline.bridge;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Digest;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.UnreadableMark;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LogWriterTest {
  private static final Source HUB = new Source("uid");
  private static final int ALL = Integer.MAX_VALUE;
  private static final Instant EARLY = Instant.ofEpochSecond(10);
  private static final Instant LATE = Instant.ofEpochSecond(20);

  private final MemoryLog log = new MemoryLog();

  @Test
  void aSmallSnapshotIsOneTransactionAndAnUnchangedClusterLogsNoObject() {
    assertThat(snapshot(log.writer(ALL, ALL), targets(3, "a"), EARLY)).isEqualTo(3);
    assertThat(snapshot(log.writer(ALL, ALL), targets(3, "a"), LATE)).isZero();

    assertThat(log.transactions).hasSize(2);
    assertThat(Checkpoints.isHeartbeat(log.head())).isTrue();
  }

  @Test
  void aFirstContactThatIsCutShortClaimsNoTime() {
    assertThatThrownBy(() -> snapshot(log.writer(2, 2), targets(9, "a"), EARLY))
        .isInstanceOf(KafkaException.class);

    assertThat(log.digests()).isEmpty();
    assertThat(Checkpoints.lastHeard(log.head())).isNull();
    assertThat(Checkpoints.lastHeard(headFromLog())).isNull();
    snapshot(log.writer(ALL, ALL), targets(9, "a"), LATE);
    assertThat(lastBegan().getGapSince()).isNull();
  }

  @Test
  void aSnapshotThatIsCutShortIsNoHeartbeatAndLeavesTheGapOpen() {
    snapshot(log.writer(ALL, ALL), targets(9, "a"), EARLY);
    Map<String, Digest> before = log.digests();

    assertThatThrownBy(() -> snapshot(log.writer(2, 2), targets(9, "b"), LATE))
        .isInstanceOf(KafkaException.class);

    assertThat(log.digests()).isEqualTo(before);
    assertThat(Checkpoints.isHeartbeat(log.head())).isFalse();
    assertThat(Checkpoints.lastHeard(headFromLog())).isEqualTo(EARLY);
    snapshot(log.writer(ALL, ALL), targets(9, "a"), LATE.plusSeconds(1));
    assertThat(lastBegan().getFull()).isTrue();
    assertThat(lastBegan().getGapSince()).isEqualTo(EARLY);
  }

  @Test
  void withheldHeartbeatsComeBackWithoutMakingTheNextSnapshotFull() {
    LogWriter writer = log.writer(ALL, ALL);
    writer.withholdHeartbeats(ApiFamily.SOLAR, true);
    snapshot(writer, targets(3, "a"), EARLY);
    assertThat(Checkpoints.isHeartbeat(log.head())).isFalse();
    writer.publish(List.of(), Kind.ESSENTIAL, EARLY);
    assertThat(Checkpoints.isHeartbeat(log.head())).isFalse();

    assertThat(writer.heartbeat(Duration.ZERO)).isNull();
    writer.withholdHeartbeats(ApiFamily.SOLAR, false);
    writer.publish(List.of(), List.of(), LATE);

    assertThat(Checkpoints.isHeartbeat(log.head())).isTrue();
    assertThat(Checkpoints.lastHeard(log.head())).isEqualTo(EARLY);
    assertThat(snapshot(log.writer(ALL, ALL), targets(3, "a"), LATE)).isZero();
  }

  @Test
  void aHeartbeatIsEnoughOnlyWhileTheSameKindsAreInSync() {
    LogWriter writer = log.writer(ALL, ALL);
    List<Kind> all = new ArrayList<>(Kind.ESSENTIAL);
    snapshot(writer, targets(3, "a"), EARLY);
    assertThat(writer.renew(all, LATE)).isTrue();

    all.add(Kind.RENDER_ARTIFACT);
    assertThat(writer.renew(all, LATE.plusSeconds(1))).as("a kind has caught up").isFalse();
    writer.publish(List.of(), all, LATE.plusSeconds(1));
    assertThat(writer.renew(all, LATE.plusSeconds(2))).isTrue();

    assertThat(writer.renew(Kind.ESSENTIAL, LATE.plusSeconds(3))).as("it has broken").isFalse();
    writer.publish(List.of(), Kind.ESSENTIAL, LATE.plusSeconds(3));
    assertThat(writer.renew(Kind.ESSENTIAL, LATE.plusSeconds(4))).isTrue();
  }

  @Test
  void aLargeObjectGoesInPartsThatFitKafkaAndShareATransaction() {
    List<ObjectState> objects = targets(3, "x".repeat(700_000));

    assertThat(snapshot(log.writer(1, ALL), objects, EARLY)).isEqualTo(3);

    assertThat(log.transactions.stream().flatMap(List::stream))
        .allMatch(record -> record.key().length() + record.value().length < 1_000_000);
    assertThat(log.transactions.get(1))
        .extracting(record -> Keys.parts(record.key()).get(1).replaceAll("\\..*", ""))
        .containsExactly("ObjectPart", "ObjectPart", "ObjectPart", "Target", "head");
    requireSound(objects);
  }

  @Test
  void anObjectIsLoggedWithTheBytesThatItWasListedWith() {
    ObjectState object = targets(1, "a").get(0);

    snapshot(log.writer(ALL, ALL), List.of(object), EARLY);

    assertThat(log.transactions.get(0).get(1).value())
        .containsSequence(withoutHeader(Codec.OBJECT.encode(object)));
  }

  @Test
  void aRetirementThatIsCutShortIsFinishedByTheNext() {
    snapshot(log.writer(ALL, ALL), targets(9, "a"), EARLY);
    assertThatThrownBy(() -> log.writer(2, 2).release(true, LATE))
        .isInstanceOf(KafkaException.class);
    Head retired = log.head();

    log.writer(2, ALL).release(true, LATE);

    assertThat(retired.getRetired()).isTrue();
    assertThat(log.head().getSequence()).isEqualTo(retired.getSequence());
    assertThat(log.digests()).isEmpty();
  }

  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anySlicingWithCrashesLeavesASoundChainAndTheRightDigests(int seed) {
    Random random = new Random(seed);
    Map<String, ObjectState> cluster = new TreeMap<>();
    Instant now = EARLY;
    for (int life = 0; life < 5; life++) {
      now = now.plusSeconds(1);
      change(cluster, random, now);
      LogWriter writer = log.writer(1 + random.nextInt(6), random.nextInt(12));
      try {
        snapshot(writer, cluster.values(), now);
        requireSound(cluster.values());
        writer.publish(change(cluster, random, now), Kind.ESSENTIAL, now);
        requireSound(cluster.values());
      } catch (KafkaException killed) {
        assertThat(killed).hasMessage("killed");
      }
    }

    snapshot(log.writer(1 + random.nextInt(6), ALL), cluster.values(), now);

    requireSound(cluster.values());
  }

  /** Few names and values, so that objects often return to a state that a digest has seen. */
  private static List<EncodedChange> change(
      Map<String, ObjectState> cluster, Random random, Instant at) {
    List<EncodedChange> changes = new ArrayList<>();
    for (int i = random.nextInt(10); i > 0; i--) {
      Kind kind = random.nextBoolean() ? Kind.RELEASE : Kind.RELEASE_BINDING;
      ObjectState plain = object(kind, random.nextInt(4), "v" + random.nextInt(2));
      ObjectState state =
          switch (random.nextInt(5)) {
            case 0, 1 -> null;
            case 2 -> UnreadableMark.mark(plain, "a test says so");
            default -> plain;
          };
      cluster.compute(Keys.of(plain.getId()), (key, old) -> state);
      changes.add(EncodedChange.of(plain.getId(), state, at));
    }
    return changes;
  }

  private void requireSound(Collection<ObjectState> objects) {
    Hash previous = Hashes.NONE;
    long sequence = 0;
    long began = 0;
    DigestsFromLog replayed = new DigestsFromLog();
    for (Logged logged : log.events()) {
      Event event = logged.event();
      assertThat(event.getSequence()).isEqualTo(++sequence);
      assertThat(event.getPrevious()).isEqualTo(previous);
      if (event.getBody() instanceof SnapshotEnded ended) {
        assertThat(ended.getRecords()).isEqualTo(sequence - began - 1);
      } else if (Events.objectOf(event) == null) {
        began = sequence;
      }
      previous = logged.hash();
      replayed.add(event);
    }
    assertThat(log.head().getHash()).isEqualTo(previous);
    assertThat(Checkpoints.isHeartbeat(log.head())).isTrue();
    assertThat(log.digests()).isEqualTo(digests(objects));
    assertThat(log.unreadable())
        .isEqualTo(
            digests(objects.stream().filter(o -> UnreadableMark.reason(o).isPresent()).toList()));
    assertThat(
            replayed.digests().all().stream()
                .collect(toMap(ObjectDigest::key, known -> new Digest(known.digest()))))
        .isEqualTo(digests(objects));
  }

  private static Map<String, Digest> digests(Collection<ObjectState> objects) {
    return objects.stream()
        .collect(
            toMap(
                object -> Keys.of(object.getId()),
                object -> new Digest(ObjectDigest.of(object.getId(), object).digest())));
  }

  private Head headFromLog() {
    HeadFromLog tail = new HeadFromLog(MemoryLog.CLUSTER);
    log.events().forEach(logged -> tail.add(logged, 0));
    return tail.toHead(Instant.EPOCH);
  }

  private SnapshotBegan lastBegan() {
    return log.events().stream()
        .map(logged -> logged.event().getBody())
        .filter(SnapshotBegan.class::isInstance)
        .map(SnapshotBegan.class::cast)
        .reduce((first, second) -> second)
        .orElseThrow();
  }

  private static long snapshot(LogWriter writer, Collection<ObjectState> objects, Instant at) {
    try (Listing listing = new Listing()) {
      objects.forEach(listing::add);
      return writer.snapshot(HUB, Kind.ESSENTIAL, listing, at);
    }
  }

  private static byte[] withoutHeader(byte[] encoded) {
    return Arrays.copyOfRange(encoded, 10, encoded.length);
  }

  private static List<ObjectState> targets(int count, String label) {
    return IntStream.range(0, count).mapToObj(n -> object(Kind.TARGET, n, label)).toList();
  }

  /** A hash map would put these two labels in the other order. */
  private static ObjectState object(Kind kind, int number, String label) {
    Map<String, String> labels = new TreeMap<>(Map.of("a", label, "p", label));
    return new ObjectState(
        kind.id("team", "n" + number), "uid", 1L, "1", null, labels, null, false, List.of(), null);
  }
}
