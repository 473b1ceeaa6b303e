package dev.grantline.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** How long short commands take from start to exit, on the files of the demo. */
final class CommandStartupBenchmark {
  private CommandStartupBenchmark() {}

  static void run(Testbed site) throws Exception {
    String export = site.file("log.avro").toString();
    time(site, "--help");
    time(site, "ingest", "--cluster", Testbed.CLUSTER, "examples");
    site.time(site.launcher("audit", "export", export));
    time(site, "audit", "access", "--from", export);
    time(site, "audit", "explain", "Target/east", "-n", "user", "--from", export);
    time(site, "audit", "verify", "--from", export);
  }

  private static void time(Testbed site, String... arguments) throws Exception {
    ProcessBuilder command = site.launcher(arguments);
    if (List.of(arguments).contains("--from")) {
      command.environment().remove("GRANTLINE_KAFKA");
    }
    Measurements.print(
        Stream.of(arguments).limit(2).collect(joining(" ")),
        Measurements.median(5, () -> site.time(command)),
        "s");
  }
}
