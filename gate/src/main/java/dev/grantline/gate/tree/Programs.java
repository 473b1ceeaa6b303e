package dev.grantline.gate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.grantline.kube.internal.Subprocess;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Runs the user's own git, helm and kustomize, without a shell.
 *
 * @param path where they are looked for
 * @param patience how long one run may take
 */
public record Programs(List<Path> path, Duration patience) {
  private static final int LONGEST_COMPLAINT = 600;

  /**
   * How a run ended.
   *
   * @param complaint standard error on one line
   */
  public record Outcome(int status, byte[] output, String complaint) {
    public String text() {
      return new String(output, UTF_8);
    }
  }

  public static Programs onPath(Duration patience) {
    return onPath(Strings.nullToEmpty(System.getenv("PATH")), patience);
  }

  /** Ignores relative entries of PATH, which would find programs among the checked files. */
  public static Programs onPath(String path, Duration patience) {
    return new Programs(
        Splitter.on(File.pathSeparator)
            .splitToStream(path)
            .map(Path::of)
            .filter(Path::isAbsolute)
            .toList(),
        patience);
  }

  public Optional<Path> find(String name) {
    return path.stream()
        .map(directory -> directory.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** Throws if the program cannot start, takes too long or prints too much. */
  public Outcome run(ProcessBuilder command) {
    String name = TreePaths.name(command.command().get(0));
    try (Subprocess run = new Subprocess(start(command), patience, Manifests.MAX_BYTES + 1)) {
      byte[] bytes = run.output();
      if (bytes.length > Manifests.MAX_BYTES) {
        throw new Problem(
            "%s printed more than %d MiB; split the source"
                .formatted(name, Manifests.MAX_BYTES >> 20));
      }
      return new Outcome(run.exitStatus(), bytes, complaint(run.errors()));
    } catch (TimeoutException e) {
      throw new Problem(
          "%s did not finish in %d s; if it needs longer, raise --timeout"
              .formatted(name, patience.toSeconds()),
          e);
    } catch (ExecutionException e) {
      throw new Problem(
          "%s could not be read from (%s); try again".formatted(name, e.getMessage()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Problem("interrupted while waiting for " + name, e);
    }
  }

  static Process start(ProcessBuilder command) {
    try {
      return command.start();
    } catch (IOException e) {
      throw new Problem(e.getMessage() + "; check the program and its arguments", e);
    }
  }

  private static String complaint(String text) {
    // Warnings come first, and the error is what counts.
    String error = text.substring(Math.max(0, text.indexOf("Error: ")));
    return Ascii.truncate(
        CharMatcher.whitespace().trimAndCollapseFrom(error, ' '), LONGEST_COMPLAINT, "...");
  }
}
