package dev.grantline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantlineTest {
  @TempDir private Path directory;

  @Test
  void flagsTakeTheirDefaultsFromTheGivenEnvironment() {
    CommandResult result = run(Map.of("GRANTLINE_TOPIC_PREFIX", "given"), "", "topics");

    assertThat(result.status()).isZero();
    assertThat(result.out()).contains("given.events");
    assertThat(result.err()).contains("A name that ends in * is a prefix.");
  }

  @Test
  void theDataDirectoryIsFoundThroughTheGivenEnvironment() {
    CommandResult result =
        run(Map.of("XDG_STATE_HOME", directory.toString()), "", "audit", "history");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("no embedded broker in " + directory.resolve("grantline"));
  }

  @Test
  void theKubeconfigIsFoundThroughTheGivenEnvironment() {
    String missing = directory.resolve("missing").toString();

    assertThat(run(Map.of("KUBECONFIG", missing), "", "uninstall", "--dry-run").err())
        .contains("There is no kubeconfig at " + missing);
  }

  @Test
  void aDashReadsTheGivenInput() {
    assertThat(run(Map.of(), "kind: [", "lint", "-").out()).contains("standard input:1");
    assertThat(run(Map.of(), "kind: [", "ingest", "--cluster", "hub", "-").err())
        .contains("standard input:1");
    assertThat(run(Map.of(), "{}", "audit", "actors", "--cluster", "hub", "-").err())
        .contains("Standard input has no Event");
  }

  private static CommandResult run(Map<String, String> environment, String input, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Grantline.run(environment, new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, args);
    return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
