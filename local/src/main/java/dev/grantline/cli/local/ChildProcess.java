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

/** A program that writes to a log file, and that ends when this JVM exits. */
final class ChildProcess implements AutoCloseable {
  // Starting and exiting share this lock, so that no child starts after the hook has run.
  private static final Set<ChildProcess> running = new HashSet<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ChildProcess::endAll, "end-children"));
  }

  private final String name;
  private final Process process;
  private final Path log;

  private ChildProcess(String name, Process process, Path log) {
    this.name = name;
    this.process = process;
    this.log = log;
  }

  static ChildProcess start(ProcessBuilder command, Path log) {
    Path program = Path.of(command.command().get(0));
    synchronized (running) {
      if (exiting) {
        throw new Problem(program + " was not started, because Grantline is stopping");
      }
      try {
        Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        ChildProcess child = new ChildProcess(String.valueOf(program.getFileName()), process, log);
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
            "%s did not %s within %d s; see %s".formatted(name, what, limit.toSeconds(), log));
      }
    }
  }

  void awaitSuccess(Duration limit) {
    if (!endsWithin(limit)) {
      throw new Problem(
          "%s did not finish within %d s; see %s".formatted(name, limit.toSeconds(), log));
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

  /** Kills: asked politely, kube-apiserver waits a minute for open watches. etcd is crash-safe. */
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
            .formatted(name, process.exitValue(), lastWords(), log));
  }

  private String lastWords() {
    try {
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      return output.lines().reduce((earlier, later) -> later).orElse("no output").strip();
    } catch (IOException e) {
      return "its log is unreadable";
    }
  }
}
