package dev.grantline.kube;

import com.google.common.collect.Comparators;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Spelling;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Polls the OpenAPI schema for a change in how references are spelled. That changes stored objects
 * without an event, and a rolling upgrade may move each watch to the new server without a break.
 */
final class ReferenceSchemaPoller {
  /** The old server must outlast a whole watch request to leave no break, so few polls do. */
  private static final int POLLS_PER_WATCH_REQUEST = 3;

  private final Api api;
  private final Duration watchTimeout;
  private @Nullable Spelling spelling;
  private String documentUrl = "";
  private volatile long unchangedAt = System.nanoTime();

  ReferenceSchemaPoller(Api api) {
    this.api = api;
    this.watchTimeout = api.watchTimeouts().timeout(Kind.RELEASE_BINDING);
  }

  /** Blocks until the spelling changes. Returns the longest time ago that it can have changed. */
  Duration awaitChange() throws InterruptedException {
    for (; ; Thread.sleep(watchTimeout.toMillis() / POLLS_PER_WATCH_REQUEST)) {
      long asked = System.nanoTime();
      try {
        if (hasChanged()) {
          return Duration.ofNanos(System.nanoTime() - unchangedAt);
        }
        unchangedAt = asked;
      } catch (Problem unanswered) {
        // The watches report an outage, and a new server takes a while to publish its schema.
      }
    }
  }

  /** How long a change may have gone unnoticed. It is capped, as a server may publish no schema. */
  Duration silence() {
    return Comparators.min(watchTimeout, Duration.ofNanos(System.nanoTime() - unchangedAt));
  }

  /** Reads the large schema only if the small index, whose URLs hold hashes, shows a new one. */
  private boolean hasChanged() throws InterruptedException {
    JsonNode entry = api.get("/openapi/v3").path("paths").path("apis/" + Kind.API_VERSION);
    String url = Normaliser.text(entry, "serverRelativeURL");
    if (url.equals(documentUrl)) {
      return false;
    }
    Spelling before = spelling;
    spelling = Discovery.spelling(api);
    documentUrl = url;
    return before != null && before != spelling;
  }
}
