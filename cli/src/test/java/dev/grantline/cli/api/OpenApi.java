package dev.grantline.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.grantline.cli.harness.ApiCaller;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The document that a server gives of itself. */
record OpenApi(JsonNode document) {
  OpenApi(ApiCaller caller) {
    this(caller.json("openapi.json"));
  }

  List<String> routes() {
    return document.path("paths").propertyNames().stream().map(path -> path.substring(1)).toList();
  }

  List<String> parameters(String route) {
    return parametersOf(route).map(parameter -> parameter.path("name").asString()).toList();
  }

  List<String> required(String route) {
    return parametersOf(route)
        .filter(parameter -> parameter.path("required").asBoolean(false))
        .map(parameter -> parameter.path("name").asString())
        .toList();
  }

  /** Stricter than the format: a field that the document does not list is a failure. */
  void assertDescribes(String route, JsonNode reply) {
    check(
        route,
        reply,
        operation(route).requiredAt("/responses/200/content/application~1json/schema"));
  }

  private void check(String where, JsonNode value, JsonNode given) {
    if (value.isNull()) {
      assertThat(given.path("nullable").asBoolean(false)).as("%s may be null", where).isTrue();
      return;
    }
    ObjectNode schema = merged(given);
    String type =
        value.isIntegralNumber() ? "integer" : Ascii.toLowerCase(value.getNodeType().name());
    assertThat(schema.path("type").asString("not listed")).as(where).isEqualTo(type);
    if (schema.has("enum")) {
      assertThat(schema.path("enum").values()).as(where).contains(value);
    } else if (schema.has("properties")) {
      value.forEachEntry(
          (name, field) -> check(where + "." + name, field, schema.path("properties").path(name)));
    } else if (value.isArray()) {
      value.forEach(item -> check(where, item, schema.path("items")));
    }
  }

  private ObjectNode merged(JsonNode schema) {
    ObjectNode whole = JsonMapper.shared().createObjectNode();
    resolved(schema).forEachEntry(whole::set);
    for (JsonNode part : schema.path("allOf")) {
      whole.set("type", resolved(part).path("type"));
      resolved(part).path("properties").forEachEntry(whole.withObject("properties")::set);
    }
    return whole;
  }

  private Stream<JsonNode> parametersOf(String route) {
    return operation(route).path("parameters").valueStream().map(this::resolved);
  }

  private JsonNode operation(String route) {
    return document.path("paths").required("/" + route).required("get");
  }

  private JsonNode resolved(JsonNode node) {
    return node.has("$ref") ? document.requiredAt(node.path("$ref").asString().substring(1)) : node;
  }
}
