package dev.grantline.kube;

import dev.grantline.kube.internal.Shape;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Holds what watches see while lists are still being read. A server remembers changes for about a
 * minute, and listing a large cluster takes longer, so the watches cannot be left to wait.
 *
 * <p>Past a budget only the last version of each object is held, as a later list would show it. So
 * a flood of changes costs no more memory than the objects themselves.
 */
final class HeldEvents implements Watches.Listener {
  private static final Shape IDENTITY =
      Shape.fields().with("metadata", Shape.fields("namespace", "name", "uid", "resourceVersion"));

  private record Event(Kind kind, String object, boolean deleted, long heardAt) {}

  private final Watches.Listener listener;
  private final Map<String, Event> events = new LinkedHashMap<>();
  private final CompletableFuture<Void> passedOn = new CompletableFuture<>();
  private long budget;
  private boolean released;
  private volatile boolean closed;
  private volatile @Nullable Event oldest;

  /** The budget is in characters of JSON. */
  HeldEvents(Watches.Listener listener, long budget) {
    this.listener = listener;
    this.budget = budget;
  }

  @Override
  public void changed(Kind kind, JsonNode object, boolean deleted) {
    if (!hold(kind, object, deleted)) {
      passedOn.join();
      passOn(kind, object, deleted);
    }
  }

  private synchronized boolean hold(Kind kind, JsonNode object, boolean deleted) {
    if (released) {
      return false;
    }
    String json = object.toString();
    budget -= json.length();
    String key = String.valueOf(events.size());
    if (budget < 0) {
      key = Normaliser.idOf(kind, object) + Normaliser.text(object.path("metadata"), "uid");
      json = deleted ? IDENTITY.read(json).toString() : json;
      events.remove(key);
    }
    Event event = new Event(kind, json, deleted, System.nanoTime());
    events.put(key, event);
    if (oldest == null) {
      oldest = event;
    }
    return true;
  }

  @Override
  public void broke(Problem why, Duration blindFor) {
    long at = System.nanoTime();
    var unused =
        passedOn.thenRunAsync(
            () -> {
              if (!closed) {
                listener.broke(why, blindFor.plusNanos(System.nanoTime() - at));
              }
            },
            Threads.SHARED);
  }

  /** Passes on what is held, in the background, and from then on each event as it comes. */
  synchronized void release() {
    if (!released) {
      released = true;
      Threads.SHARED.execute(this::passOnAll);
    }
  }

  private void passOnAll() {
    try {
      for (Iterator<Event> held = events.values().iterator(); held.hasNext(); held.remove()) {
        Event event = held.next();
        passOn(event.kind(), Shape.WHOLE.read(event.object()), event.deleted());
      }
      oldest = null;
    } catch (RuntimeException e) {
      closed = true;
      listener.broke(new Problem("A change could not be taken in: " + e, e), delay());
    } finally {
      passedOn.complete(null);
    }
  }

  private void passOn(Kind kind, JsonNode object, boolean deleted) {
    if (!closed) {
      listener.changed(kind, object, deleted);
    }
  }

  /** For how long the listener has been kept waiting. */
  Duration delay() {
    Event first = oldest;
    return first == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - first.heardAt());
  }

  void close() {
    closed = true;
  }
}
