package dev.grantline.cli.local;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A real Kafka broker in this process, which keeps its data across restarts. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOW_TO_SEE_MORE =
      "GRANTLINE_JAVA_OPTS=-Dorg.slf4j.simpleLogger.defaultLogLevel=warn shows Kafka's own log";

  static {
    Exit.setHaltProcedure(EmbeddedBroker::halt);
  }

  private final KafkaRaftServer server;
  private final BrokerDirectoryLock lock;
  private final String address;
  private boolean closed;

  private EmbeddedBroker(KafkaRaftServer server, BrokerDirectoryLock lock, String address) {
    this.server = server;
    this.lock = lock;
    this.address = address;
  }

  /** Returns once the broker serves on {@code port}, or on a free port if that is 0. */
  public static EmbeddedBroker start(Path directory, int port) {
    return start(directory, port, Map.of());
  }

  /**
   * Starts with broker properties that replace the defaults. The listeners are named {@code CLIENT}
   * and {@code CONTROLLER}. The nodes of one cluster must be given the same {@code cluster.id}, and
   * be started concurrently, since each waits for the quorum.
   */
  public static EmbeddedBroker start(Path directory, int port, Map<String, String> overrides) {
    BrokerDirectoryLock lock;
    try {
      lock = BrokerDirectoryLock.take(directory);
    } catch (IOException e) {
      throw unusable(directory, e);
    }
    KafkaRaftServer server = null;
    try {
      int chosen = port == 0 ? Loopback.freePort() : port;
      Loopback.requireFree(chosen);
      String address = Loopback.address(chosen);
      Path logs = directory.toAbsolutePath().resolve("logs");
      Properties properties = BrokerSettings.of(logs, address);
      properties.putAll(overrides);
      KafkaConfig config = KafkaConfig.fromProps(properties, false);
      if (!Files.exists(logs.resolve("meta.properties"))) {
        format(logs, config, overrides.getOrDefault("cluster.id", Uuid.randomUuid().toString()));
      }
      server = new KafkaRaftServer(config, Time.SYSTEM);
      server.startup();
      lock.announce(address);
      return new EmbeddedBroker(server, lock, address);
    } catch (Exception e) {
      stop(server, lock);
      throw e instanceof Problem problem ? problem : failedToStart(directory, e);
    }
  }

  /** The address of the broker, in any process, that is serving from {@code directory}. */
  public static Optional<String> runningIn(Path directory) {
    try {
      return BrokerDirectoryLock.servingAddress(directory);
    } catch (IOException e) {
      throw unusable(directory, e);
    }
  }

  /** Where clients connect, as {@code host:port}. */
  public String address() {
    return address;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      stop(server, lock);
    }
  }

  private static void format(Path logs, KafkaConfig config, String clusterId) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setClusterId(clusterId)
        .setNodeId(config.nodeId())
        .setControllerListenerName(config.controllerListenerNames().get(0))
        .setMetadataLogDirectory(logs.toString())
        .addDirectory(logs.toString())
        .run();
  }

  private static void stop(@Nullable KafkaRaftServer server, BrokerDirectoryLock lock) {
    try (lock) {
      if (server != null) {
        server.shutdown();
        server.awaitShutdown();
      }
    }
  }

  /** Kafka ends the process when its disk fails. Its logger is off, so that would be silent. */
  private static void halt(int status, @Nullable String message) {
    LoggerFactory.getLogger(EmbeddedBroker.class)
        .error("the embedded broker failed; check that its disk has room ({})", HOW_TO_SEE_MORE);
    Runtime.getRuntime().halt(2);
  }

  private static Problem unusable(Path directory, IOException e) {
    return new Problem(
        "cannot keep the broker's data in %s (%s); choose a directory that you can write to"
            .formatted(directory, e),
        e);
  }

  private static Problem failedToStart(Path directory, Exception e) {
    Throwable cause = Throwables.getRootCause(e);
    return new Problem(
        "the broker in %s did not start (%s); %s"
            .formatted(directory, cause.toString().replaceAll("\\s+", " "), HOW_TO_SEE_MORE),
        e);
  }
}
