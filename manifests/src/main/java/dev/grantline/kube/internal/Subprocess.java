package dev.grantline.kube.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * A program that gets no input and runs to its end, while a bounded part of what it prints is kept.
 * Each wait for it has a time limit, and closing kills it.
 */
public final class Subprocess implements AutoCloseable {
  private static final ExecutorService READERS =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private static final int MAX_ERROR_BYTES = 1 << 20;

  private final Process process;
  private final long timeoutMillis;
  private final Future<byte[]> output;
  private final Future<String> errors;

  public Subprocess(Process process, Duration timeout, int maxOutputBytes) {
    this.process = process;
    this.timeoutMillis = timeout.toMillis();
    this.output =
        READERS.submit(
            () -> {
              process.getOutputStream().close();
              return process.getInputStream().readNBytes(maxOutputBytes);
            });
    this.errors = READERS.submit(() -> drain(process.getErrorStream()));
  }

  /** Returns as soon as the limit is reached, even though the program has more to print. */
  public byte[] output() throws ExecutionException, InterruptedException, TimeoutException {
    return output.get(timeoutMillis, MILLISECONDS);
  }

  public String errors() throws ExecutionException, InterruptedException, TimeoutException {
    return errors.get(timeoutMillis, MILLISECONDS);
  }

  public int exitStatus() throws ExecutionException, InterruptedException, TimeoutException {
    return process.onExit().get(timeoutMillis, MILLISECONDS).exitValue();
  }

  @Override
  public void close() {
    kill(process);
  }

  /** Kills a process and its descendants, which cannot be found any more once it is dead. */
  public static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static String drain(InputStream errors) throws IOException {
    String text = new String(errors.readNBytes(MAX_ERROR_BYTES), UTF_8);
    ByteStreams.exhaust(errors);
    return text;
  }
}
