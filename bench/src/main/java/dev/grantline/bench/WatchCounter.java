package dev.grantline.bench;

import dev.grantline.kube.Api;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Watches;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Counts the objects of a kind that meet a condition, by a watch. */
final class WatchCounter implements Watches.Listener, AutoCloseable {
  private final Predicate<JsonNode> counts;
  private final Set<ObjectId> counted = new HashSet<>();
  private final Watches watches;
  private @Nullable Problem broke;
  private long changes;

  WatchCounter(Api api, Kind kind, Predicate<JsonNode> counts) throws InterruptedException {
    this.counts = counts;
    this.watches =
        Watches.open(api, List.of(kind), (same, object) -> changed(kind, object, false), this);
    watches.release();
  }

  synchronized void awaitCount(int count) throws InterruptedException {
    while (counted.size() != count) {
      if (broke != null) {
        throw broke;
      }
      wait();
    }
  }

  /** How many versions of objects it has seen. */
  synchronized long changes() {
    return changes;
  }

  @Override
  public synchronized void changed(Kind kind, JsonNode object, boolean deleted) {
    changes++;
    if (!deleted && counts.test(object)) {
      counted.add(Normaliser.idOf(kind, object));
    } else {
      counted.remove(Normaliser.idOf(kind, object));
    }
    notifyAll();
  }

  @Override
  public synchronized void broke(Problem why, Duration blindFor) {
    broke = why;
    notifyAll();
  }

  @Override
  public void close() {
    watches.close();
  }
}
