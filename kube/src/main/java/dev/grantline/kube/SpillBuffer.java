package dev.grantline.kube;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import dev.grantline.schemas.Problem;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * Holds bytes that are written first and then read once. Past 1 MiB they go to a temporary file.
 * The file has no name once it is open, so a process that is killed leaves nothing behind.
 */
final class SpillBuffer implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 20;

  private ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private long inFile;

  /** If this throws, the bytes are not added, and the earlier ones can still be read. */
  synchronized void add(byte[] bytes) {
    if (buffer.size() >= BUFFER_BYTES) {
      spill();
    }
    buffer.writeBytes(bytes);
  }

  private void spill() {
    try {
      if (file == null) {
        file =
            FileChannel.open(Files.createTempFile("grantline", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      buffer.writeTo(Channels.newOutputStream(file.position(inFile)));
      inFile += buffer.size();
      buffer.reset();
    } catch (IOException e) {
      throw new Problem(
          "Cannot keep changes in %s until a list has ended (%s). Make room there, or name another directory with -Djava.io.tmpdir in GRANTLINE_JAVA_OPTS."
              .formatted(System.getProperty("java.io.tmpdir"), e),
          e);
    }
  }

  synchronized InputStream read() throws IOException {
    InputStream rest = new ByteArrayInputStream(buffer.toByteArray());
    if (file == null) {
      return rest;
    }
    InputStream first = ByteStreams.limit(Channels.newInputStream(file.position(0)), inFile);
    return new SequenceInputStream(new BufferedInputStream(first), rest);
  }

  @Override
  public synchronized void close() {
    buffer = new ByteArrayOutputStream();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
