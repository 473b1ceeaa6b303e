package dev.grantline.notify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.actors.Actor;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * An opening or a revocation, as its topic has it.
 *
 * @param event the CloudEvent
 * @param actor who changed the grant, if that is known
 */
record Alert(AlertType type, ObjectNode event, @Nullable Actor actor) {
  /** Empty for a record that is no alert. */
  static Optional<Alert> parse(byte @Nullable [] value) {
    try {
      JsonNode event = JsonMapper.shared().readTree(requireNonNullElse(value, new byte[0]));
      Instant.parse(event.path("time").asString(""));
      return Stream.of(AlertType.values())
          .filter(
              type ->
                  type.cloudEventType().equals(event.path("type").asString(""))
                      && event.path("data").isObject())
          .findAny()
          .map(type -> new Alert(type, (ObjectNode) event, null));
    } catch (JacksonException | DateTimeException foreign) {
      return Optional.empty();
    }
  }

  Alert by(@Nullable Actor known) {
    return new Alert(type, event, known);
  }

  String id() {
    return text("/id");
  }

  String cluster() {
    return text("/data/cluster");
  }

  long sequence() {
    return event.at("/data/sequence").asLong(0);
  }

  Instant time() {
    return Instant.parse(text("/time"));
  }

  ObjectId grant() {
    return new ObjectId(
        event.at("/data/grant/group").asString(Kind.GROUP),
        Kind.REFERENCE_GRANT.toString(),
        text("/data/grant/namespace"),
        text("/data/grant/name"));
  }

  /** Created, Updated or Deleted. */
  String action() {
    return text("/data/action");
  }

  boolean wasFoundAfterAGap() {
    return event.at("/data/inSnapshot").asBoolean(false);
  }

  long permissions() {
    return event.path("data").path(type.countField()).asLong(0);
  }

  long objects() {
    return event.at("/data/affected").valueStream().mapToLong(count -> count.asLong(0)).sum();
  }

  /** Whether a namespace is at either end. Past the listed permissions, any may be. */
  boolean concerns(String namespace) {
    JsonNode listed = event.at("/data/permissions");
    return grant().getNamespace().equals(namespace)
        || listed.size() < permissions()
        || listed
            .valueStream()
            .anyMatch(each -> each.at("/from/namespace").asString("").equals(namespace));
  }

  String text(String pointer) {
    return event.at(pointer).asString("");
  }
}
