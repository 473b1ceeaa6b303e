package dev.grantline.cli;

import dev.grantline.bridge.Unbinding;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topics;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What an operator can say about a cluster's name. */
@Command(
    name = "cluster",
    description = "Frees the name of a cluster that was rebuilt or is gone.",
    subcommands = {ClusterCommand.Rebind.class, ClusterCommand.Retire.class})
final class ClusterCommand {
  private ClusterCommand() {}

  abstract static class Release implements Callable<Integer> {
    @Mixin private Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "The cluster's name in the log.")
    private String cluster;

    @Mixin private LogFilling log;

    abstract Head release(Topics topics, String name);

    abstract String outcome();

    @Override
    public Integer call() throws InterruptedException {
      log.write(topics -> release(topics, cluster), List::of);
      invocation.out().println(Names.inert(cluster) + outcome());
      return 0;
    }
  }

  @Command(
      name = "rebind",
      description =
          "Lets a rebuilt cluster carry on under its name. Refused while its bridge is alive.")
  static final class Rebind extends Release {
    @Override
    Head release(Topics topics, String name) {
      return Unbinding.rebind(topics, name, Rule.VERSION, Clock.systemUTC());
    }

    @Override
    String outcome() {
      return " is unbound. The next bridge or dump under this name takes it, with a full snapshot.";
    }
  }

  @Command(
      name = "retire",
      description =
          "Ends all of a cluster's access in the trail, and silences its alerts. Refused while its bridge is alive.")
  static final class Retire extends Release {
    @Override
    Head release(Topics topics, String name) {
      return Unbinding.retire(topics, name, Rule.VERSION, Clock.systemUTC());
    }

    @Override
    String outcome() {
      return " is retired. Its history stays in the log.";
    }
  }
}
