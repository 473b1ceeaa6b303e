package dev.grantline.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.google.common.collect.Iterables;
import dev.grantline.cli.Grantline;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  private static final String JAVA_OPTS = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=1";
  private static final Set<String> SERVERS =
      Set.of("run", "bridge", "topology", "sink", "serve", "notify", "broker", "demo");

  private final String prefix = "test-" + UUID.randomUUID();
  private final TempDirectory scratch = new TempDirectory();
  private final Supplier<String> broker;
  private final Map<String, String> environment = new HashMap<>();
  private final List<GrantlineProcess> launched = new ArrayList<>();
  private Path launcher = ROOT.resolve("grantline");

  /** The broker's address is asked for only if it is needed. */
  public Installation(Supplier<String> broker) {
    this.broker = broker;
    set("GRANTLINE_JAVA_OPTS", JAVA_OPTS);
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
    return withJavaOption("-Dgrantline.slice.steps=" + steps);
  }

  /** From now on, every watch request is short, so a test can wait for the next one. */
  public Installation withShortWatches() {
    return withJavaOption("-Dgrantline.watch.seconds=8");
  }

  private Installation withJavaOption(String option) {
    return set("GRANTLINE_JAVA_OPTS", environment.get("GRANTLINE_JAVA_OPTS") + " " + option);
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
  public GrantlineProcess run(TestCluster hub, String... flags) {
    return set("KUBECONFIG", hub.kubeconfig().toString())
        .start(Stream.concat(Stream.of("run"), Stream.of(flags)).toArray())
        .awaitReady();
  }

  /** Runs a command to its end. Most run in this JVM, which saves a second or two for each. */
  public CommandResult command(Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    if (SERVERS.contains(words[0]) || setsUpItsProcess()) {
      return start(arguments).awaitExit();
    }
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    Map<String, String> variables = variables();
    int status =
        assertTimeoutPreemptively(
            Waiting.LIMIT,
            () -> Grantline.run(variables, InputStream.nullInputStream(), out, err, words));
    return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Whether the test has set something that only the launcher or a new JVM would read. */
  private boolean setsUpItsProcess() {
    return !launcher.equals(ROOT.resolve("grantline"))
        || !environment.get("GRANTLINE_JAVA_OPTS").equals(JAVA_OPTS)
        || environment.keySet().stream()
            .anyMatch(name -> name.matches("GRANTLINE_(CLASSPATH|DATA_DIR)|KUBERNETES_.*|PATH"));
  }

  /** Starts a command, with a data directory of its own. */
  public GrantlineProcess start(Object... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.concat(Stream.of(launcher), Stream.of(arguments))
                    .map(String::valueOf)
                    .toList())
            .directory(launcher.getParent().toFile())
            .redirectOutput(path("out").toFile())
            .redirectError(path("err").toFile());
    command.environment().clear();
    command.environment().putAll(variables());
    launched.add(new GrantlineProcess(command));
    return Iterables.getLast(launched);
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    // The JVM announces JAVA_TOOL_OPTIONS on standard error.
    variables
        .keySet()
        .removeIf(name -> name.matches("GRANTLINE_.*|KUBERNETES_.*|JAVA_TOOL_OPTIONS"));
    variables.put("GRANTLINE_DATA_DIR", path("data").toString());
    variables.putAll(environment);
    variables.computeIfAbsent("GRANTLINE_KAFKA", unset -> broker.get());
    return variables;
  }

  /** A path that nothing has used, and that is deleted with the installation. */
  public Path path(String name) {
    return scratch.fresh(name);
  }

  public Path file(String name, String text) {
    return Unchecked.get(() -> Files.writeString(path(name), text));
  }

  /** The topics, once some command has created them. */
  public TopicContents records() {
    return recordsAt(broker.get());
  }

  public TopicContents recordsAt(String address) {
    return new TopicContents(TopicSetup.existing(kafkaAt(address)));
  }

  public Kafka kafka() {
    return kafkaAt(broker.get());
  }

  private Kafka kafkaAt(String address) {
    return new Kafka(Kafka.at(address).properties(), prefix, Kafka.PATIENCE);
  }

  @Override
  public void close() throws IOException {
    launched.forEach(GrantlineProcess::close);
    scratch.close();
  }
}
