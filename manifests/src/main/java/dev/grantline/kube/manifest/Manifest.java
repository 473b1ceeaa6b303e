package dev.grantline.kube.manifest;

import dev.grantline.schemas.Kind;
import tools.jackson.databind.JsonNode;

/**
 * One Kubernetes object and where it starts. Its {@code apiVersion} and {@code kind} are text.
 * Objects that use the same YAML anchor share nodes, so copy one before changing it.
 */
public record Manifest(JsonNode object, String file, int line) {
  public String apiVersion() {
    return object.path("apiVersion").asString();
  }

  public String kind() {
    return object.path("kind").asString();
  }

  /** Empty if it has none. */
  public String name() {
    return object.at("/metadata/name").asString("");
  }

  public boolean is(Kind kind) {
    return kind().equals(kind.toString()) && apiVersion().equals(kind.apiVersion());
  }

  /** The position as editors take it: {@code file:line}. */
  public String place() {
    return file + ":" + line;
  }
}
