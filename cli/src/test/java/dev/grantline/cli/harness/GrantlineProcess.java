package dev.grantline.cli.harness;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** One {@code ./grantline} command line, and the process that is running it. */
public final class GrantlineProcess implements AutoCloseable {
  private static final Pattern SERVING = Pattern.compile("/metrics on (https?://\\S+)\\R");
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final ProcessBuilder command;
  private Process process;

  GrantlineProcess(ProcessBuilder command) {
    this.command = command;
    this.process = Unchecked.get(command::start);
  }

  /** Waits until /readyz answers 200. */
  public GrantlineProcess awaitReady() {
    whileAlive(
        () ->
            assertThat(get("/readyz"))
                .as(() -> get("/readyz").body() + log())
                .returns(200, HttpResponse::statusCode));
    return this;
  }

  public GrantlineProcess awaitLog(String text) {
    whileAlive(() -> assertThat(log()).contains(text));
    return this;
  }

  public GrantlineProcess awaitOutput(String text) {
    whileAlive(() -> assertThat(output()).as(this::log).contains(text));
    return this;
  }

  public CommandResult awaitExit() {
    assertThat(Unchecked.get(() -> process.waitFor(Waiting.LIMIT.toSeconds(), TimeUnit.SECONDS)))
        .as(() -> "has ended, after:\n" + log())
        .isTrue();
    return new CommandResult(process.exitValue(), output(), log());
  }

  /** SIGTERM. */
  public CommandResult stop() {
    process.destroy();
    return awaitExit();
  }

  /** SIGKILL. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** SIGSTOP: to everyone else, a long pause for garbage collection or a paused machine. */
  public void freeze() {
    signal("-STOP");
  }

  public void thaw() {
    signal("-CONT");
  }

  private void signal(String name) {
    ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill " + name + " " + process.pid());
    assertThat(Unchecked.get(() -> kill.start().waitFor())).isZero();
  }

  public Path dataDir() {
    return Path.of(command.environment().get("GRANTLINE_DATA_DIR"));
  }

  /** Runs the same command, on the same data directory, once it has ended. The log starts anew. */
  public GrantlineProcess restart() {
    assertThat(process.isAlive()).as("still running").isFalse();
    process = Unchecked.get(command::start);
    return this;
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Standard output so far. */
  public String output() {
    return Unchecked.get(() -> Files.readString(command.redirectOutput().file().toPath()));
  }

  /** Standard error so far. */
  public String log() {
    return Unchecked.get(() -> Files.readString(command.redirectError().file().toPath()));
  }

  /** Waits until it listens. */
  public String url() {
    whileAlive(() -> assertThat(log()).containsPattern(SERVING));
    return SERVING.matcher(log()).results().findFirst().orElseThrow().group(1);
  }

  public HttpResponse<String> get(String path) {
    return send(path, HttpRequest.newBuilder());
  }

  public HttpResponse<String> send(String path, HttpRequest.Builder draft) {

    HttpRequest request = draft.uri(URI.create(url() + path)).timeout(Waiting.LIMIT).build();
    return Unchecked.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  /** The sum of a metric's series, of which there must be some. */
  public double metric(String name) {
    List<String> series =
        get("/metrics")
            .body()
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
            .toList();
    assertThat(series).as(name).isNotEmpty();
    return series.stream()
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  private void whileAlive(Runnable assertions) {
    eventually(
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException(
                "grantline ended with status %d:%n%s".formatted(process.exitValue(), log()));
          }
          assertions.run();
        });
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    kill();
  }
}
