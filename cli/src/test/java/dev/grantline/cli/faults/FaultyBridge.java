package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.bridge.Bridge;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The real bridge in the test's JVM, with a clock that can step and a wire that can do damage. */
final class FaultyBridge implements AutoCloseable {
  private static final AtomicReference<UnaryOperator<ProducerRecord<String, byte[]>>> DAMAGE =
      new AtomicReference<>();

  private final Kafka kafka;
  private final ClusterLoop loop;
  private volatile Duration skew = Duration.ZERO;

  FaultyBridge(Installation grantline, TestCluster hub) {
    Map<String, String> properties = new HashMap<>(grantline.kafka().properties());
    properties.put("interceptor.classes", Wire.class.getName());
    kafka = new Kafka(properties, grantline.kafka().prefix(), Kafka.PATIENCE);
    Bridge bridge =
        new Bridge(
            TopicSetup.ensure(kafka, 1, 1),
            TestCluster.NAME,
            Normaliser.PLAIN,
            Rule.VERSION,
            () -> Instant.now().plus(skew),
            new SimpleMeterRegistry());
    Cluster cluster =
        new Cluster(TestCluster.NAME, new Kubeconfig(hub.kubeconfig()), TestCluster.NAME);
    loop = new ClusterLoop("bridge", cluster, bridge);
  }

  void setClockOffBy(Duration difference) {
    skew = difference;
  }

  /** The next record about a grant is stored with half of its bytes. */
  void garbleNextGrant() {
    DAMAGE.set(
        record ->
            new ProducerRecord<>(
                record.topic(),
                record.partition(),
                record.key(),
                Arrays.copyOf(record.value(), record.value().length / 2)));
  }

  /** The next record about a grant is acknowledged, but goes where nobody reads it. */
  void loseNextGrant() throws ExecutionException, InterruptedException {
    String nowhere = "nowhere-" + Uuid.randomUuid();
    try (Admin admin = kafka.admin()) {
      admin.createTopics(List.of(new NewTopic(nowhere, 1, (short) 1))).all().get();
    }
    DAMAGE.set(record -> new ProducerRecord<>(nowhere, record.key(), record.value()));
  }

  void awaitDamage() {
    eventually(() -> assertThat(DAMAGE).hasNullValue());
  }

  @Override
  public void close() {
    loop.close();
    DAMAGE.set(null);
  }

  /** Kafka gives the one setting to producers and consumers alike. */
  public static final class Wire
      implements ProducerInterceptor<String, byte[]>, ConsumerInterceptor<String, byte[]> {
    @Override
    public ProducerRecord<String, byte[]> onSend(ProducerRecord<String, byte[]> record) {
      var damage =
          record.key().startsWith(Keys.of(TestCluster.NAME, Kind.REFERENCE_GRANT.toString()))
              ? DAMAGE.getAndSet(null)
              : null;
      return damage == null ? record : damage.apply(record);
    }

    @Override
    public ConsumerRecords<String, byte[]> onConsume(ConsumerRecords<String, byte[]> records) {
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
  }
}
