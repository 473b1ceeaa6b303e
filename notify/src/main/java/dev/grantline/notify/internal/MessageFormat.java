package dev.grantline.notify.internal;

import com.google.common.collect.Comparators;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The kinds of receiver, each with the messages that it takes. */
public enum MessageFormat {
  /**
   * The event itself in structured mode, with a summary, the actor and a link added to its data.
   */
  CLOUDEVENTS {
    @Override
    List<Message> messages(List<Alert> alerts, Optional<URI> page, Instant now) {
      AlertWording words = new AlertWording(page, Names::inert);
      List<Message> messages = new ArrayList<>();
      for (Alert alert : alerts) {
        ObjectNode event = alert.event().deepCopy();
        event
            .withObjectProperty("data")
            .put("summary", words.sentence(alert))
            .put("link", words.link(alert).orElse(null))
            .set("actor", JsonMapper.shared().valueToTree(alert.actor()));
        messages.add(
            new Message("application/cloudevents+json; charset=UTF-8", event, List.of(alert)));
      }
      return messages;
    }
  },

  SLACK {
    @Override
    List<Message> messages(List<Alert> alerts, Optional<URI> page, Instant now) {
      return ChatMessages.of(alerts, page);
    }

    /** Chats take about a message a second. What comes meanwhile makes a larger digest. */
    @Override
    Duration pauseAfter(List<Alert> alerts) {
      return Duration.ofSeconds(Math.min(alerts.size(), 2L * ChatMessages.MOST_SINGLY));
    }
  },

  /** An alert of Alertmanager's API v2, which ends by itself. */
  ALERTMANAGER {
    @Override
    List<Message> messages(List<Alert> alerts, Optional<URI> page, Instant now) {
      // Alertmanager's templates pass a summary to chats as it is. A zero-width space disarms
      // mentions and links.
      AlertWording words =
          new AlertWording(page, text -> Names.inert(text).replaceAll("[<@\\]]", "$0\u200B"));
      List<Message> messages = new ArrayList<>();
      for (Alert alert : alerts) {
        ArrayNode body = JsonNodeFactory.instance.arrayNode();
        ObjectNode posted =
            body.addObject()
                .put("startsAt", Comparators.min(alert.time(), now).toString())
                .put("endsAt", now.plus(FIRES_FOR).toString());
        words.link(alert).ifPresent(link -> posted.put("generatorURL", link));
        posted
            .putObject("labels")
            .put(
                "alertname",
                alert.type() == AlertType.OPENING ? "GrantlineOpening" : "GrantlineRevocation")
            .put(
                "severity",
                alert.type() == AlertType.REVOCATION && alert.objects() == 0 ? "info" : "warning")
            .put("cluster", alert.cluster())
            .put("namespace", alert.grant().getNamespace())
            .put("grant", alert.grant().getName())
            .put("id", alert.id());
        posted.putObject("annotations").put("summary", words.sentence(alert));
        messages.add(new Message(Message.JSON, body, List.of(alert)));
      }
      return messages;
    }

    @Override
    URI endpoint(URI given) {
      return Set.of("", "/").contains(given.getRawPath()) ? given.resolve("/api/v2/alerts") : given;
    }
  };

  private static final Duration FIRES_FOR = Duration.ofHours(1);

  /** The requests for some alerts, in their order. */
  abstract List<Message> messages(List<Alert> alerts, Optional<URI> page, Instant now);

  Duration pauseAfter(List<Alert> alerts) {
    return Duration.ZERO;
  }

  URI endpoint(URI given) {
    return given;
  }
}
