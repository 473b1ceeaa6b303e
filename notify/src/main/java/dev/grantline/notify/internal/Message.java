package dev.grantline.notify.internal;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** The body of one request, and the alerts that it tells of. */
record Message(String contentType, JsonNode body, List<Alert> alerts) {
  static final String JSON = "application/json";
}
