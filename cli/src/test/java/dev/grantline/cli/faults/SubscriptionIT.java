package dev.grantline.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.Waiting;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two clusters follow one partition through the consumer that they share. */
@EndToEnd
class SubscriptionIT {
  private Topics topics;
  private TopicPartition partition;

  @BeforeEach
  void createTopics(Installation grantline) {
    topics = TopicSetup.ensure(grantline.kafka(), 1, 1);
    partition = new TopicPartition(topics.name(Topic.DESIRED), 0);
  }

  @ParameterizedTest(name = "a backlog of {0}")
  @ValueSource(ints = {10, 12_000})
  void aLateSubscriberGetsItsBacklogAndTheOtherNothingTwice(int backlog) throws Exception {
    try (Subscription early = subscribe("early")) {
      send("late", 0, backlog, 1);
      send("early", 0, 5, 1);
      assertThat(take(early, 5)).isEqualTo(numbers(0, 5));

      try (Subscription late = subscribe("late")) {
        assertThat(take(late, backlog)).isEqualTo(numbers(0, backlog));
        send("early", 5, 7, 1);
        send("late", backlog, backlog + 2, 1);

        assertThat(take(late, 2)).isEqualTo(numbers(backlog, backlog + 2));
        assertThat(take(early, 2)).isEqualTo(numbers(5, 7));
        assertThat(late.position(partition)).isEqualTo(backlog + 9);
      }
    }
  }

  @ParameterizedTest(name = "{0} records of {1} bytes")
  @CsvSource({"80000, 1", "60, 500000"})
  void aSubscriberThatStopsPollingHoldsUpNoOtherAndMissesNothing(int count, int bytes)
      throws Exception {
    try (Subscription stuck = subscribe("stuck");
        Subscription other = subscribe("other")) {
      send("stuck", 0, count, bytes);
      send("other", 0, 1, 1);
      assertThat(take(other, 1)).containsExactly(0);

      List<Integer> queued = take(stuck, 1);

      assertThat(queued.size()).as("what waited in memory").isLessThan(count);
      assertThat(queued).isEqualTo(numbers(0, queued.size()));
      assertThat(take(stuck, count - queued.size())).isEqualTo(numbers(queued.size(), count));
      send("stuck", count, count + 1, 1);
      assertThat(take(stuck, 1)).containsExactly(count);
    }
  }

  private Subscription subscribe(String cluster) {
    Subscription subscription = new Subscription(topics, cluster, record -> true);
    subscription.start(Map.of(partition, 0L));
    return subscription;
  }

  private void send(String cluster, int from, int to, int bytes) throws Exception {
    try (var producer = topics.kafka().plainProducer()) {
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (int n = from; n < to; n++) {
        String key = Keys.of(cluster, String.valueOf(n));
        sent.add(producer.send(topics.record(Topic.DESIRED, key, new byte[bytes])));
      }
      for (Future<RecordMetadata> each : sent) {
        each.get();
      }
    }
  }

  /** The numbers in the keys of the next records, of which it waits for so many at least. */
  private static List<Integer> take(Subscription subscription, int count) {
    List<Integer> numbers = new ArrayList<>();
    Waiting.closely(
        count + " records",
        () -> {
          for (var record : subscription.poll(Duration.ofSeconds(1))) {
            numbers.add(Integer.valueOf(Keys.parts(record.key()).get(1)));
          }
          return numbers.size() >= count;
        });
    return numbers;
  }

  private static List<Integer> numbers(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }
}
