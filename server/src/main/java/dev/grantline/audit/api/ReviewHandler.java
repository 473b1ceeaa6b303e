package dev.grantline.audit.api;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.internal.review.AccessReview;
import dev.grantline.audit.internal.review.ReviewFiles;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.Times;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Sends the access review of one namespace, to a caller who may see that namespace. */
final class ReviewHandler {
  static final ApiRoute ROUTE =
      new ApiRoute(
          "review",
          List.of("cluster", "namespace", "since", "until", "zone", "format"),
          ReviewHandler::answer);

  private ReviewHandler() {}

  private static void answer(ApiRequest request) throws IOException {
    Terms terms = request.terms();
    String format = requireNonNullElse(terms.text("format"), "json");
    if (!format.equals("json") && !format.equals("zip")) {
      throw new Problem("format is json or zip, not \"%s\".".formatted(format));
    }
    String namespace = terms.required("namespace");
    Instant since = Times.instant(terms.required("since"), terms.now(), terms.zone());
    Instant until = requireNonNullElse(terms.time("until"), terms.now());
    request.catchUp(Duration.ZERO);
    request.awaitHeartbeats(until);
    AccessReview review =
        request.read(
            request.sight(),
            queries -> {
              List<String> homes =
                  queries.homesOf(Kind.REFERENCE_GRANT.id(namespace, ""), terms.filter());
              return AccessReview.of(queries.sql(), homes, namespace, since, until, terms.now());
            });
    if (format.equals("json")) {
      request.json(review);
    } else {
      ReviewFiles.zip(review, request.download("grantline-review.zip", "application/zip"));
    }
  }
}
