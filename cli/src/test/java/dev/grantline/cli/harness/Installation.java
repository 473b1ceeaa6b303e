package dev.grantline.cli.harness;

import com.google.common.collect.Iterables;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One Grantline: its own topics on a broker, and the processes that use them. Settings travel as
 * {@code GRANTLINE_*} variables, so they fit every command and a flag overrides them.
 */
public final class Installation implements AutoCloseable {
  /** The source tree. Tests run in a module's directory. */
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private final String prefix = "test-" + UUID.randomUUID();
  private final Scratch scratch = new Scratch();
  private final Supplier<String> broker;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Launched> launched = new ArrayList<>();
  private Path launcher = ROOT.resolve("grantline");

  /** The broker's address is asked for only if it is needed. */
  public Installation(Supplier<String> broker) {
    this.broker = broker;
    set("GRANTLINE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=1");
    set("GRANTLINE_TOPIC_PREFIX", prefix);
    set("GRANTLINE_PARTITIONS", "1");
    set("GRANTLINE_HTTP", Loopback.HOST + ":0");
    // A test must never find the developer's own cluster, nor fill their cache.
    set("XDG_CACHE_HOME", path("cache").toString());
    set("KUBECONFIG", path("no-kubeconfig").toString());
  }

  /** Sets a variable for the processes that are started from now on. Empty counts as unset. */
  public Installation set(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** From now on, a transaction holds no more than some records or steps. */
  public Installation slicedInto(int steps) {
    return set(
        "GRANTLINE_JAVA_OPTS",
        environment.get("GRANTLINE_JAVA_OPTS") + " -Dgrantline.slice.steps=" + steps);
  }

  /** From now on, every process has this data directory and the embedded broker in it. */
  public Installation embeddedIn(Path dataDir) {
    return set("GRANTLINE_KAFKA", "").set("GRANTLINE_DATA_DIR", dataDir.toString());
  }

  /** Lets the demo find these, though they may be in the user's cache. */
  public Installation finding(KubernetesBinaries binaries) {
    return set(
        "PATH",
        "%s:%s:%s"
            .formatted(
                System.getenv("PATH"),
                binaries.etcd().getParent(),
                binaries.apiServer().getParent()));
  }

  /** From now on, commands go through this launcher, and run in its directory. */
  public Installation launchedBy(Path script) {
    launcher = script;
    return this;
  }

  /** Starts {@code run} as the hub's administrator, and waits until it is ready. */
  public Launched run(Hub hub, String... flags) {
    return set("KUBECONFIG", hub.kubeconfig().toString())
        .start(Stream.concat(Stream.of("run"), Stream.of(flags)).toArray())
        .awaitReady();
  }

  /** Runs a command to its end. */
  public Result command(Object... arguments) {
    return start(arguments).awaitExit();
  }

  /** Starts a command, with a data directory of its own. */
  public Launched start(Object... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.concat(Stream.of(launcher), Stream.of(arguments))
                    .map(String::valueOf)
                    .toList())
            .directory(launcher.getParent().toFile())
            .redirectOutput(path("out").toFile())
            .redirectError(path("err").toFile());
    Map<String, String> variables = command.environment();
    // The JVM announces JAVA_TOOL_OPTIONS on standard error.
    variables
        .keySet()
        .removeIf(name -> name.matches("GRANTLINE_.*|KUBERNETES_.*|JAVA_TOOL_OPTIONS"));
    variables.put("GRANTLINE_DATA_DIR", path("data").toString());
    variables.putAll(environment);
    variables.computeIfAbsent("GRANTLINE_KAFKA", unset -> broker.get());
    launched.add(new Launched(command));
    return Iterables.getLast(launched);
  }

  /** A path that nothing has used, and that is deleted with the installation. */
  public Path path(String name) {
    return scratch.fresh(name);
  }

  public Path file(String name, String text) {
    return Unchecked.get(() -> Files.writeString(path(name), text));
  }

  /** The topics, once some command has created them. */
  public Records records() {
    return recordsAt(broker.get());
  }

  public Records recordsAt(String address) {
    return new Records(TopicSetup.existing(kafkaAt(address)));
  }

  public Kafka kafka() {
    return kafkaAt(broker.get());
  }

  private Kafka kafkaAt(String address) {
    return new Kafka(Kafka.at(address).properties(), prefix, Kafka.PATIENCE);
  }

  @Override
  public void close() throws IOException {
    launched.forEach(Launched::close);
    scratch.close();
  }
}
