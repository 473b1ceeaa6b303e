package dev.grantline.bridge;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one snapshot, until they are logged. The heap holds only their keys and digests.
 * Their content goes to a temporary file, unless it is small. The file has no name once it is open,
 * so a process that is killed leaves nothing behind.
 */
final class Listing implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 20;

  /**
   * Where an object's content is.
   *
   * @param unreadable why the object could not be understood, if it could not
   */
  record Entry(ObjectDigest digest, @Nullable String unreadable, long position, int length) {}

  private final Buffer buffer = new Buffer();
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private List<Entry> entries = new ArrayList<>();
  private @Nullable FileChannel file;
  private long inFile;

  synchronized void add(ObjectState object) {
    EncodedChange change = EncodedChange.of(object.getId(), object, Instant.EPOCH);
    byte[] content = change.encoded();
    entries.add(
        new Entry(change.digest(), change.unreadable(), inFile + buffer.size(), content.length));
    Kind.of(object.getId()).ifPresent(kinds::add);
    buffer.writeBytes(content);
    if (buffer.size() >= BUFFER_BYTES) {
      spill();
    }
  }

  synchronized Set<Kind> kinds() {
    return Set.copyOf(kinds);
  }

  /** In order of key. Of an object that was added twice, only the later one is left. */
  synchronized List<Entry> sorted() {
    entries.sort(comparing(Entry::digest, ObjectDigest.BY_KEY));
    int kept = 0;
    for (Entry entry : entries) {
      boolean again =
          kept > 0
              && ObjectDigest.BY_KEY.compare(entries.get(kept - 1).digest(), entry.digest()) == 0;
      entries.set(again ? kept - 1 : kept++, entry);
    }
    entries.subList(kept, entries.size()).clear();
    return entries;
  }

  synchronized byte[] content(Entry entry) {
    ByteBuffer content = ByteBuffer.allocate(entry.length());
    if (entry.position() >= inFile) {
      return buffer.copyTo(content, (int) (entry.position() - inFile)).array();
    }
    try {
      while (content.hasRemaining()) {
        if (requireNonNull(file).read(content, entry.position() + content.position()) < 0) {
          throw new EOFException();
        }
      }
      return content.array();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read a snapshot back from its temporary file", e);
    }
  }

  private void spill() {
    try {
      if (file == null) {
        file =
            FileChannel.open(Files.createTempFile("grantline", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      buffer.writeTo(Channels.newOutputStream(file));
      inFile += buffer.size();
      buffer.reset();
    } catch (IOException e) {
      throw new Problem(
          "Cannot keep a snapshot in %s until it is logged (%s). Make room there, or name another directory with -Djava.io.tmpdir in GRANTLINE_JAVA_OPTS."
              .formatted(System.getProperty("java.io.tmpdir"), e),
          e);
    }
  }

  @Override
  public synchronized void close() {
    entries = new ArrayList<>();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Buffer extends ByteArrayOutputStream {
    ByteBuffer copyTo(ByteBuffer target, int from) {
      return target.put(buf, from, target.remaining());
    }
  }
}
