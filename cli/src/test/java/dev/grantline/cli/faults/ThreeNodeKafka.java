package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** A Kafka cluster of three nodes, each in a JVM of its own so that it can be killed. */
public final class ThreeNodeKafka implements AutoCloseable {
  private static final List<Integer> NODES = List.of(1, 2, 3);

  private final Map<Integer, Integer> ports = Maps.toMap(NODES, node -> Loopback.freePort());
  private final Map<Integer, Integer> controllers = Maps.toMap(NODES, node -> Loopback.freePort());
  private final String clusterId = Uuid.randomUuid().toString();
  private final Map<Integer, Process> processes = new HashMap<>();
  private final Path directory;

  ThreeNodeKafka(Path directory) {
    this.directory = directory;
  }

  /** Runs one node: its directory, its port, then settings as {@code name=value}. */
  public static void main(String[] arguments) throws InterruptedException {
    Map<String, String> settings = new HashMap<>();
    Stream.of(arguments)
        .skip(2)
        .map(setting -> setting.split("=", 2))
        .forEach(setting -> settings.put(setting[0], setting[1]));
    EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), settings);
    Thread.currentThread().join();
  }

  void start() throws IOException {
    for (int node : NODES) {
      processes.put(node, launch(node));
    }
    for (int node : NODES) {
      eventually(() -> assertThat(EmbeddedBroker.runningIn(dataOf(node))).isPresent());
    }
  }

  String servers() {
    return ports.values().stream().map(ThreeNodeKafka::address).collect(joining(","));
  }

  void kill(int node) {
    processes.get(node).destroyForcibly().onExit().join();
  }

  private Process launch(int node) throws IOException {
    String voters =
        NODES.stream().map(id -> id + "@" + address(controllers.get(id))).collect(joining(","));
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            ThreeNodeKafka.class.getName(),
            dataOf(node).toString(),
            ports.get(node).toString(),
            "cluster.id=" + clusterId,
            "node.id=" + node,
            "controller.quorum.voters=" + voters,
            "listeners=CLIENT://%s,CONTROLLER://%s"
                .formatted(address(ports.get(node)), address(controllers.get(node))),
            "broker.session.timeout.ms=9000",
            "offsets.topic.replication.factor=3",
            "transaction.state.log.replication.factor=3",
            "transaction.state.log.min.isr=2")
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve(node + ".log").toFile())
        .start();
  }

  private Path dataOf(int node) {
    return directory.resolve("node-" + node);
  }

  private static String address(int port) {
    return Loopback.HOST + ":" + port;
  }

  @Override
  public void close() {
    processes.keySet().forEach(this::kill);
  }
}
