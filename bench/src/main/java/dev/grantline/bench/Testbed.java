package dev.grantline.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Verify;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A scratch directory and a broker in a process of its own, and all that is started there. */
final class Testbed implements AutoCloseable {
  static final String CLUSTER = "hub";

  private final Path directory = Files.createTempDirectory("grantline-bench-");
  private final String kafka = Loopback.HOST + ":" + Loopback.freePort();
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private final Process broker;
  private final Topics topics;

  Testbed() throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAll));
    broker =
        start(
            launcher(
                "broker",
                "--port",
                kafka.substring(kafka.indexOf(':') + 1),
                "--data-dir",
                file("broker").toString()));
    Measurements.await(
        "the broker",
        () ->
            !broker.isAlive()
                || EmbeddedBroker.runningIn(file("broker").resolve("broker")).isPresent());
    topics = TopicSetup.ensure(Kafka.at(kafka), null, null);
  }

  Topics topics() {
    return topics;
  }

  Process broker() {
    return broker;
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  /** Sets a variable for the processes that are started from now on. */
  void set(String variable, String value) {
    environment.put(variable, value);
  }

  /** Starts a role, and returns once it is ready. */
  Process role(String... arguments) throws Exception {
    return roleOn(Loopback.HOST + ":" + Loopback.freePort(), arguments);
  }

  Process roleOn(String http, String... arguments) throws Exception {
    RoleProcess role = startRoleOn(http, arguments);
    Measurements.await(role.name(), role::isReady);
    return role.process();
  }

  /** Starts a role, and returns at once. */
  RoleProcess startRole(String... arguments) throws IOException {
    return startRoleOn(Loopback.HOST + ":" + Loopback.freePort(), arguments);
  }

  private RoleProcess startRoleOn(String http, String... arguments) throws IOException {
    ProcessBuilder command = launcher(arguments);
    command.environment().put("GRANTLINE_HTTP", http);
    return new RoleProcess(arguments[0], start(command), http);
  }

  /** Seconds that a command takes from start to exit. */
  double time(ProcessBuilder command) throws Exception {
    return Measurements.seconds(
        () ->
            Verify.verify(
                start(command).waitFor() == 0,
                "%s failed; see %s",
                command.command(),
                file("log")));
  }

  ProcessBuilder launcher(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(Lists.asList("./grantline", arguments));
    command.environment().putAll(environment);
    command.environment().put("GRANTLINE_KAFKA", kafka);
    command.environment().put("GRANTLINE_DATA_DIR", file("data").toString());
    command.environment().put("XDG_CACHE_HOME", file("cache").toString());
    return command
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.appendTo(file("log").toFile()));
  }

  /** Runs a baseline in place of a command, under the JVM flags that the command would get. */
  ProcessBuilder inPlaceOf(Class<?> baseline, String... arguments) {
    ProcessBuilder command = launcher(arguments);
    command
        .environment()
        .merge("GRANTLINE_JAVA_OPTS", baseline.getName(), (given, main) -> given + " " + main);
    return command;
  }

  Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    processes.add(process);
    return process;
  }

  static void stop(Process process) {
    process.destroy();
    process.onExit().join();
  }

  static double cpuSeconds(Process process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Linux only. */
  static double peakMebibytes(Process process) throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith("VmHWM"))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
        .sum();
  }

  private void stopAll() {
    Lists.reverse(processes).forEach(Testbed::stop);
  }

  @Override
  public void close() throws IOException {
    stopAll();
    System.err.print(
        Files.readAllLines(file("log")).stream()
            .filter(line -> line.matches(".* (WARN|ERROR) .*|grantline:.*|.*OutOfMemoryError.*"))
            .map(line -> line + "\n")
            .collect(joining()));
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
