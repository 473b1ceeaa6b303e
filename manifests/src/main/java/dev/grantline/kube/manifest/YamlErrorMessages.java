package dev.grantline.kube.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Rewords SnakeYAML's errors, whose own text quotes the input and offers no remedy. */
final class YamlErrorMessages {
  private YamlErrorMessages() {}

  static SyntaxProblem reword(String file, MarkedYAMLException e) {
    String problem = String.valueOf(e.getProblem());
    // These two are noticed after the line that needs mending.
    if (problem.startsWith("found unexpected")) {
      return at(file, e.getContextMark(), "a quote is never closed; close it");
    }
    if (problem.startsWith("could not find expected ':'")) {
      return at(file, e.getContextMark(), "a key has no colon; add one, followed by a space");
    }
    return at(file, e.getProblemMark(), advice(problem));
  }

  private static String advice(String problem) {
    if (problem.contains("(TAB)")) {
      return "a tab is used for spacing; use spaces";
    }
    if (problem.contains("'`'")) {
      return "a backtick starts no value; remove the code fence, or quote the value";
    }
    if (problem.contains("<stream end>")) {
      return "it ends too early; check that the file is complete and its brackets are closed";
    }
    if (problem.contains("escape")) {
      return "a backslash starts no known escape; double it, or use single quotes";
    }
    if (problem.startsWith("mapping values")) {
      return "a colon is out of place; check the indentation, look for no-break spaces here and on the"
          + " line above, or quote the value";
    }
    return "check the indentation, quotes and brackets here; if this is a template, render it";
  }

  private static SyntaxProblem at(String file, Mark mark, String advice) {
    return new SyntaxProblem(file, mark.getLine() + 1, "is not valid YAML: " + advice);
  }
}
