package dev.grantline.cli.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Installs programs from conda-forge in a cache directory, once. */
final class CondaInstaller {
  private final Path cache;
  private final String name;
  private final SortedMap<String, String> packages;
  private final Path prefix;

  // Written last, so that an interrupted install is redone rather than used.
  private final Path complete;

  /** {@code packages} gives each program's package. */
  CondaInstaller(Path cache, String name, Map<String, String> packages) {
    this.cache = cache;
    this.name = name;
    this.packages = new TreeMap<>(packages);
    this.prefix = cache.resolve(name);
    this.complete = prefix.resolve(".complete");
  }

  /** The programs' directory. Installs them first, if the path has micromamba, mamba or conda. */
  Optional<Path> bin(List<Path> path) {
    Optional<Path> installer =
        Stream.of("micromamba", "mamba", "conda")
            .flatMap(program -> KubernetesBinaries.program(program, path).stream())
            .findFirst();
    if (installed().isEmpty() && installer.isPresent()) {
      try {
        installOnce(installer.get());
      } catch (Problem e) {
        System.err.println("Could not install " + programs() + ": " + e.getMessage());
      } catch (IOException e) {
        System.err.printf("Could not install %s in %s: %s%n", programs(), cache, e);
      }
    }
    return installed();
  }

  private String programs() {
    return String.join(" and ", packages.keySet());
  }

  private Optional<Path> installed() {
    return Optional.of(prefix.resolve("bin"))
        .filter(bin -> packages.keySet().stream().map(bin::resolve).allMatch(Files::isExecutable))
        .filter(bin -> Files.exists(complete));
  }

  private void installOnce(Path installer) throws IOException {
    System.err.printf(
        "Installing %s from conda-forge in %s (first use only) ...%n", programs(), prefix);
    Files.createDirectories(cache);
    // A file lock keeps other processes out, but not other threads.
    synchronized (CondaInstaller.class) {
      try (FileChannel lock = FileChannel.open(cache.resolve(name + ".lock"), CREATE, WRITE)) {
        lock.lock();
        if (installed().isEmpty()) {
          if (Files.exists(prefix)) {
            MoreFiles.deleteRecursively(prefix, RecursiveDeleteOption.ALLOW_INSECURE);
          }
          install(installer);
        }
      }
    }
  }

  private void install(Path installer) throws IOException {
    ProcessBuilder command = new ProcessBuilder(installer.toString(), "create", "--yes");
    command.command().addAll(List.of("--prefix", prefix.toString()));
    command.command().addAll(List.of("--override-channels", "--channel", "conda-forge"));
    command.command().addAll(packages.values());
    try (ChildProcess child = ChildProcess.start(command, cache.resolve(name + ".log"))) {
      child.awaitSuccess(Duration.ofMinutes(30));
    }
    Files.createFile(complete);
  }
}
