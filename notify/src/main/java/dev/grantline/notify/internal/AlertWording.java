package dev.grantline.notify.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.grantline.audit.actors.Actor;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Puts an alert into words.
 *
 * @param page the address of the page, if people can reach one
 * @param quote makes text that a tenant or a user chose safe for the receiver
 */
record AlertWording(Optional<URI> page, UnaryOperator<String> quote) {
  private static final int LISTED = 3;

  /** What changed, where, by whom, and how many objects that touched. */
  String sentence(Alert alert) {
    boolean opens = alert.type() == AlertType.OPENING;
    return "%s in cluster %s: ReferenceGrant %s was %s%s%s, which %s %s (%s). %s %s access."
        .formatted(
            opens ? "Permission opened" : "Permission revoked",
            quote.apply(alert.cluster()),
            quote.apply(alert.text("/subject")),
            Ascii.toLowerCase(alert.action()).replaceAll("\\W", ""),
            alert.actor() == null ? "" : " by " + quote.apply(Actor.describe(alert.actor())),
            alert.wasFoundAfterAGap() ? " while the cluster was not watched" : "",
            opens ? "opened" : "closed",
            count(alert.permissions(), "permission"),
            permissions(alert),
            count(alert.objects(), "object"),
            opens ? "gained" : "lost");
  }

  /** The view of the page that shows this very change. */
  Optional<String> link(Alert alert) {
    return alert.type() == AlertType.REVOCATION
        ? link("revocation?id=" + encode(alert.id()))
        : link(
            "opening?cluster=%s&grant=%s&time=%s&sequence=%d"
                .formatted(
                    encode(alert.cluster()),
                    encode(alert.text("/subject")),
                    encode(alert.time().toString()),
                    alert.sequence()));
  }

  Optional<String> link(String view) {
    return page.map(
        base -> CharMatcher.is('/').trimTrailingFrom(base.toASCIIString()) + "/#/" + view);
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private String permissions(Alert alert) {
    String listed =
        alert
            .event()
            .at("/data/permissions")
            .valueStream()
            .limit(LISTED)
            .map(
                each ->
                    quote.apply(
                        "%s in %s to %s"
                            .formatted(
                                kind(each.path("from")),
                                each.at("/from/namespace").asString(""),
                                kind(each.path("to")))))
            .collect(joining(", "));
    return alert.permissions() > LISTED ? listed + ", ..." : listed;
  }

  private static String kind(JsonNode end) {
    return (end.path("kind").asString("") + " " + end.path("name").asString("")).strip();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
