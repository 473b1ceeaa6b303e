package dev.grantline.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The body of an HTTP response, fetched only as fast as it is read. Reading may take any time, as
 * long as the server is never silent for too long.
 */
final class ResponseBodyStream extends InputStream {
  private final Duration longestSilence;
  private final Function<Throwable, ApiFailure> unanswered;

  /** Some buffers, or the end of the body with the failure that ended it. */
  private record Chunk(List<ByteBuffer> buffers, boolean last, @Nullable Throwable failure) {}

  private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();
  private Chunk current = new Chunk(List.of(), false, null);
  private @Nullable AsyncBody body;
  private long length;

  ResponseBodyStream(Duration longestSilence, Function<Throwable, ApiFailure> unanswered) {
    this.longestSilence = longestSilence;
    this.unanswered = unanswered;
  }

  void arrived(List<ByteBuffer> buffers) {
    chunks.add(new Chunk(buffers, false, null));
  }

  void readFrom(AsyncBody source) {
    body = source;
    var unused =
        source
            .done()
            .whenComplete((done, failure) -> chunks.add(new Chunk(List.of(), true, failure)));
  }

  /** Reads to the end, and returns the length of the whole body. */
  long discard() {
    while (!current.last()) {
      fetch();
    }
    return length;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int wanted) {
    for (; !current.last(); fetch()) {
      for (ByteBuffer buffer : current.buffers()) {
        if (buffer.hasRemaining()) {
          int count = Math.min(wanted, buffer.remaining());
          buffer.get(into, offset, count);
          return count;
        }
      }
    }
    return -1;
  }

  private void fetch() {
    if (body != null) {
      body.consume();
    }
    try {
      Chunk next = chunks.poll(longestSilence.toNanos(), TimeUnit.NANOSECONDS);
      if (next == null) {
        throw unanswered.apply(new TimeoutException());
      }
      if (next.failure() != null) {
        throw unanswered.apply(next.failure());
      }
      current = next;
      next.buffers().forEach(buffer -> length += buffer.remaining());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unanswered.apply(e);
    }
  }

  /** Giving up before the end closes the connection. */
  @Override
  public void close() {
    if (body != null && !current.last()) {
      body.cancel();
    }
  }
}
