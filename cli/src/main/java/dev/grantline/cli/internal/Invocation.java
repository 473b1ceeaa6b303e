package dev.grantline.cli.internal;

import dev.grantline.schemas.Names;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;

/**
 * The environment and the standard streams of one run of a command line. A command, or a group of
 * flags, is handed it by declaring it as a mixin.
 *
 * @param startTime when the user ran the command
 */
@Command
public record Invocation(
    Map<String, String> environment,
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Supplier<Instant> startTime) {
  /** The value of an environment variable, which is empty if it is not set. */
  public String variable(String name) {
    return environment.getOrDefault(name, "");
  }

  /** Grantline's folder under one of the XDG base directories. */
  public Path xdgDirectory(String variable, String underHome) {
    String base = variable(variable);
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (base.isEmpty() ? Path.of(home, underHome) : Path.of(base)).resolve("grantline");
  }

  /** Prints a remark on standard error, so that it does not end up in a piped or saved result. */
  public void note(String text) {
    err.println(Names.inert(text));
  }
}
