package dev.grantline.cli.internal.audit;

import dev.grantline.audit.question.Terms;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that narrow an answer. */
final class QueryFilterOptions {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "Only with this namespace at either end.")
  private @Nullable String namespace;

  @Option(names = "--kind", paramLabel = "KIND", description = "Only with this kind at either end.")
  private @Nullable String kind;

  @Option(
      names = "--object",
      paramLabel = "[KIND/[NAMESPACE/]]NAME",
      description = "Only with this object at either end.")
  private @Nullable String object;

  @Option(
      names = "--grant",
      paramLabel = "[NAMESPACE/]NAME",
      description = "Only what this grant covered.")
  private @Nullable String grant;

  void addTo(Terms terms) {
    terms
        .with("namespace", namespace)
        .with("kind", kind)
        .with("object", object)
        .with("grant", grant);
  }
}
