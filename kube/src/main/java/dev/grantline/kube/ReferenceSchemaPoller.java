package dev.grantline.kube;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Spelling;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the server changes how it spells references. That changes stored objects without an
 * event, and in a rolling upgrade each watch may pass from the old server to the new one unbroken.
 */
final class ReferenceSchemaPoller {
  private static final Duration PERIOD = Duration.ofSeconds(8);

  private final Api api;
  private @Nullable Spelling spelling;
  private String document = "";

  ReferenceSchemaPoller(Api api) {
    this.api = api;
  }

  /** Blocks until the spelling is another, then tells for how long that may have been so. */
  Duration awaitChange() throws InterruptedException {
    for (long unchangedAt = System.nanoTime(); ; Thread.sleep(PERIOD.toMillis())) {
      long asked = System.nanoTime();
      try {
        if (hasChanged()) {
          return Duration.ofNanos(System.nanoTime() - unchangedAt);
        }
        unchangedAt = asked;
      } catch (Problem unanswered) {
        // An outage is for the watches to report, and a new server takes a while to be described.
      }
    }
  }

  /** The index is small, and names each document by its hash. */
  private boolean hasChanged() throws InterruptedException {
    String named =
        Normaliser.text(
            api.get("/openapi/v3").path("paths").path("apis/" + Kind.API_VERSION),
            "serverRelativeURL");
    if (named.equals(document)) {
      return false;
    }
    Spelling before = spelling;
    spelling = Discovery.spelling(api);
    document = named;
    return before != null && before != spelling;
  }
}
