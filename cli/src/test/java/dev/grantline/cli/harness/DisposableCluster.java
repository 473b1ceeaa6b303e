package dev.grantline.cli.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A cluster that a test may ruin. Its kubeconfig stays in one place, and always leads to the API
 * server of the moment.
 */
public final class DisposableCluster implements AutoCloseable {
  private final TempDirectory scratch = new TempDirectory();
  private final Path directory = scratch.fresh("cluster");
  private final Path etcd = directory.resolve("etcd");
  private final String[] apiServerFlags;
  private TestCluster hub;

  public DisposableCluster(String... apiServerFlags) {
    this.apiServerFlags = apiServerFlags;
    start();
    hub.cluster().installTrialCrds();
  }

  /** Valid until the next backup, restore or rebuild. */
  public TestCluster hub() {
    return hub;
  }

  /** Stops the servers to copy etcd's files. */
  public Path backUp() throws IOException {
    hub.cluster().close();
    Path backup = scratch.fresh("backup");
    try (Stream<Path> files = Files.walk(etcd)) {
      for (Path file : files.toList()) {
        Files.copy(file, backup.resolve(etcd.relativize(file)));
      }
    }
    start();
    return backup;
  }

  public void restore(Path backup) throws IOException {
    wipe();
    Files.move(backup, etcd);
    start();
  }

  /** Another cluster takes this one's place, with SolAr's kinds and no objects. */
  public void rebuild() throws IOException {
    wipe();
    start();
    hub.cluster().installTrialCrds();
  }

  private void wipe() throws IOException {
    hub.cluster().close();
    MoreFiles.deleteRecursively(etcd, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void start() {
    hub =
        new TestCluster(
            LocalCluster.start(
                KubernetesBinaries.find().orElseThrow(),
                directory,
                TestCluster.NAME,
                apiServerFlags));
  }

  @Override
  public void close() throws IOException {
    hub.cluster().close();
    scratch.close();
  }
}
