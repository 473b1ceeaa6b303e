package dev.grantline.cli.internal.gate;

import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.ClusterFilterOption;
import dev.grantline.gate.Lint;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "lint",
    footer = "  grantline lint examples",
    description = "Checks the grants and references in manifests, kustomizations and charts.")
public final class LintCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Files, directories, or - for standard input.")
  private List<Path> paths;

  @Mixin private Invocation invocation;
  @Mixin private ClusterFilterOption clusters;

  @Mixin private CheckOptions checks;

  @Override
  public Integer call() {
    return checks.print(Lint.check(paths, invocation.in(), checks.options(clusters.names())));
  }
}
