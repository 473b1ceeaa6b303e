package dev.grantline.gate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.ByteStreams;
import dev.grantline.kube.internal.Subprocess;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Reads files as git stores them, so that the revision's filters and attributes change nothing. */
final class GitBlobReader implements AutoCloseable {
  /** So many ids fit in any pipe, so writing them never waits for git to be read from. */
  private static final int MAX_PREFETCHED = 60;

  private static final int MAX_PREFETCHED_BYTES = 1 << 20;

  private final Map<String, byte[]> prefetched = new HashMap<>();
  private final Process git;
  private final InputStream answers;
  private final Duration timeout;

  /** Takes the command {@code git cat-file --batch}. */
  GitBlobReader(ProcessBuilder command, Duration timeout) {
    this.git = Programs.start(command.redirectError(ProcessBuilder.Redirect.DISCARD));
    this.answers = git.getInputStream();
    this.timeout = timeout;
  }

  /**
   * Reads one blob. A failure of git ends the run, since it is not a flaw of the file.
   *
   * @param likelyNext asked for in the same round trip
   */
  byte[] read(String id, String path, List<String> likelyNext) {
    byte[] known = prefetched.get(id);
    if (known != null) {
      return known;
    }
    // In a partial clone git fetches what it lacks, and may wait for the network for ever.
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    var unused =
        answered
            .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(
                late -> {
                  close();
                  return false;
                });
    try {
      return ask(id, likelyNext.subList(0, Math.min(MAX_PREFETCHED, likelyNext.size())))
          .orElseThrow(() -> Manifests.tooLarge(path));
    } catch (IOException | NumberFormatException e) {
      throw new Problem(
          "git cannot produce %s, or a file near it. Run git fetch, or git fsck.".formatted(path),
          e);
    } finally {
      answered.complete(true);
    }
  }

  private Optional<byte[]> ask(String id, List<String> others) throws IOException {
    String questions =
        Stream.concat(Stream.of(id), others.stream()).collect(joining("\n", "", "\n"));
    git.getOutputStream().write(questions.getBytes(UTF_8));
    git.getOutputStream().flush();
    Optional<byte[]> wanted = answer(Manifests.MAX_BYTES);
    prefetched.clear();
    for (String other : others) {
      answer(MAX_PREFETCHED_BYTES).ifPresent(content -> prefetched.put(other, content));
    }
    return wanted;
  }

  /** Empty if it is over a size. The header is "ID blob SIZE", or "ID missing". */
  private Optional<byte[]> answer(int limit) throws IOException {
    StringBuilder header = new StringBuilder();
    for (int next = answers.read(); next != '\n' && next >= 0; next = answers.read()) {
      header.append((char) next);
    }
    long size = Long.parseLong(header.substring(header.lastIndexOf(" ") + 1));
    if (size > limit) {
      ByteStreams.exhaust(ByteStreams.limit(answers, size + 1));
      return Optional.empty();
    }
    byte[] content = new byte[(int) size];
    ByteStreams.readFully(answers, content);
    answers.read();
    return Optional.of(content);
  }

  @Override
  public void close() {
    Subprocess.kill(git);
  }
}
