package dev.grantline.cli;

import dev.grantline.cli.local.ExternalPrograms;
import org.junit.jupiter.api.Test;

/** Linters for what is not Java. */
class ScriptsIT {
  @Test
  void theWorkflowPassesActionlint() {
    ExternalPrograms.succeed("actionlint", ".github/workflows/ci.yaml");
  }

  @Test
  void theShellScriptsPassShellcheck() {
    ExternalPrograms.succeed(
        "shellcheck",
        "--external-sources",
        "grantline",
        "cli/src/dist/bin/grantline",
        "cli/src/dist/lib/java.sh",
        "compose/kubernetes/credentials.sh",
        "bench/run",
        ".ci/run");
  }
}
