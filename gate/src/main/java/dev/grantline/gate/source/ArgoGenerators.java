package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.kube.SelectorField;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.rules.Selectors;
import dev.grantline.schemas.avro.Selector;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Works out the sets of parameters that an ApplicationSet's generators yield. */
record ArgoGenerators(ArgoApplicationSet set, Collection<Destination> clusters) {
  /** The fields that each generator may have, besides {@code template} and {@code values}. */
  private static final Map<String, Set<String>> FIELDS =
      Map.of(
          "list", Set.of("elements", "elementsYaml"),
          "clusters", Set.of("selector"),
          "git",
              Set.of(
                  "repoURL",
                  "revision",
                  "directories",
                  "files",
                  "pathParamPrefix",
                  "requeueAfterSeconds"),
          "matrix", Set.of("generators"),
          "merge", Set.of("generators", "mergeKeys"));

  static String typeOf(JsonNode generator) {
    return generator.propertyNames().stream()
        .filter(key -> !key.equals("selector"))
        .findFirst()
        .orElse("empty");
  }

  /** In a matrix, the second generator may use the {@code outer} parameters of the first. */
  List<Map<String, String>> elements(JsonNode generator, Map<String, String> outer) {
    String type = typeOf(generator);
    JsonNode options = ownOptions(type, generator.path(type), outer);
    List<Map<String, String>> elements =
        switch (type) {
          case "list" -> listed(options);
          case "clusters" -> ofClusters(options);
          case "git" -> new GitGenerator(set, options).elements();
          case "matrix" -> product(options.path("generators"));
          default -> merged(options);
        };
    Selector wanted = selector(generator);
    List<Map<String, String>> selected = new ArrayList<>();
    for (Map<String, String> element : elements) {
      JsonNode values =
          set.template(with(outer, element)).fill(generator.path(type).path("values"));
      Map<String, String> parameters = with(element, ParameterTemplate.flatten("values", values));
      if (Selectors.matches(wanted, parameters)) {
        selected.add(parameters);
      }
    }
    return selected;
  }

  private JsonNode ownOptions(String type, JsonNode options, Map<String, String> outer) {
    Set<String> known = FIELDS.get(type);
    if (known == null) {
      throw set.unexpanded("has a %s generator, which is not expanded".formatted(type));
    }
    ObjectNode own = JsonNodeFactory.instance.objectNode();
    options.forEachEntry(
        (key, value) -> {
          if (known.contains(key)) {
            own.set(
                key,
                outer.isEmpty() || key.equals("generators")
                    ? value
                    : set.template(outer).fill(value));
          } else if (!Set.of("template", "values").contains(key) && JsonTrees.isSet(value)) {
            throw set.unexpanded("sets %s.%s, which the gate does not model".formatted(type, key));
          }
        });
    return own;
  }

  private List<Map<String, String>> listed(JsonNode options) {
    byte[] yaml = options.path("elementsYaml").asString("").getBytes(UTF_8);
    return Stream.concat(
            Stream.of(options.path("elements")),
            Manifests.documents(set.manifest().file(), new ByteArrayInputStream(yaml)).stream())
        .flatMap(JsonNode::valueStream)
        .map(item -> ParameterTemplate.flatten("", item))
        .toList();
  }

  /** Where both generators give a parameter, the first wins. */
  private List<Map<String, String>> product(JsonNode generators) {
    if (generators.size() != 2) {
      throw set.problem("has a matrix that is not of two generators; nest one in another");
    }
    List<Map<String, String>> product = new ArrayList<>();
    for (Map<String, String> first : elements(generators.path(0), Map.of())) {
      elements(generators.path(1), first).forEach(second -> product.add(with(second, first)));
      if (product.size() > DeployerQueue.MAX_DEPLOYERS) {
        throw set.unexpanded("makes over %d Applications".formatted(DeployerQueue.MAX_DEPLOYERS));
      }
    }
    return product;
  }

  /** The first generator decides which sets there are, and later ones override their parameters. */
  private List<Map<String, String>> merged(JsonNode options) {
    Function<Map<String, String>, List<String>> key =
        element ->
            options
                .path("mergeKeys")
                .valueStream()
                .map(name -> element.getOrDefault(name.asString(""), ""))
                .toList();
    Map<List<String>, Map<String, String>> merged = new LinkedHashMap<>();
    JsonNode generators = options.path("generators");
    for (Map<String, String> element : elements(generators.path(0), Map.of())) {
      if (merged.put(key.apply(element), element) != null) {
        throw set.problem("merges by keys that are not unique; add one to mergeKeys");
      }
    }
    for (JsonNode generator : Iterables.skip(generators, 1)) {
      for (Map<String, String> element : elements(generator, Map.of())) {
        merged.computeIfPresent(key.apply(element), (same, earlier) -> with(earlier, element));
      }
    }
    return List.copyOf(merged.values());
  }

  private List<Map<String, String>> ofClusters(JsonNode options) {
    if (clusters.isEmpty()) {
      throw set.unexpanded(
          "has a clusters generator, but neither a cluster Secret nor the settings name a cluster");
    }
    Selector selector = selector(options);
    List<Destination> candidates = new ArrayList<>(clusters);
    // Argo CD's own cluster needs no Secret, and is then left out by any selector.
    if (selector.getRequirements().isEmpty()
        && clusters.stream()
            .noneMatch(cluster -> cluster.server().equals(Destination.IN_CLUSTER.server()))) {
      candidates.add(Destination.IN_CLUSTER);
    }
    List<Map<String, String>> elements = new ArrayList<>();
    for (Destination cluster : candidates) {
      Map<String, String> labels =
          with(cluster.labels(), Map.of(Destination.SECRET_TYPE, "cluster"));
      if (Selectors.matches(selector, labels)) {
        Map<String, String> parameters = new HashMap<>();
        parameters.put("name", cluster.name());
        parameters.put("nameNormalized", ParameterTemplate.normalised(cluster.name()));
        parameters.put("server", cluster.address());
        labels.forEach((key, value) -> parameters.put("metadata.labels." + key, value));
        cluster
            .annotations()
            .forEach((key, value) -> parameters.put("metadata.annotations." + key, value));
        elements.add(parameters);
      }
    }
    return elements;
  }

  private Selector selector(JsonNode parent) {
    Selector selector = SelectorField.read(parent.path("selector"));
    Optional<String> flaw = Selectors.flaw(selector);
    if (flaw.isPresent()) {
      throw set.unexpanded("has an invalid selector (" + flaw.get() + ")");
    }
    return selector;
  }

  private static Map<String, String> with(
      Map<String, String> parameters, Map<String, String> overrides) {
    Map<String, String> both = new HashMap<>(parameters);
    both.putAll(overrides);
    return both;
  }
}
