package dev.grantline.cli.internal.admin;

import dev.grantline.bridge.Unbinding;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.SigningKeyOption;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Names;
import dev.grantline.signing.internal.SigningKey;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that detach a cluster's name from its source. */
@Command(
    name = "cluster",
    footer = "  grantline cluster retire edge-7",
    description = "Frees the name of a cluster that was rebuilt or is gone.",
    subcommands = {ClusterCommand.Rebind.class, ClusterCommand.Retire.class})
public final class ClusterCommand {
  private ClusterCommand() {}

  /** Writes one change of a name to the log, and says what follows from it. */
  abstract static class NameChange implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The cluster's name in the log.")
    private String cluster;

    @Mixin private Invocation invocation;
    @Mixin private SigningKeyOption signing;
    @Mixin private LogWriteOptions log;

    int write(boolean retire, String outcome) throws InterruptedException {
      SigningKey key = signing.key();
      log.write(
          topics ->
              Unbinding.release(
                  topics.get(), cluster, Rule.VERSION, Clock.systemUTC(), retire, key),
          List::of);
      invocation.out().println(Names.inert(cluster) + outcome);
      return 0;
    }
  }

  @Command(
      name = "rebind",
      footer = "  grantline cluster rebind edge-7",
      description =
          "Lets a rebuilt cluster carry on under its name. Fails while its bridge is alive.")
  static final class Rebind extends NameChange {
    @Override
    public Integer call() throws InterruptedException {
      return write(
          /* retire= */ false,
          " is unbound. The next bridge or dump under this name takes it, with a full snapshot.");
    }
  }

  @Command(
      name = "retire",
      footer = "  grantline cluster retire edge-7",
      description =
          "Ends all of a cluster's access in the trail, and silences its alerts. Fails while its bridge is alive.")
  static final class Retire extends NameChange {
    @Override
    public Integer call() throws InterruptedException {
      return write(/* retire= */ true, " is retired. Its history stays in the log.");
    }
  }
}
