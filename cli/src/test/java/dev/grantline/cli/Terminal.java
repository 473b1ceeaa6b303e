package dev.grantline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.cli.harness.Installation;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One bash, which keeps its variables, directory and background jobs from command to command. */
final class Terminal implements AutoCloseable {
  record Outcome(int status, String output) {}

  private final Process bash;
  private final Path output;
  private final BufferedReader statuses;

  Terminal(Map<String, String> environment, Path output) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder("bash", "-o", "pipefail")
            .directory(Installation.ROOT.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command
        .environment()
        .keySet()
        .removeIf(name -> name.matches("GRANTLINE_.*|KUBERNETES_.*|JAVA_TOOL_OPTIONS"));
    command.environment().putAll(environment);
    this.output = output;
    this.bash = command.start();
    this.statuses = bash.inputReader(UTF_8);
  }

  Outcome run(String command) throws IOException {
    bash.outputWriter(UTF_8)
        .append("{ %s\n} > '%s' 2>&1 < /dev/null; echo $?\n".formatted(command, output))
        .flush();
    return new Outcome(Integer.parseInt(statuses.readLine()), Files.readString(output));
  }

  @Override
  public void close() {
    List<ProcessHandle> jobs = bash.descendants().toList();
    bash.destroyForcibly();
    jobs.forEach(ProcessHandle::destroyForcibly);
  }
}
