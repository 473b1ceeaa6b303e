package dev.grantline.cli.internal.options;

import dev.grantline.kube.Normaliser;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flag that lets annotations into the log. */
public final class GrantAnnotationOption {
  @Option(
      names = "--grant-annotation",
      paramLabel = "KEY",
      split = ",",
      description =
          "An annotation of grants to log forever, such as a ticket. Repeatable. Default: none.")
  private List<String> keys = new ArrayList<>();

  public Normaliser normaliser() {
    return new Normaliser(Set.copyOf(keys));
  }
}
