package dev.grantline.cli.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** The {@code --data-dir} of one process: what lies where in it, and who may use it. */
public record DataDir(Path root) {
  public Path broker() {
    return root.resolve("broker");
  }

  public Path cache() {
    return root.resolve("cache");
  }

  public Path topicIds() {
    return root.resolve("topic-ids.properties");
  }

  public Path topology() {
    return root.resolve("topology");
  }

  /**
   * Takes the directory for as long as this process lives, and returns its instance id. The id
   * survives a restart, which lets the process take up its partitions and Leases at once.
   */
  public String claim(ResourceScope resources) {
    return claim("topology", resources);
  }

  /**
   * The same for a bridge or a sink. If the directory cannot be taken, they get a new id, and so
   * have to wait until the Lease of their previous run expires.
   */
  public String identity(String role, ResourceScope resources) {
    try {
      return claim(role, resources);
    } catch (Problem e) {
      return newInstance();
    }
  }

  private static String newInstance() {
    String host = requireNonNullElse(System.getenv("HOSTNAME"), Names.GRANTLINE);
    return host.replaceAll("[^A-Za-z0-9.-]", "-") + "_" + UUID.randomUUID();
  }

  private String claim(String role, ResourceScope resources) {
    try {
      Files.createDirectories(root);
      var lock = resources.own(FileChannel.open(root.resolve(role + ".lock"), CREATE, WRITE));
      if (lock.tryLock() == null) {
        throw new Problem(
            "Another Grantline process uses %s. Give each its own --data-dir.".formatted(root));
      }
      Path file = root.resolve(role + ".instance");
      if (!Files.exists(file) || Files.size(file) == 0) {
        Files.writeString(file, newInstance());
      }
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new Problem(
          "Cannot keep state in %s (%s). Choose another --data-dir.".formatted(root, e), e);
    }
  }
}
