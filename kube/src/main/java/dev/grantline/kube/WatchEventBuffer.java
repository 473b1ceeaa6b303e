package dev.grantline.kube;

import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Holds what watches see while lists are still being read. A server remembers changes for about a
 * minute, and listing a large cluster takes longer, so the watches cannot be left to wait.
 */
final class WatchEventBuffer implements Watches.Listener {
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** An event's kind, whether it is a deletion, and the length of its JSON. */
  private static final int HEADER_BYTES = 2 + Integer.BYTES;

  private final Watches.Listener listener;
  private final SpillBuffer events = new SpillBuffer();
  private final CompletableFuture<Void> passedOn = new CompletableFuture<>();
  private long count;
  private boolean released;
  private volatile boolean closed;
  private volatile boolean broken;
  private volatile @Nullable Long firstHeardAt;

  WatchEventBuffer(Watches.Listener listener) {
    this.listener = listener;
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
    if (closed) {
      return true;
    }
    if (firstHeardAt == null) {
      firstHeardAt = System.nanoTime();
    }
    // As chars, since UTF-8 would alter a string that holds half of a surrogate pair.
    String json = object.toString();
    int length = json.length() * Character.BYTES;
    ByteBuffer event = ByteBuffer.allocate(HEADER_BYTES + length);
    event.put((byte) KINDS.indexOf(kind)).put((byte) (deleted ? 1 : 0)).putInt(length);
    event.asCharBuffer().put(json);
    events.add(event.array());
    count++;
    return true;
  }

  @Override
  public void broke(Problem why, Duration gap) {
    long at = System.nanoTime();
    broken = true;
    Runnable report =
        () -> {
          if (!closed) {
            listener.broke(why, gap.plusNanos(System.nanoTime() - at));
          }
        };
    var unused = passedOn.thenRunAsync(report, Threads.SHARED);
  }

  /** Passes on what is held, in the background, and from then on each event as it comes. */
  synchronized void release() {
    if (!released) {
      released = true;
      Threads.SHARED.execute(this::passOnAll);
    }
  }

  private void passOnAll() {
    try (events) {
      DataInputStream held = new DataInputStream(events.read());
      for (long i = 0; i < count && !closed; i++) {
        Kind kind = KINDS.get(held.readByte());
        boolean deleted = held.readBoolean();
        byte[] json = new byte[held.readInt()];
        held.readFully(json);
        passOn(
            kind,
            JsonProjection.WHOLE.read(ByteBuffer.wrap(json).asCharBuffer().toString()),
            deleted);
      }
      if (!closed && !broken) {
        firstHeardAt = null;
        listener.caughtUp();
      }
    } catch (IOException | RuntimeException e) {
      if (!closed) {
        closed = true;
        listener.broke(new Problem("A change could not be taken in: " + e, e), delay());
      }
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
    Long first = firstHeardAt;
    return first == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - first);
  }

  synchronized void close() {
    closed = true;
    events.close();
  }
}
