package dev.grantline.cli;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** The directory of one Grantline process. */
record DataDir(Path root) {
  Path broker() {
    return root.resolve("broker");
  }

  Path cache() {
    return root.resolve("cache");
  }

  Path topicIds() {
    return root.resolve("topic-ids.properties");
  }

  Path topology() {
    return root.resolve("topology");
  }

  /**
   * Takes the directory for as long as this process lives, and returns its instance id. The id
   * survives a restart, which lets the process take up its partitions and Leases at once.
   */
  String claim(Lifetime lifetime) {
    return claim("topology", lifetime);
  }

  /** A bridge or sink can do without a directory, at the price of waiting out its old Lease. */
  String identity(String role, Lifetime lifetime) {
    try {
      return claim(role, lifetime);
    } catch (Problem e) {
      return newInstance();
    }
  }

  private static String newInstance() {
    return requireNonNullElse(System.getenv("HOSTNAME"), Names.GRANTLINE)
            .replaceAll("[^A-Za-z0-9.-]", "-")
        + "_"
        + UUID.randomUUID();
  }

  private String claim(String role, Lifetime lifetime) {
    try {
      Files.createDirectories(root);
      var lock =
          lifetime.own(
              FileChannel.open(
                  root.resolve(role + ".lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE));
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
