package dev.grantline.cli.internal.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that narrows a command to some clusters. */
public final class ClusterFilterOption {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      split = ",",
      description = "Only this cluster. Repeatable. Default: all.")
  private List<String> names = new ArrayList<>();

  /** Empty for all. */
  public List<String> names() {
    return names;
  }
}
