package dev.grantline.gate.source;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.tree.TreePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Fills an ApplicationSet's parameters into its placeholders. Of Go templates it evaluates
 * pipelines of fields, literals and the common text functions.
 *
 * @param parameters by their path with dots, in which the item of a list is a number
 * @param failure makes the exception for an expression that is not evaluated
 */
record ParameterTemplate(
    Map<String, String> parameters, boolean go, Function<String, RuntimeException> failure) {
  static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{-?([^{}]*?)-?}}");

  private static final Pattern WORD = Pattern.compile("\"[^\"\\\\]*+\"|\\||[^\\s|]++");
  private static final Pattern FIELD = Pattern.compile("\\.[\\w.]*+");

  JsonNode fill(JsonNode template) {
    return JsonTrees.mapTexts(template, this::fill);
  }

  private String fill(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found -> {
              String expression = found.group(1).strip();
              return Matcher.quoteReplacement(
                  go ? evaluate(expression) : parameters.getOrDefault(expression, found.group()));
            });
  }

  private String evaluate(String expression) {
    List<String> command = new ArrayList<>();
    List<String> piped = List.of();
    for (String word : WORD.matcher(expression + "|").results().map(MatchResult::group).toList()) {
      if (word.equals("|")) {
        boolean mayBeMissing = expression.matches(".*\\bdefault\\s.*");
        piped =
            List.of(run(command, piped, mayBeMissing).orElseThrow(() -> failure.apply(expression)));
        command.clear();
      } else {
        command.add(word);
      }
    }
    return piped.get(0);
  }

  private Optional<String> run(List<String> command, List<String> piped, boolean mayBeMissing) {
    if (command.isEmpty()) {
      return Optional.empty();
    }
    String function = command.get(0);
    if (command.size() == 1 && piped.isEmpty()) {
      return operand(function, mayBeMissing);
    }
    boolean index =
        function.equals("index")
            && FIELD.matcher(command.get(Math.min(1, command.size() - 1))).matches();
    List<String> arguments = new ArrayList<>();
    for (String word : command.subList(index ? 2 : 1, command.size())) {
      Optional<String> argument = operand(word, mayBeMissing);
      if (argument.isEmpty()) {
        return argument;
      }
      arguments.add(argument.get());
    }
    arguments.addAll(piped);
    return index
        ? Optional.of(
            parameters.getOrDefault(
                child(command.get(1).substring(1), String.join(".", arguments)), ""))
        : Optional.ofNullable(call(function, arguments));
  }

  private Optional<String> operand(String word, boolean mayBeMissing) {
    if (FIELD.matcher(word).matches()) {
      return Optional.ofNullable(
          parameters.getOrDefault(word.substring(1), mayBeMissing ? "" : null));
    }
    return word.matches("\".*\"|[0-9]{1,9}")
        ? Optional.of(word.replace("\"", ""))
        : Optional.empty();
  }

  private static @Nullable String call(String function, List<String> arguments) {
    String first = arguments.get(0);
    String last = arguments.get(arguments.size() - 1);
    return switch (function + "/" + arguments.size()) {
      case "lower/1" -> last.toLowerCase(Locale.ROOT);
      case "upper/1" -> last.toUpperCase(Locale.ROOT);
      case "normalize/1" -> normalised(last);
      case "toString/1" -> last;
      case "base/1" -> TreePaths.name(last);
      case "dir/1" -> TreePaths.shown(TreePaths.parent(last));
      case "default/2" -> Set.of("", "false").contains(last) ? first : last;
      case "trimPrefix/2" -> last.replaceFirst("^" + Pattern.quote(first), "");
      case "trimSuffix/2" -> last.replaceFirst(Pattern.quote(first) + "$", "");
      case "trunc/2" ->
          first.matches("[0-9]{1,9}") ? Ascii.truncate(last, Integer.parseInt(first), "") : null;
      case "replace/3" -> last.replace(first, arguments.get(1));
      default -> null;
    };
  }

  /** The values of a document, each under its path. */
  static Map<String, String> flatten(String key, JsonNode value) {
    Map<String, String> flat = new HashMap<>();
    if (value.isValueNode()) {
      flat.put(key, value.asString(""));
    }
    value.forEachEntry((name, field) -> flat.putAll(flatten(child(key, name), field)));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      flat.putAll(flatten(child(key, String.valueOf(i)), value.path(i)));
    }
    return flat;
  }

  static String child(String parent, String key) {
    return parent.isEmpty() ? key : parent + "." + key;
  }

  static String normalised(String name) {
    return CharMatcher.anyOf("-.")
        .trimFrom(name.toLowerCase(Locale.ROOT).replaceAll("[^-a-z0-9.]", "-"));
  }
}
