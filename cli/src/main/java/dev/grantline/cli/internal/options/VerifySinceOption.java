package dev.grantline.cli.internal.options;

import dev.grantline.schemas.Times;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that lets an export with a known, old fault be used. */
public final class VerifySinceOption {
  @Option(
      names = "--verify-since",
      paramLabel = "TIME",
      description = "Checks an export only from this time on, to get past a known hole.")
  private @Nullable String since;

  public Instant time() {
    return since == null
        ? Instant.MIN
        : Times.instant(since, Instant.now(), ZoneId.systemDefault());
  }
}
