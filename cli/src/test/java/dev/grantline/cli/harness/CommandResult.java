package dev.grantline.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How a command ended. */
public record CommandResult(int status, String out, String err) {
  /** Asserts success, and returns standard output. */
  public String succeeded() {
    assertThat(status).as("exit status, after:%n%s", err).isZero();
    return out;
  }

  /** Asserts that the command could not run and said so in one line, which is returned. */
  public String error() {
    assertThat(status).as("exit status, after:%n%s", err).isEqualTo(2);
    assertThat(out).isEmpty();
    List<String> unlogged =
        err.lines().filter(line -> !line.matches("\\S+ (INFO|WARN) .*")).toList();
    assertThat(unlogged).singleElement().asString().startsWith("grantline: ");
    return unlogged.get(0);
  }

  public JsonNode json() {
    return JsonMapper.shared().readTree(succeeded());
  }
}
