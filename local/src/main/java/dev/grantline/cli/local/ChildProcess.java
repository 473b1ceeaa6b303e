package dev.grantline.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.kube.internal.Subprocess;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A running program whose output goes to a file, and that is killed when this JVM exits. */
final class ChildProcess implements AutoCloseable {
  // Starting and exiting share this lock, so that no child starts after the hook has run.
  private static final Set<ChildProcess> running = new HashSet<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ChildProcess::endAll, "end-children"));
  }

  private final String name;
  private final Process process;
  private final Path outputFile;

  private ChildProcess(String name, Process process, Path outputFile) {
    this.name = name;
    this.process = process;
    this.outputFile = outputFile;
  }

  static ChildProcess start(ProcessBuilder command, Path outputFile) {
    Path program = Path.of(command.command().get(0));
    synchronized (running) {
      if (exiting) {
        throw new Problem(program + " was not started, because Grantline is stopping");
      }
      try {
        Process process =
            command.redirectErrorStream(true).redirectOutput(outputFile.toFile()).start();
        ChildProcess child =
            new ChildProcess(String.valueOf(program.getFileName()), process, outputFile);
        running.add(child);
        return child;
      } catch (IOException e) {
        throw new Problem(e.getMessage() + "; check that it is a program for this machine", e);
      }
    }
  }

  /** Waits for {@code condition}, and fails at once if the program ends first. */
  void await(String what, Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (endsWithin(Duration.ofMillis(100))) {
        throw exited();
      }
      if (System.nanoTime() - deadline > 0) {
        throw new Problem(
            "%s did not %s within %d s; see %s"
                .formatted(name, what, limit.toSeconds(), outputFile));
      }
    }
  }

  void awaitSuccess(Duration limit) {
    if (!endsWithin(limit)) {
      throw new Problem(
          "%s did not finish within %d s; see %s".formatted(name, limit.toSeconds(), outputFile));
    }
    if (process.exitValue() != 0) {
      throw exited();
    }
  }

  void requireAlive() {
    if (!process.isAlive()) {
      throw exited();
    }
  }

  /** Sends SIGKILL, which etcd survives. On SIGTERM, kube-apiserver waits a minute for watches. */
  @Override
  public void close() {
    Subprocess.kill(process);
    process.onExit().join();
    synchronized (running) {
      running.remove(this);
    }
  }

  private static void endAll() {
    synchronized (running) {
      exiting = true;
      List.copyOf(running).forEach(ChildProcess::close);
    }
  }

  private boolean endsWithin(Duration limit) {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Problem("interrupted while waiting for " + name, e);
    }
  }

  private Problem exited() {
    return new Problem(
        "%s exited with status %d (%s); see %s"
            .formatted(name, process.exitValue(), lastLineOfOutput(), outputFile));
  }

  private String lastLineOfOutput() {
    try {
      String output = new String(Files.readAllBytes(outputFile), UTF_8).strip();
      return output.lines().reduce((earlier, later) -> later).orElse("no output").strip();
    } catch (IOException e) {
      return "its log is unreadable";
    }
  }
}
