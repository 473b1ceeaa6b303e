package dev.grantline.cli.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A temporary directory that is deleted on closing. */
final class TempDirectory implements AutoCloseable {
  private final Path root = Unchecked.get(() -> Files.createTempDirectory("grantline-test-"));
  private final AtomicInteger count = new AtomicInteger();

  /** A path that nothing has used. */
  Path fresh(String name) {
    return root.resolve(count.incrementAndGet() + "-" + name);
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
