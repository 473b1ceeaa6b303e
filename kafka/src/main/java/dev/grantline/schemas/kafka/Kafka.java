package dev.grantline.schemas.kafka;

import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Makes one installation's Kafka clients, and names its topics, groups and transactions.
 *
 * @param properties standard client properties, the bootstrap servers among them
 * @param prefix starts the name of every topic, group and transactional id
 * @param transactionTimeout how long a dead writer can hold up its partition
 */
public record Kafka(Map<String, String> properties, String prefix, Duration transactionTimeout) {
  /** How long a call waits for a broker before it fails. */
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  public static final String DEFAULT_PREFIX = "grantline";

  /** A broker that needs no sign-in, with the default names. */
  public static Kafka at(String servers) {
    return new Kafka(
        Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers), DEFAULT_PREFIX, PATIENCE);
  }

  public String servers() {
    return properties.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  public String name(Topic topic) {
    return prefix + "." + topic.suffix();
  }

  /** The topology's consumer group. Its transactional ids and changelogs start with this too. */
  public String applicationId() {
    return prefix + ".topology";
  }

  public String sinkGroup(String cluster) {
    return prefix + ".sink." + cluster;
  }

  public String restoreTransactionalId() {
    return prefix + ".restore";
  }

  public String transactionalId(String cluster) {
    return prefix + ".bridge." + cluster;
  }

  /** Not a {@link Topic}: it exists only with a Schema Registry, and no role waits for it. */
  public String mirrorTopic() {
    return prefix + ".access-mirror";
  }

  /** Not a {@link Topic}: an installation works without it, until its Kafka team has made it. */
  public String openingsTopic() {
    return prefix + ".openings";
  }

  public String notifierGroup(String name) {
    return prefix + ".notify." + name;
  }

  /** The mirror's transactional ids start with this too. */
  public String mirrorGroup() {
    return prefix + ".mirror";
  }

  public Admin admin() {
    Map<String, Object> config = clientConfig();
    config.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    config.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    return Admin.create(config);
  }

  /** A consumer in no group that sees only committed records, for following a topic. */
  public KafkaConsumer<String, byte[]> consumer() {
    return consumer(Map.of());
  }

  /** The same, for reading up to a known offset. It leaves no fetch waiting for more. */
  KafkaConsumer<String, byte[]> boundedConsumer() {
    return consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 5));
  }

  /** The same, with a group to leave reports in. The group never assigns partitions. */
  public KafkaConsumer<String, byte[]> sinkConsumer(String cluster) {
    return consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, sinkGroup(cluster)));
  }

  /** The same, in a group that shares out partitions and keeps no offsets. */
  public KafkaConsumer<String, byte[]> mirrorConsumer() {
    return groupConsumer(mirrorGroup());
  }

  /** The same, in any group. A member gets the partitions of one number from all its topics. */
  public KafkaConsumer<String, byte[]> groupConsumer(String group) {
    return consumer(
        Map.of(
            ConsumerConfig.GROUP_ID_CONFIG,
            group,
            ConsumerConfig.GROUP_PROTOCOL_CONFIG,
            "classic",
            ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
            RangeAssignor.class.getName(),
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
            6000,
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
            1000));
  }

  private KafkaConsumer<String, byte[]> consumer(Map<String, Object> particular) {
    Map<String, Object> config = clientConfig();
    config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    config.putAll(particular);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    config.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000);
    // A request queues behind the fetch that is waiting on its connection, and so does a close.
    config.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 200);
    return new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** The producer of a cluster's log. Its first use fences any other. */
  public KafkaProducer<String, byte[]> producer(String cluster) {
    return transactionalProducer(transactionalId(cluster));
  }

  public KafkaProducer<String, byte[]> restoringProducer() {
    return transactionalProducer(restoreTransactionalId());
  }

  public KafkaProducer<String, byte[]> mirrorProducer(int partition) {
    return transactionalProducer(mirrorTransactionalId(partition));
  }

  public String mirrorTransactionalId(int partition) {
    return mirrorGroup() + "." + partition;
  }

  /** A producer outside any transaction. It fences nobody, and gives up soon. */
  public KafkaProducer<String, byte[]> plainProducer() {
    return plainProducer(0, Map.of());
  }

  /** The same, for small records that are sent to many partitions at once, in one request. */
  public KafkaProducer<String, byte[]> heartbeatProducer() {
    return plainProducer(5, Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "none"));
  }

  private KafkaProducer<String, byte[]> plainProducer(
      int lingerMillis, Map<String, Object> particular) {
    int patience = (int) PATIENCE.toMillis();
    Map<String, Object> config = new HashMap<>(particular);
    config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, patience);
    config.put(ProducerConfig.LINGER_MS_CONFIG, lingerMillis);
    config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, patience - lingerMillis);
    config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, patience);
    return producerWith(config);
  }

  private KafkaProducer<String, byte[]> transactionalProducer(String id) {
    return producerWith(transactional(id));
  }

  private KafkaProducer<String, byte[]> producerWith(Map<String, Object> particular) {
    return new KafkaProducer<>(
        producerConfig(particular), new StringSerializer(), new ByteArraySerializer());
  }

  Map<String, Object> transactional(String id) {
    int timeout = (int) transactionTimeout.toMillis();
    return Map.of(
        ProducerConfig.TRANSACTIONAL_ID_CONFIG, id,
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, timeout,
        ProducerConfig.MAX_BLOCK_MS_CONFIG, timeout);
  }

  Map<String, Object> producerConfig(Map<String, Object> particular) {
    Map<String, Object> config = clientConfig();
    config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    config.putAll(particular);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_RECORD_BYTES);
    config.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    return config;
  }

  /** The user's properties, over Grantline's defaults for every client. */
  public Map<String, Object> clientConfig() {
    Map<String, Object> config = new HashMap<>(properties);
    config.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putIfAbsent(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    config.putIfAbsent(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 20);
    return config;
  }

  /** Puts a client's failure in words that name the remedy. */
  public Problem explain(Throwable failure) {
    return KafkaErrorMessages.explain(servers(), failure);
  }
}
