package dev.grantline.cli.internal.audit;

import com.google.common.base.CharMatcher;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** One object, named as kubectl names it. */
final class ObjectArgument {
  @Parameters(
      paramLabel = "KIND/[NAMESPACE/]NAME",
      description = "The object, such as Target/edge.")
  private String object;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The object's namespace, unless its name has it.")
  private @Nullable String namespace;

  void addTo(Terms terms) {
    if (namespace == null && CharMatcher.is('/').countIn(object) == 1) {
      throw new Problem(
          "%s has no namespace. Give it with -n, or as KIND/NAMESPACE/NAME.".formatted(object));
    }
    terms.with("object", object).with("namespace", namespace);
  }
}
