package dev.grantline.bench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code bench/run}. */
@Command(
    name = "bench/run",
    description = "Runs benchmarks, each at a tenth of its size and then whole.",
    mixinStandardHelpOptions = true)
public final class Bench implements Callable<Integer> {
  private enum Name {
    HISTORY,
    LARGE,
    FANOUT,
    ROUTES,
    SHAPES,
    FLEET,
    PROFILE,
    RESTART,
    TENANTS,
    EDIT,
    STAGES,
    NOTIFY,
    SCAN,
    GATE,
    PAGE,
    COMMANDS
  }

  @Parameters(paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Name> names = List.of(Name.values());

  @Option(names = "--scale", split = ",", description = "Sizes, as fractions. Default: 0.1,1.")
  private List<Double> scales = List.of(0.1, 1.0);

  @Option(names = "--seed", description = "Default: 1.")
  private long seed = 1;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    for (Name name : names) {
      for (double scale : scalesOf(name)) {
        System.out.printf("%n%s at %s of its size%n", name.name().toLowerCase(Locale.ROOT), scale);
        try (Testbed site = new Testbed()) {
          run(name, site, scale);
        }
      }
    }
    return 0;
  }

  private List<Double> scalesOf(Name name) {
    return switch (name) {
      case STAGES, NOTIFY, COMMANDS -> List.of(1.0);
      // It compares two sizes of its own.
      case SHAPES -> List.of(Collections.max(scales));
      default -> scales;
    };
  }

  private void run(Name name, Testbed site, double scale) throws Exception {
    switch (name) {
      case HISTORY -> new LongLogBenchmark(site, seed, (int) (1_000_000 * scale)).run();
      case LARGE -> LargeClusterBenchmark.run(site, (int) (1_000_000 * scale));
      case FANOUT -> FanOutBenchmark.run(site, (int) (1_000_000 * scale));
      case ROUTES -> RoutesBenchmark.run(site, (int) (50_000 * scale));
      case SHAPES -> CostGrowthBenchmark.run(site, scale);
      case FLEET -> FleetBenchmark.run(site, (int) (250 * scale));
      case PROFILE -> ProfileRolloutBenchmark.run(site, (int) (5_000 * scale));
      case RESTART -> RestartBenchmark.run(site, (int) (20_000 * scale));
      case TENANTS -> TemplateBackfillBenchmark.run(site, (int) (1_000 * scale));
      case EDIT -> TemplateEditBenchmark.run(site, (int) (5_000 * scale));
      case STAGES -> LatencyStagesBenchmark.run(site);
      case NOTIFY -> NotifyBenchmark.run(site);
      case SCAN -> ScanBenchmark.run(site, (int) (100_000 * scale));
      case GATE -> GateBenchmark.run(site, (int) (10_000 * scale));
      case PAGE -> WebPageBenchmark.run(site, (int) (100_000 * scale));
      case COMMANDS -> CommandStartupBenchmark.run(site);
    }
  }
}
