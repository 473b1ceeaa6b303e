package dev.grantline.cli.internal.audit;

import dev.grantline.audit.question.Terms;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** One object, named as kubectl names it. */
final class ObjectArgument {
  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as Target/edge.")
  private String object;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      required = true,
      description = "The object's namespace.")
  private String namespace;

  void addTo(Terms terms) {
    terms.with("object", object).with("namespace", namespace);
  }
}
