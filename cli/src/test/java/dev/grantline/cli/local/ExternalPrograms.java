package dev.grantline.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.MissingPrograms;
import dev.grantline.gate.tree.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Real programs for tests: from PATH, or installed once as the Kubernetes binaries are. */
public final class ExternalPrograms {
  /** The programs that conda-forge has, and their packages. */
  private static final Map<String, String> PACKAGES =
      Map.of(
          "actionlint", "actionlint",
          "docker-compose", "docker-compose",
          "helm", "kubernetes-helm",
          "kubectl", "kubernetes-client",
          "kustomize", "kustomize",
          "shellcheck", "shellcheck");

  private ExternalPrograms() {}

  /** Skips the test loudly if one is not to be had, or in CI fails it. */
  public static Programs require(String... names) {
    Programs onPath = Programs.onPath(Duration.ofSeconds(60));
    List<Path> path = new ArrayList<>(onPath.path());
    for (String name : names) {
      if (onPath.find(name).isEmpty()) {
        path.add(
            Optional.ofNullable(PACKAGES.get(name))
                .map(
                    source ->
                        new CondaInstaller(
                            KubernetesBinaries.cache(System.getenv()), name, Map.of(name, source)))
                .flatMap(install -> install.bin(onPath.path()))
                .orElseGet(() -> missing(name)));
      }
    }
    return new Programs(path, onPath.patience());
  }

  /** Runs a tool at the root of the source tree, where it finds no cluster by itself. */
  public static Programs.Outcome run(String name, Object... arguments) {
    Programs programs = require(name);
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.concat(programs.find(name).stream(), Stream.of(arguments))
                    .map(String::valueOf)
                    .toList())
            .directory(Installation.ROOT.toFile());
    command.environment().put("KUBECONFIG", "/dev/null");
    command.environment().put("KUBECACHEDIR", Path.of("target/kube").toAbsolutePath().toString());
    return programs.run(command);
  }

  /** The same, asserting success. Returns standard output. */
  public static String succeed(String name, Object... arguments) {
    Programs.Outcome outcome = run(name, arguments);
    assertThat(outcome.status())
        .as("exit status of %s, after:%n%s%n%s", name, outcome.text(), outcome.complaint())
        .isZero();
    return outcome.text();
  }

  private static Path missing(String name) {
    String reason =
        "this test needs %s on PATH; CONTRIBUTING.md says how to get it".formatted(name);
    return abort(MissingPrograms.announce(reason));
  }
}
