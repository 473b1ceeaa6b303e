package dev.grantline.bridge.actors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which token speaks for which cluster. Tokens are looked up by their hashes, so the time that it
 * takes gives none away, and no message quotes one.
 */
public final class ClusterTokens {
  private static final String FLAG = "--audit-tokens";
  private static final Duration FRESH = Duration.ofSeconds(2);

  private static final CharMatcher NEVER_IN_A_TOKEN =
      CharMatcher.inRange('!', '~').negate().or(CharMatcher.anyOf("\"'"));

  private final Supplier<Map<Hash, String>> clusters;

  /**
   * Throws unless there are tokens. They are read again as they are used, so they can be rotated.
   *
   * @param path a file of CLUSTER=TOKEN lines, or a directory with a file of tokens per cluster
   */
  public ClusterTokens(Path path) {
    if (read(path).isEmpty()) {
      throw new Problem("%s holds no token. Check %s.".formatted(path, FLAG));
    }
    this.clusters = Suppliers.memoizeWithExpiration(() -> read(path), FRESH);
  }

  public boolean vouchFor(String cluster, String token) {
    return cluster.equals(clusters.get().get(hash(token)));
  }

  private static Map<Hash, String> read(Path path) {
    Map<Hash, String> clusters = new HashMap<>();
    if (Files.isDirectory(path)) {
      for (Path file : filesIn(path)) {
        entries(file).forEach(token -> add(clusters, file.getFileName().toString(), token));
      }
    } else {
      for (String entry : entries(path)) {
        int split = entry.indexOf('=');
        // The padding of a bare Base64 token must not pass for a token.
        if (split < 1 || entry.substring(split).replace('=', ' ').isBlank()) {
          throw new Problem("Each line of %s must be CLUSTER=TOKEN.".formatted(path));
        }
        add(clusters, entry.substring(0, split).strip(), entry.substring(split + 1).strip());
      }
    }
    return clusters;
  }

  /** A mounted Secret keeps its own business under names that start with a dot. */
  private static List<Path> filesIn(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw TextFile.unreadable(directory, FLAG, e);
    }
  }

  private static List<String> entries(Path file) {
    return TextFile.read(file, FLAG)
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }

  private static void add(Map<Hash, String> clusters, String cluster, String token) {
    if (NEVER_IN_A_TOKEN.matchesAnyOf(token)) {
      throw new Problem(
          "An audit token holds a space, a quote or a character that is not ASCII. Write each one bare, and put comments on lines of their own.");
    }
    String other = clusters.put(hash(token), Names.requireCluster(cluster));
    if (other != null && !other.equals(cluster)) {
      throw new Problem(
          "The clusters %s and %s have the same audit token, so either could speak for the other. Give each its own."
              .formatted(other, cluster));
    }
  }

  private static Hash hash(String token) {
    return Hashes.of(token.getBytes(UTF_8));
  }
}
