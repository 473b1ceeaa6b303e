package dev.grantline.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that narrows a command to some clusters. */
final class ClusterFilter {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      split = ",",
      description = "Only this cluster. Repeatable. Default: all.")
  private List<String> names = new ArrayList<>();

  /** Empty for all. */
  List<String> names() {
    return names;
  }
}
