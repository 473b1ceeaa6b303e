package dev.grantline.kube;

import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Cuts a stream of buffers into lines. */
final class LineSplitter {
  /**
   * This only stops a stream that is not a watch at all. A server takes objects of up to 3 MiB, and
   * escaping makes one at most six times as long.
   */
  private static final int MAX_LINE_BYTES = 256 << 20;

  private final Consumer<InputStream> action;
  private final List<InputStream> pieces = new ArrayList<>();
  private int length;

  LineSplitter(Consumer<InputStream> action) {
    this.action = action;
  }

  void add(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        pieces.add(new ByteArrayInputStream(bytes, start, i - start));
        action.accept(new SequenceInputStream(Collections.enumeration(pieces)));
        pieces.clear();
        length = 0;
        start = i + 1;
      }
    }
    pieces.add(new ByteArrayInputStream(bytes, start, bytes.length - start));
    length += bytes.length - start;
    if (length > MAX_LINE_BYTES) {
      throw new Problem("The API server sent a watch event of over 256 MiB.");
    }
  }
}
