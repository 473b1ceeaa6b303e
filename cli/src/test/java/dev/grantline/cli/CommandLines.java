package dev.grantline.cli;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Checks the command lines in the chart, the Compose stack and the manual against the parser. */
final class CommandLines {
  private CommandLines() {}

  /** Throws unless the arguments parse. */
  static List<String> variablesTakenBy(JsonNode arguments) {
    String[] words = arguments.valueStream().map(JsonNode::asString).toArray(String[]::new);
    return Grantline.commandLine().parseArgs(words).subcommand().commandSpec().options().stream()
        .map(Grantline::variable)
        .toList();
  }

  /** Throws unless a line that starts with "grantline" parses, up to where the shell takes over. */
  static void parse(String line) {
    String[] words =
        Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+")
            .matcher(line.replaceFirst("\\s[|>#&].*", ""))
            .results()
            .skip(1)
            .map(word -> CharMatcher.anyOf("\"'").trimFrom(word.group()))
            .toArray(String[]::new);
    Grantline.commandLine().parseArgs(words);
  }
}
