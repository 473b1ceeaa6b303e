package dev.grantline.cli.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A broker's hold on its directory, which the system releases however the process ends.
 *
 * <p>One byte of the lock file means "owned" and another "serving". A process that looks for the
 * broker tests only the second. So it never makes a start fail, and never reads the address that a
 * killed broker left.
 */
final class BrokerDirectoryLock implements AutoCloseable {
  private static final String LOCK_FILE = "broker.lock";
  private static final String ADDRESS_FILE = "broker.address";
  private static final long OWNED = 0;
  private static final long SERVING = 1;

  // Closing any channel to a file drops all of a process's locks on it, so ours are looked up here.
  private static final Map<Path, BrokerDirectoryLock> held = new HashMap<>();

  private final Path directory;
  private final FileChannel channel;
  private @Nullable String address;

  private BrokerDirectoryLock(Path directory, FileChannel channel) {
    this.directory = directory;
    this.channel = channel;
  }

  static BrokerDirectoryLock take(Path directory) throws IOException {
    // createDirectories rejects a symbolic link to a directory on Java 17.
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    Path real = directory.toRealPath();
    synchronized (held) {
      if (!held.containsKey(real)) {
        FileChannel channel = FileChannel.open(real.resolve(LOCK_FILE), CREATE, WRITE);
        if (channel.tryLock(OWNED, 1, false) != null) {
          BrokerDirectoryLock lock = new BrokerDirectoryLock(real, channel);
          held.put(real, lock);
          return lock;
        }
        channel.close();
      }
    }
    throw new Problem(
        "%s is in use by another broker%s; stop it, or choose another directory"
            .formatted(directory, servingAddress(real).map(at -> " at " + at).orElse("")));
  }

  static Optional<String> servingAddress(Path directory) throws IOException {
    synchronized (held) {
      try {
        BrokerDirectoryLock ours = held.get(directory.toRealPath());
        if (ours != null) {
          return Optional.ofNullable(ours.address);
        }
        try (FileChannel channel = FileChannel.open(directory.resolve(LOCK_FILE), READ)) {
          return channel.tryLock(SERVING, 1, true) == null
              ? Optional.of(Files.readString(directory.resolve(ADDRESS_FILE)))
              : Optional.empty();
        }
      } catch (NoSuchFileException neverStarted) {
        return Optional.empty();
      }
    }
  }

  void announce(String servingAt) throws IOException {
    synchronized (held) {
      Files.writeString(directory.resolve(ADDRESS_FILE), servingAt);
      channel.lock(SERVING, 1, false);
      address = servingAt;
    }
  }

  @Override
  public void close() {
    synchronized (held) {
      held.remove(directory, this);
      try {
        channel.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
