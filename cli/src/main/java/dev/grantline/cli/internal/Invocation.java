package dev.grantline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.schemas.Names;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The environment and the standard streams of one run of a command line. As picocli's factory, it
 * hands itself to each command or group of flags that declares it as a mixin.
 *
 * @param startTime when the user ran the command
 */
@Command
public record Invocation(
    Map<String, String> environment,
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Supplier<Instant> startTime)
    implements CommandLine.IFactory {
  public static Invocation of(
      Map<String, String> env,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Supplier<Instant> start) {
    return new Invocation(
        env, in, new PrintWriter(out, true, UTF_8), new PrintWriter(err, true, UTF_8), start);
  }

  @Override
  public <K> K create(Class<K> type) throws Exception {
    return type == Invocation.class ? type.cast(this) : CommandLine.defaultFactory().create(type);
  }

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
