package dev.grantline.cli;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.admin.ClusterCommand;
import dev.grantline.cli.internal.admin.CompletionCommand;
import dev.grantline.cli.internal.admin.IngestCommand;
import dev.grantline.cli.internal.admin.PlanCommand;
import dev.grantline.cli.internal.admin.RestoreCommand;
import dev.grantline.cli.internal.admin.RevokeCommand;
import dev.grantline.cli.internal.admin.StatusCommand;
import dev.grantline.cli.internal.admin.TopicsCommand;
import dev.grantline.cli.internal.admin.UninstallCommand;
import dev.grantline.cli.internal.audit.AuditCommand;
import dev.grantline.cli.internal.audit.ScanCommand;
import dev.grantline.cli.internal.demo.DemoCommand;
import dev.grantline.cli.internal.gate.ClaimPolicyCommand;
import dev.grantline.cli.internal.gate.GateCommand;
import dev.grantline.cli.internal.gate.LintCommand;
import dev.grantline.cli.internal.gate.MigrateCommand;
import dev.grantline.cli.internal.roles.BrokerCommand;
import dev.grantline.cli.internal.roles.NotifyCommand;
import dev.grantline.cli.internal.roles.RoleCommands;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.Times;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ScopeType;

/** The entry point. Exit status 0 is fine, 1 is a finding, and 2 means that it could not run. */
@Command(
    name = "grantline",
    description =
        "Records, audits and enforces the ReferenceGrants of SolAr, and audits those of Gateway API.",
    footerHeading =
        "%nEvery flag can also come from the environment: --data-dir from GRANTLINE_DATA_DIR.%n%nExample:%n",
    footer = "  grantline scan",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    sortOptions = false)
public final class Grantline {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ScanCommand.class,
          DemoCommand.class,
          RoleCommands.Run.class,
          RoleCommands.BridgeOnly.class,
          RoleCommands.TopologyOnly.class,
          RoleCommands.SinkOnly.class,
          RoleCommands.Serve.class,
          NotifyCommand.class,
          BrokerCommand.class,
          IngestCommand.class,
          RestoreCommand.class,
          PlanCommand.class,
          RevokeCommand.class,
          StatusCommand.class,
          AuditCommand.class,
          GateCommand.class,
          LintCommand.class,
          ClaimPolicyCommand.class,
          MigrateCommand.class,
          ClusterCommand.class,
          TopicsCommand.class,
          UninstallCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  private Grantline() {}

  public static void main(String[] args) {
    // An idle connection that a load balancer has dropped must not be picked up much later.
    System.setProperty("jdk.httpclient.keepalive.timeout", "30");
    // Loading the management classes takes time, so only the commands that ask for this pay.
    Supplier<Instant> start =
        () -> Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
    var invocation = Invocation.of(System.getenv(), System.in, System.out, System.err, start);
    System.exit(run(invocation, args));
  }

  /**
   * Runs a command line in this JVM, and returns its exit status. What goes through SLF4J is not
   * written to these streams, and a program that a command starts inherits the JVM's environment.
   */
  public static int run(
      Map<String, String> environment,
      InputStream in,
      OutputStream out,
      OutputStream err,
      String... args) {
    Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    return run(Invocation.of(environment, in, out, err, () -> start), args);
  }

  private static int run(Invocation invocation, String... args) {
    try {
      return commandLine(invocation, args).execute(args);
    } catch (OutOfMemoryError e) {
      // Left to the JVM, this would end with the status of a finding.
      invocation.note("grantline: out of memory. Raise -Xmx in GRANTLINE_JAVA_OPTS.");
      return ExitStatus.COULD_NOT_RUN;
    }
  }

  /** Every command, with an empty environment. */
  static CommandLine commandLine() {
    return commandLine(Invocation.of(Map.of(), System.in, System.out, System.err, Instant::now));
  }

  /** Describing every command takes a third of a second, so only those the words need are added. */
  private static CommandLine commandLine(Invocation invocation, String... words) {
    CommandLine root = new CommandLine(new Grantline(), invocation);
    String version = Grantline.class.getPackage().getImplementationVersion();
    root.getCommandSpec().version("grantline " + version);
    boolean listsAll = words.length > 0 && List.of("help", "completion").contains(words[0]);
    List<String> path = listsAll ? List.of() : List.of(words);
    for (Class<?> type : chosen(COMMANDS, path, 0)) {
      CommandLine command = new CommandLine(type, invocation);
      root.addSubcommand(command);
      if (type == AuditCommand.class) {
        chosen(AuditCommand.COMMANDS, path, 1).forEach(command::addSubcommand);
      }
    }
    return root.setOut(invocation.out())
        .setErr(invocation.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Duration.class, Grantline::duration)
        .setDefaultValueProvider(argument -> fromEnvironment(argument, invocation))
        .setParameterExceptionHandler((misuse, given) -> reportMisuse(misuse))
        .setExecutionExceptionHandler((failure, at, parsed) -> report(failure, invocation.err()));
  }

  /** The command that a word names, or else all of them. */
  private static List<Class<?>> chosen(List<Class<?>> commands, List<String> words, int index) {
    String word = Iterables.get(words, index, "");
    var named =
        commands.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(word))
            .toList();
    return named.isEmpty() ? commands : named;
  }

  private static Duration duration(String text) {
    try {
      return Times.duration(text);
    } catch (Problem e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  private static @Nullable String fromEnvironment(ArgSpec argument, Invocation invocation) {
    return argument instanceof OptionSpec option && !option.usageHelp() && !option.versionHelp()
        ? Strings.emptyToNull(invocation.variable(variable(option)))
        : null;
  }

  static String variable(OptionSpec option) {
    return "GRANTLINE_"
        + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  private static int reportMisuse(CommandLine.ParameterException misuse) {
    CommandLine command = misuse.getCommandLine();
    if (String.valueOf(misuse.getMessage()).startsWith("Missing required subcommand")) {
      command.usage(command.getErr());
    } else {
      String name = command.getCommandSpec().qualifiedName();
      command.getErr().printf("grantline: %s (see `%s --help`)%n", misuse.getMessage(), name);
    }
    return ExitStatus.COULD_NOT_RUN;
  }

  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof Problem) {
      err.println("grantline: " + Names.inert(String.valueOf(failure.getMessage())));
    } else {
      err.println("grantline: this is a bug. Please report it with what follows.");
      failure.printStackTrace(err);
    }
    return ExitStatus.COULD_NOT_RUN;
  }
}
