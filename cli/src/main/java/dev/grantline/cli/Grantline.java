package dev.grantline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.grantline.cli.internal.Invocation;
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
import picocli.CommandLine.IFactory;
import picocli.CommandLine.ScopeType;

/** The entry point. Exit status 0 is fine, 1 is a finding, and 2 means that it could not run. */
@Command(
    name = "grantline",
    description = "Enforces SolAr's ReferenceGrants and remembers every decision.",
    footer = "%nEvery flag can also come from the environment: --data-dir from GRANTLINE_DATA_DIR.",
    mixinStandardHelpOptions = true,
    versionProvider = Grantline.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    sortOptions = false)
public final class Grantline {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          RoleCommands.Run.class,
          RoleCommands.BridgeOnly.class,
          RoleCommands.TopologyOnly.class,
          RoleCommands.SinkOnly.class,
          RoleCommands.Serve.class,
          BrokerCommand.class,
          IngestCommand.class,
          RestoreCommand.class,
          PlanCommand.class,
          StatusCommand.class,
          AuditCommand.class,
          GateCommand.class,
          LintCommand.class,
          MigrateCommand.class,
          ClusterCommand.class,
          TopicsCommand.class,
          UninstallCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  static final int FINDING = 1;
  static final int COULD_NOT_RUN = 2;

  private Grantline() {}

  public static void main(String[] args) {
    // An idle connection that a load balancer has dropped must not be picked up much later.
    System.setProperty("jdk.httpclient.keepalive.timeout", "30");
    // Loading the management classes takes time, so only the commands that ask for this pay.
    Supplier<Instant> jvmStart =
        () -> Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
    System.exit(
        run(
            new Invocation(
                System.getenv(), System.in, writer(System.out), writer(System.err), jvmStart),
            args));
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
    return run(new Invocation(environment, in, writer(out), writer(err), () -> start), args);
  }

  private static int run(Invocation invocation, String... args) {
    try {
      return commandLine(invocation, args).execute(args);
    } catch (OutOfMemoryError e) {
      // Left to the JVM, this would end with the status of a finding.
      invocation.note("grantline: out of memory. Raise -Xmx in GRANTLINE_JAVA_OPTS.");
      return COULD_NOT_RUN;
    }
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(stream, true, UTF_8);
  }

  /** Every command, with an empty environment. */
  static CommandLine commandLine() {
    return commandLine(
        new Invocation(Map.of(), System.in, writer(System.out), writer(System.err), Instant::now));
  }

  /** Describing every command takes a third of a second, so this has those that the words need. */
  private static CommandLine commandLine(Invocation invocation, String... words) {
    IFactory factory =
        new IFactory() {
          @Override
          public <K> K create(Class<K> type) throws Exception {
            return type == Invocation.class
                ? type.cast(invocation)
                : CommandLine.defaultFactory().create(type);
          }
        };
    CommandLine root = new CommandLine(new Grantline(), factory);
    boolean listsAll = words.length > 0 && List.of("help", "completion").contains(words[0]);
    List<String> path = listsAll ? List.of() : List.of(words);
    for (Class<?> type : chosen(COMMANDS, path, 0)) {
      CommandLine command = new CommandLine(type, factory);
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
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> report(failure, command.getErr()));
  }

  /** The command that a word names, or else all of them. */
  private static List<Class<?>> chosen(List<Class<?>> commands, List<String> words, int index) {
    String word = Iterables.get(words, index, "");
    List<Class<?>> named =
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

  private static @Nullable String fromEnvironment(
      CommandLine.Model.ArgSpec argument, Invocation invocation) {
    if (!(argument instanceof CommandLine.Model.OptionSpec option)
        || option.usageHelp()
        || option.versionHelp()) {
      return null;
    }
    return Strings.emptyToNull(invocation.variable(variable(option)));
  }

  static String variable(CommandLine.Model.OptionSpec option) {
    return "GRANTLINE_"
        + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  private static int reportMisuse(CommandLine.ParameterException misuse) {
    CommandLine command = misuse.getCommandLine();
    if (misuse.getMessage() != null
        && misuse.getMessage().startsWith("Missing required subcommand")) {
      command.usage(command.getErr());
    } else {
      command
          .getErr()
          .printf(
              "grantline: %s (see `%s --help`)%n",
              misuse.getMessage(), command.getCommandSpec().qualifiedName());
    }
    return COULD_NOT_RUN;
  }

  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof Problem) {
      err.println("grantline: " + Names.inert(String.valueOf(failure.getMessage())));
    } else {
      err.println("grantline: this is a bug. Please report it with what follows.");
      failure.printStackTrace(err);
    }
    return COULD_NOT_RUN;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"grantline " + Grantline.class.getPackage().getImplementationVersion()};
    }
  }
}
