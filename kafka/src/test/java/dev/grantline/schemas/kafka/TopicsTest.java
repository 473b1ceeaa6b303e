package dev.grantline.schemas.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Keys;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cluster's partition is part of the stored format. */
class TopicsTest {
  @ParameterizedTest
  @CsvSource({"hub, 540", "arn:aws:eks:eu-west-1:1:cluster/hub, 247", "größe, 922"})
  void aClusterKeepsItsPartition(String cluster, int partition) {
    Topics topics = new Topics(Kafka.at("unused.invalid:9092"), Map.of(), 1_000, 1);

    assertThat(topics.partitionOfKey(Keys.of(cluster, "anything"))).isEqualTo(partition);
  }
}
