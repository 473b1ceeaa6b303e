package dev.grantline.gate.source;

import static dev.grantline.gate.source.Destination.IN_CLUSTER;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.SelectorField;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.rules.Selectors;
import dev.grantline.schemas.avro.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Expands the list and cluster generators of an Argo CD ApplicationSet into Applications. */
final class ArgoApplicationSet {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{-?([^{}]*?)-?}}");
  private static final Pattern FIELD = Pattern.compile("\\.([\\w.]++)");
  private static final Pattern INDEX = Pattern.compile("index\\s++\\.([\\w.]*+)\\s++\"([^\"]*+)\"");

  private final Manifest manifest;
  private final JsonNode spec;
  private final String name;
  private final List<Manifest> applications = new ArrayList<>();
  private @Nullable NotRenderable uncovered;

  ArgoApplicationSet(Manifest manifest, Collection<Destination> clusters) {
    this.manifest = manifest;
    this.spec = manifest.object().path("spec");
    this.name = "ApplicationSet " + manifest.name();
    for (JsonNode generator : spec.path("generators")) {
      try {
        expand(generator, clusters);
      } catch (NotRenderable e) {
        uncovered = e;
      }
    }
  }

  List<Manifest> applications() {
    return applications;
  }

  /** A source without objects, which shows whether a change is what stops the set expanding. */
  ManifestSource asSource(Tree tree) {
    ManifestSource.Content content =
        uncovered == null ? new ManifestSource.Expanded() : new ManifestSource.Failed(uncovered);
    return new ManifestSource(new Reading.Key(name, "", ""), null, tree, manifest.file(), content);
  }

  private void expand(JsonNode generator, Collection<Destination> clusters) {
    String type =
        generator.propertyNames().stream()
            .filter(key -> !key.equals("selector"))
            .findFirst()
            .orElse("empty");
    JsonNode options = generator.path(type);
    if (spec.hasNonNull("templatePatch")
        || options.hasNonNull("elementsYaml")
        || options.path("flatList").asBoolean(false)) {
      throw notRenderable("uses templatePatch, elementsYaml or flatList, which are not expanded");
    }
    List<Map<String, String>> elements = new ArrayList<>();
    switch (type) {
      case "list" ->
          options
              .path("elements")
              .forEach(item -> elements.add(flatten("", item, new HashMap<>())));
      case "clusters" -> elements.addAll(ofClusters(options, clusters));
      default ->
          throw notRenderable(
              "has a %s generator, and only list and clusters are expanded".formatted(type));
    }
    JsonNode template = spec.path("template");
    JsonNode merged =
        options.path("template").isObject()
            ? ArgoApplication.merge(template, options.path("template"))
            : template;
    Selector wanted = selector(generator);
    for (Map<String, String> parameters : elements) {
      if (Selectors.matches(wanted, parameters)) {
        applications.add(application(merged, parameters));
      }
    }
  }

  private List<Map<String, String>> ofClusters(JsonNode options, Collection<Destination> clusters) {
    if (clusters.isEmpty()) {
      throw notRenderable(
          "has a clusters generator, but neither a cluster Secret nor the settings name a cluster");
    }
    Selector selector = selector(options);
    List<Map<String, String>> elements = new ArrayList<>();
    List<Destination> candidates = new ArrayList<>(clusters);
    // Argo CD's own cluster needs no Secret, and is then left out by any selector.
    if (selector.getRequirements().isEmpty()
        && clusters.stream().noneMatch(cluster -> cluster.server().equals(IN_CLUSTER.server()))) {
      candidates.add(IN_CLUSTER);
    }
    for (Destination cluster : candidates) {
      Map<String, String> labels = new HashMap<>(cluster.labels());
      labels.put(Destination.SECRET_TYPE, "cluster");
      if (Selectors.matches(selector, labels)) {
        Map<String, String> parameters = new HashMap<>();
        parameters.put("name", cluster.name());
        parameters.put("nameNormalized", normalised(cluster.name()));
        parameters.put("server", cluster.address());
        labels.forEach((key, value) -> parameters.put("metadata.labels." + key, value));
        cluster
            .annotations()
            .forEach((key, value) -> parameters.put("metadata.annotations." + key, value));
        elements.add(flatten("values", filled(options.path("values"), parameters), parameters));
      }
    }
    return elements;
  }

  private Selector selector(JsonNode parent) {
    Selector selector = SelectorField.read(parent.path("selector"));
    Optional<String> flaw = Selectors.flaw(selector);
    if (flaw.isPresent()) {
      throw notRenderable("has an invalid selector (" + flaw.get() + ")");
    }
    return selector;
  }

  /** Fills in only the fields that decide the objects, so that no other expression can fail. */
  private Manifest application(JsonNode template, Map<String, String> parameters) {
    ObjectNode application = JsonNodeFactory.instance.objectNode();
    application
        .putObject("metadata")
        .set("name", filled(template.path("metadata").path("name"), parameters));
    ObjectNode into = application.putObject("spec");
    for (String key : List.of("source", "sources", "destination")) {
      if (template.path("spec").has(key)) {
        into.set(key, filled(template.path("spec").path(key), parameters));
      }
    }
    String destination =
        into.path("destination").valueStream().map(value -> value.asString("")).collect(joining());
    if (PLACEHOLDER.matcher(destination).find()) {
      throw notRenderable("has a parameter in its destination that the generator does not give");
    }
    return new Manifest(application, manifest.file(), manifest.line());
  }

  private JsonNode filled(JsonNode template, Map<String, String> parameters) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (template.isObject()) {
      ObjectNode mapping = nodes.objectNode();
      for (Map.Entry<String, JsonNode> field : template.properties()) {
        mapping.set(filled(field.getKey(), parameters), filled(field.getValue(), parameters));
      }
      return mapping;
    }
    if (template.isArray()) {
      return nodes
          .arrayNode()
          .addAll(template.valueStream().map(item -> filled(item, parameters)).toList());
    }
    return template.isString()
        ? nodes.stringNode(filled(template.stringValue(), parameters))
        : template;
  }

  private String filled(String text, Map<String, String> parameters) {
    boolean go = spec.path("goTemplate").asBoolean(false);
    Function<MatchResult, String> value =
        found ->
            go
                ? evaluate(found.group(1).strip(), parameters)
                : parameters.getOrDefault(found.group(1).strip(), found.group());
    return PLACEHOLDER.matcher(text).replaceAll(value.andThen(Matcher::quoteReplacement));
  }

  private String evaluate(String expression, Map<String, String> parameters) {
    List<String> pipeline = Splitter.on('|').trimResults().splitToList(expression);
    Matcher field = FIELD.matcher(pipeline.get(0));
    Matcher index = INDEX.matcher(pipeline.get(0));
    String value = null;
    if (field.matches()) {
      value = parameters.get(field.group(1));
    } else if (index.matches()) {
      value = parameters.getOrDefault(child(index.group(1), index.group(2)), "");
    }
    for (String function : pipeline.subList(1, pipeline.size())) {
      value =
          value == null
              ? null
              : switch (function) {
                case "lower" -> value.toLowerCase(Locale.ROOT);
                case "upper" -> value.toUpperCase(Locale.ROOT);
                case "normalize" -> normalised(value);
                default -> null;
              };
    }
    if (value == null) {
      throw notRenderable(
          "has the expression {{ %s }}, which is not evaluated".formatted(expression));
    }
    return value;
  }

  private static Map<String, String> flatten(String key, JsonNode value, Map<String, String> into) {
    if (value.isValueNode()) {
      into.put(key, value.asString(""));
    }
    value
        .properties()
        .forEach(field -> flatten(child(key, field.getKey()), field.getValue(), into));
    return into;
  }

  private static String child(String parent, String key) {
    return parent.isEmpty() ? key : parent + "." + key;
  }

  private static String normalised(String name) {
    return CharMatcher.anyOf("-.")
        .trimFrom(name.toLowerCase(Locale.ROOT).replaceAll("[^-a-z0-9.]", "-"));
  }

  private NotRenderable notRenderable(String cause) {
    return new NotRenderable(
        manifest.file(),
        manifest.line(),
        "%s %s; list its sources in %s".formatted(name, cause, Settings.FILE));
  }
}
