package dev.grantline.cli.internal.options;

import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.Invocation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code --data-dir} flag. */
public final class DataDirOption {
  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "Local state, and the embedded broker's log. Default: $XDG_STATE_HOME/grantline.")
  private @Nullable Path directory;

  @Mixin private Invocation invocation;

  public DataDir get() {
    return new DataDir(
        directory != null ? directory : invocation.xdgDirectory("XDG_STATE_HOME", ".local/state"));
  }
}
