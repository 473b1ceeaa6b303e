package dev.grantline.kube.manifest;

import com.google.common.primitives.Longs;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Types scalars as Kubernetes does. SnakeYAML's resolver differs: for it {@code y} and {@code 0o17}
 * are text, {@code 12:30} is a number and a date is not text.
 */
final class YamlScalarTypes {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Set<String> TYPING_TAGS =
      Set.of(Tag.BOOL.getValue(), Tag.INT.getValue(), Tag.FLOAT.getValue(), Tag.NULL.getValue());
  private static final Pattern INTEGER =
      Pattern.compile("(?i)([-+]?)(?:0x([0-9a-f]++)|0o?([0-7]++)|0b([01]++)|(0|[1-9][0-9]*+))");
  private static final int[] RADIXES = {16, 8, 2, 10};
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]++)?");

  private YamlScalarTypes() {}

  static JsonNode of(ScalarEvent scalar) {
    boolean typed =
        scalar.getTag() == null ? scalar.isPlain() : TYPING_TAGS.contains(scalar.getTag());
    return typed ? plain(scalar.getValue()) : NODES.stringNode(scalar.getValue());
  }

  static JsonNode plain(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
      case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" ->
          NODES.booleanNode(true);
      case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" ->
          NODES.booleanNode(false);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
          NODES.numberNode(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> NODES.numberNode(Double.NEGATIVE_INFINITY);
      case ".nan", ".NaN", ".NAN" -> NODES.numberNode(Double.NaN);
      default -> numberOrText(text);
    };
  }

  private static JsonNode numberOrText(String text) {
    if ("0123456789+-.".indexOf(text.charAt(0)) >= 0) {
      String digits = text.replace("_", "");
      Long whole = integer(digits);
      if (whole != null) {
        int small = whole.intValue();
        return small == whole ? NODES.numberNode(small) : NODES.numberNode(whole.longValue());
      }
      if (DECIMAL.matcher(digits).matches()) {
        double decimal = Double.parseDouble(digits);
        if (Double.isFinite(decimal)) {
          return NODES.numberNode(decimal);
        }
      }
    }
    return NODES.stringNode(text);
  }

  private static @Nullable Long integer(String text) {
    Matcher integer = INTEGER.matcher(text);
    if (integer.matches()) {
      String sign = integer.group(1).replace("+", "");
      for (int i = 0; i < RADIXES.length; i++) {
        String digits = integer.group(i + 2);
        if (digits != null) {
          return Longs.tryParse(sign + digits, RADIXES[i]);
        }
      }
    }
    return null;
  }
}
