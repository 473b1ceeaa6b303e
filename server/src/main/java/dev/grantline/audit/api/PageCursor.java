package dev.grantline.audit.api;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.grantline.audit.Json;
import dev.grantline.audit.query.Page;
import dev.grantline.schemas.Problem;
import java.util.Base64;

/**
 * The token with which a client asks for the next page. It carries no right: every page is signed
 * in and filtered anew.
 *
 * @param question a hash of the route and the parameters that it belongs to
 * @param now what the first page's times counted back from
 * @param end what the first page's open end stood for
 */
record PageCursor(int question, long now, long end, Page.Bookmark after) {
  static PageCursor parse(String text, int question) {
    PageCursor cursor;
    try {
      cursor = Json.MAPPER.readValue(Base64.getUrlDecoder().decode(text), PageCursor.class);
      requireNonNull(cursor.after().cluster());
      checkArgument(
          0 <= cursor.now() && cursor.now() <= cursor.end() && cursor.end() < Long.MAX_VALUE / 2);
    } catch (RuntimeException e) {
      throw new Problem("That is not a cursor. Pass the \"next\" of the last page unchanged.", e);
    }
    if (cursor.question() != question) {
      throw new Problem(
          "That cursor belongs to another question. Repeat the first page's route and parameters.");
    }
    return cursor;
  }

  PageCursor at(Page.Bookmark next) {
    return new PageCursor(question, now, end, next);
  }

  String text() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Json.MAPPER.writeValueAsBytes(this));
  }
}
