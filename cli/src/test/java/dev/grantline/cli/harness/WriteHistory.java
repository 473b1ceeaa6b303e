package dev.grantline.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.Api;
import dev.grantline.kube.Watches;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Every version of every object from some moment on, so that a passing state cannot hide. */
public final class WriteHistory implements AutoCloseable {
  private final List<StoredObject> writes = new CopyOnWriteArrayList<>();
  private final List<Problem> breaks = new CopyOnWriteArrayList<>();
  private final Watches watches;

  WriteHistory(Api api) {
    Watches.Listener listener =
        new Watches.Listener() {
          @Override
          public void changed(Kind kind, JsonNode object, boolean deleted) {
            writes.add(StoredObject.of(kind, object));
          }

          @Override
          public void broke(Problem why, Duration blindFor) {
            breaks.add(why);
          }
        };
    watches =
        Unchecked.get(() -> Watches.open(api, Kind.ESSENTIAL, (kind, listed) -> {}, listener));
    watches.release();
  }

  /** What was created, changed or deleted so far. */
  public List<StoredObject> writes() {
    assertThat(breaks).as("breaks in the history").isEmpty();
    return List.copyOf(writes);
  }

  @Override
  public void close() {
    watches.close();
  }
}
