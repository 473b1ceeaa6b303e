package dev.grantline.gate.source;

import static java.util.stream.Collectors.joining;

import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.gate.render.NotRenderable;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Expands an Argo CD ApplicationSet into Applications. */
final class ArgoApplicationSet extends Deployer {
  private final ArgoGenerators generators;
  private final List<Manifest> applications = new ArrayList<>();

  ArgoApplicationSet(Manifest manifest, Checkout checkout, Collection<Destination> clusters) {
    super(manifest, checkout);
    this.generators = new ArgoGenerators(this, clusters);
  }

  @Override
  KnownFields knownFields() {
    return KnownFields.APPLICATION_SET;
  }

  /** One source without objects, which shows whether a change is what stops the set expanding. */
  @Override
  List<ManifestSource> sources() {
    ManifestSource source = source("", "", null, checkout().tree(), new ManifestSource.Expanded());
    for (JsonNode generator : spec().path("generators")) {
      try {
        expand(generator);
      } catch (ManifestProblem e) {
        source = failed("", e);
        suspects().addAll(filesOfTemplate());
      }
    }
    return List.of(source);
  }

  List<Manifest> applications() {
    return applications;
  }

  private void expand(JsonNode generator) {
    if (spec().hasNonNull("templatePatch")) {
      throw unexpanded("uses templatePatch, which is not expanded");
    }
    JsonNode own = generator.path(ArgoGenerators.typeOf(generator)).path("template");
    JsonNode template =
        own.isObject()
            ? JsonTrees.merge(spec().path("template"), withoutBlanks(own))
            : spec().path("template");
    for (Map<String, String> parameters : generators.elements(generator, Map.of())) {
      applications.add(application(template, template(parameters)));
    }
  }

  /**
   * A generator's template must repeat required fields, and one that is left blank overrides
   * nothing.
   */
  private static JsonNode withoutBlanks(JsonNode template) {
    if (!template.isObject()) {
      return template;
    }
    ObjectNode set = JsonNodeFactory.instance.objectNode();
    template
        .propertyStream()
        .filter(field -> JsonTrees.isSet(field.getValue()))
        .forEach(field -> set.set(field.getKey(), withoutBlanks(field.getValue())));
    return set;
  }

  /** Fills in only the fields that decide the objects, so that no other expression can fail. */
  private Manifest application(JsonNode template, ParameterTemplate parameters) {
    ObjectNode application =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", manifest().apiVersion())
            .put("kind", "Application");
    ObjectNode metadata = application.putObject("metadata");
    metadata.set("name", parameters.fill(template.at("/metadata/name")));
    metadata.set("annotations", template.at("/metadata/annotations"));
    ObjectNode spec = application.putObject("spec");
    Set<String> filled = Set.of("source", "sources", "sourceHydrator", "destination");
    template
        .path("spec")
        .forEachEntry(
            (key, value) -> spec.set(key, filled.contains(key) ? parameters.fill(value) : value));
    String destination =
        spec.path("destination").valueStream().map(value -> value.asString("")).collect(joining());
    if (ParameterTemplate.PLACEHOLDER.matcher(destination).find()) {
      throw unexpanded("has a parameter in its destination that the generator does not give");
    }
    return new Manifest(application, manifest().file(), manifest().line());
  }

  /** The files below as much of the template's paths as no parameter decides. */
  private List<String> filesOfTemplate() {
    return spec().at("/template/spec").findValues("path").stream()
        .map(path -> path.asString("").replaceFirst("(?s)[^/]*\\{\\{.*", ""))
        .flatMap(path -> TreePaths.follow("", path).stream())
        .filter(path -> !path.isEmpty())
        .flatMap(path -> checkout().tree().filesUnder(path).stream())
        .toList();
  }

  boolean isGo() {
    return spec().path("goTemplate").asBoolean(false);
  }

  ParameterTemplate template(Map<String, String> parameters) {
    return new ParameterTemplate(
        parameters,
        isGo(),
        expression ->
            unexpanded(
                "has the expression {{ %s }}, which is not evaluated".formatted(expression)));
  }

  NotRenderable unexpanded(String cause) {
    return notRenderable(cause + "; list its sources in " + Settings.FILE);
  }
}
