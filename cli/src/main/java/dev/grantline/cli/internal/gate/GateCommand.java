package dev.grantline.cli.internal.gate;

import dev.grantline.cli.internal.options.ApiClientOptions;
import dev.grantline.gate.Gate;
import dev.grantline.gate.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "gate",
    footer = "  grantline gate --base origin/main .",
    description =
        "Shows who gains or loses access through a change, and fails if access is lost or another finding blocks.")
public final class GateCommand implements Callable<Integer> {
  @Option(
      names = "--base",
      paramLabel = "REV",
      required = true,
      description = "What the change will be merged into. Their merge base is compared.")
  private String base;

  @Option(
      names = "--head",
      paramLabel = "REV",
      description = "The change. Default: the working tree.")
  private @Nullable String head;

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Files and directories. Every source that touches one is checked.")
  private List<Path> paths;

  @Mixin private CheckOptions checks;

  @Mixin private LiveInventoryOptions live;
  @Mixin private ApiClientOptions server;

  @Override
  public Integer call() {
    Options options = checks.options(live.clusters());
    var inventory =
        live.isWanted() || server.isNamed() ? live.inventory(server, options.families()) : null;
    return checks.print(Gate.check(base, head, paths, options, inventory));
  }
}
