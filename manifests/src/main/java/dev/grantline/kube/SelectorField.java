package dev.grantline.kube;

import static dev.grantline.kube.Normaliser.isAbsent;

import dev.grantline.kube.internal.TextClipper;
import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * Reads a label selector. What has the wrong shape is marked malformed, never dropped: a selector
 * that lost a term would match more.
 */
public final class SelectorField {
  private static final String LABELS = "matchLabels";
  private static final String EXPRESSIONS = "matchExpressions";

  private SelectorField() {}

  public static Selector read(JsonNode selector) {
    JsonNode labels = selector.path(LABELS);
    JsonNode expressions = selector.path(EXPRESSIONS);
    if (!isAbsent(selector)
        && !(selector.isObject()
            && Set.of(LABELS, EXPRESSIONS).containsAll(selector.propertyNames()))) {
      return malformed("it may hold only matchLabels and matchExpressions");
    }
    if (!isAbsent(labels)
        && !(labels.isObject() && labels.valueStream().allMatch(JsonNode::isString))) {
      return malformed("matchLabels must map keys to strings");
    }
    if (!isAbsent(expressions)
        && !(expressions.isArray()
            && expressions.valueStream().allMatch(SelectorField::hasTextValues))) {
      return malformed(
          "matchExpressions must be a list, and each entry's values a list of strings");
    }
    List<Requirement> terms = new ArrayList<>();
    for (String key : new TreeSet<>(labels.propertyNames())) {
      String value = Normaliser.clipped(labels, key);
      terms.add(new Requirement(TextClipper.clip(key), "In", List.of(value)));
    }
    for (JsonNode term : expressions) {
      List<String> values =
          Normaliser.items(term.path("values"))
              .map(JsonNode::stringValue)
              .map(TextClipper::clip)
              .toList();
      terms.add(
          new Requirement(
              Normaliser.clipped(term, "key"), Normaliser.clipped(term, "operator"), values));
    }
    return new Selector(List.copyOf(terms), null);
  }

  private static boolean hasTextValues(JsonNode term) {
    JsonNode values = term.path("values");
    return isAbsent(values)
        || (values.isArray() && values.valueStream().allMatch(JsonNode::isString));
  }

  private static Selector malformed(String why) {
    return new Selector(List.of(), why);
  }
}
