package dev.grantline.kube;

import dev.grantline.kube.internal.JsonProjection;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/**
 * One page of a list, whose items were passed on one by one as they arrived.
 *
 * @param version empty if the answer was not a list
 * @param next the token that continues the list; empty on its last page
 */
record ListPage(String version, String next) {
  private static final JsonProjection METADATA =
      JsonProjection.fields("resourceVersion", "continue");

  static ListPage read(JsonParser json, JsonProjection item, Consumer<JsonNode> action) {
    JsonNode metadata = Api.JSON.missingNode();
    boolean hasItems = false;
    if (json.currentToken() == JsonToken.START_OBJECT) {
      for (String field = json.nextName(); field != null; field = json.nextName()) {
        JsonToken value = json.nextToken();
        if (field.equals("metadata")) {
          metadata = METADATA.read(json);
        } else if (field.equals("items") && value == JsonToken.START_ARRAY) {
          hasItems = true;
          while (json.nextToken() != JsonToken.END_ARRAY) {
            action.accept(item.read(json));
          }
        } else {
          // Go writes an empty list as null.
          hasItems |= field.equals("items") && value == JsonToken.VALUE_NULL;
          json.skipChildren();
        }
      }
    }
    json.skipChildren();
    return new ListPage(
        hasItems ? Normaliser.text(metadata, "resourceVersion") : "",
        Normaliser.text(metadata, "continue"));
  }
}
