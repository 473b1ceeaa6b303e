package dev.grantline.notify.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;

/** Writes the messages of Slack's incoming webhooks, which Mattermost and others take too. */
final class ChatMessages {
  /** More alerts than this at once become one digest. */
  static final int MOST_SINGLY = 5;

  private static final int LONGEST_QUOTE = 300;

  private ChatMessages() {}

  static List<Message> of(List<Alert> alerts, Optional<URI> page) {
    AlertWording words = new AlertWording(page, ChatMessages::quote);
    return alerts.size() > MOST_SINGLY
        ? List.of(message(digest(alerts, words), alerts))
        : alerts.stream().map(alert -> message(line(alert, words), List.of(alert))).toList();
  }

  private static String digest(List<Alert> alerts, AlertWording words) {
    long openings = alerts.stream().filter(alert -> alert.type() == AlertType.OPENING).count();
    String heading =
        "%s and %s in %s, which touched %s. Those that touched most:"
            .formatted(
                AlertWording.count(openings, "opening"),
                AlertWording.count(alerts.size() - openings, "revocation"),
                AlertWording.count(
                    alerts.stream().map(Alert::cluster).distinct().count(), "cluster"),
                AlertWording.count(alerts.stream().mapToLong(Alert::objects).sum(), "object"));
    Stream<String> largest =
        alerts.stream()
            .sorted(Comparator.comparingLong(alert -> -alert.objects()))
            .limit(MOST_SINGLY)
            .map(alert -> "• " + line(alert, words));
    Stream<String> all = words.link("timeline").stream().map(link -> link(link, "All changes"));
    return Streams.concat(Stream.of(heading), largest, all).collect(joining("\n"));
  }

  private static String line(Alert alert, AlertWording words) {
    return words.sentence(alert)
        + words.link(alert).map(link -> " " + link(link, "Details")).orElse("");
  }

  private static String link(String url, String label) {
    return "<" + escape(url) + "|" + label + ">";
  }

  private static Message message(String text, List<Alert> alerts) {
    return new Message(
        Message.JSON,
        JsonNodeFactory.instance.objectNode().put("text", text).put("unfurl_links", false),
        alerts);
  }

  /**
   * In a code span no markup counts. Slack's mentions start with an angle bracket, and those of
   * other chats with an at sign, which a zero-width space disarms.
   */
  private static String quote(String text) {
    String plain = Ascii.truncate(Names.inert(text), LONGEST_QUOTE, "...");
    return "`" + escape(plain).replace('`', '\'').replace("@", "@\u200B") + "`";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
