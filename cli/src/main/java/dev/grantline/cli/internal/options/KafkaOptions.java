package dev.grantline.cli.internal.options;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import com.google.common.collect.Maps;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which Kafka to use. */
public final class KafkaOptions {
  private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9._-]{1,100}");

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Brokers, separated by commas. Default: the embedded broker in --data-dir.")
  private @Nullable String servers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, such as TLS and SASL.")
  private @Nullable Path file;

  @Option(
      names = "--topic-prefix",
      paramLabel = "PREFIX",
      description = "Starts every topic's name. Default: grantline.")
  private String prefix = Kafka.DEFAULT_PREFIX;

  @Option(
      names = "--transaction-timeout",
      paramLabel = "DURATION",
      description =
          "The longest transaction, and so the longest wait for a dead writer. Default: 10s.")
  private Duration transactionTimeout = Kafka.PATIENCE;

  @Mixin private DataDirOption dataDir;

  public DataDir dataDir() {
    return dataDir.get();
  }

  /** The broker that the flags name, or an embedded one that some process is already running. */
  public Optional<Kafka> running() {
    return named().or(() -> EmbeddedBroker.runningIn(dataDir().broker()).map(this::at));
  }

  /** The same, or else starts the embedded broker. */
  public Kafka orEmbedded(ResourceScope resources) {
    return running()
        .orElseGet(() -> at(resources.own(EmbeddedBroker.start(dataDir().broker(), 0)).address()));
  }

  /** For commands that only read: starts the embedded broker only if it has been used before. */
  public Topics existingTopics(ResourceScope resources) {
    if (running().isEmpty() && !Files.isDirectory(dataDir().broker())) {
      throw noBroker();
    }
    return TopicSetup.existing(orEmbedded(resources));
  }

  /** The same, for the length of one call. */
  public <T> T read(Function<Topics, T> reader) {
    try (ResourceScope resources = new ResourceScope()) {
      return reader.apply(existingTopics(resources));
    }
  }

  public Problem noBroker() {
    return new Problem(
        "There is no embedded broker in %s. Name a broker with --kafka HOST:PORT."
            .formatted(dataDir().root()));
  }

  private Optional<Kafka> named() {
    return Optional.ofNullable(servers)
        .or(() -> Optional.ofNullable(properties().get(BOOTSTRAP_SERVERS_CONFIG)))
        .map(this::at);
  }

  public Kafka at(String address) {
    if (!PREFIX.matcher(prefix).matches()) {
      throw new Problem(
          "--topic-prefix takes up to 100 letters, digits, dots, dashes and underscores.");
    }
    if (transactionTimeout.toSeconds() < 1 || transactionTimeout.toHours() >= 24) {
      throw new Problem("--transaction-timeout must be at least 1s, and less than a day.");
    }
    Map<String, String> properties = properties();
    properties.put(BOOTSTRAP_SERVERS_CONFIG, address);
    return new Kafka(properties, prefix, transactionTimeout);
  }

  private Map<String, String> properties() {
    Properties properties = new Properties();
    if (file != null) {
      try {
        properties.load(new StringReader(TextFile.read(file, "--kafka-config")));
      } catch (IOException | IllegalArgumentException e) {
        throw TextFile.unreadable(file, "--kafka-config", e);
      }
    }
    return new HashMap<>(Maps.transformValues(Maps.fromProperties(properties), String::strip));
  }
}
