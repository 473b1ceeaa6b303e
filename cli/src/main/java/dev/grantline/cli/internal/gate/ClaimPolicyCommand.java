package dev.grantline.cli.internal.gate;

import dev.grantline.cli.internal.Invocation;
import dev.grantline.gate.internal.ClaimPolicy;
import dev.grantline.gate.internal.TemplateFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "claim-policy",
    footer = "  grantline claim-policy teams.yaml | kubectl apply -f -",
    description =
        "Prints the admission policy that guards who may become a tenant of these GrantTemplates.")
public final class ClaimPolicyCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description =
          "Files and directories with all of a cluster's templates, or - for standard input.")
  private List<Path> paths;

  @Option(
      names = "--reserve",
      paramLabel = "NAME",
      split = ",",
      description =
          "A further namespace, or a prefix with *, that only administrators may create. Repeatable.")
  private List<String> reserved = new ArrayList<>();

  @Mixin private Invocation invocation;

  @Override
  public Integer call() {
    invocation.out().print(ClaimPolicy.yaml(TemplateFiles.read(paths, invocation.in()), reserved));
    invocation.out().flush();
    return 0;
  }
}
