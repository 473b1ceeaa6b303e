package dev.grantline.schemas;

import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.ExportEnd;
import dev.grantline.schemas.avro.ExportEntry;
import dev.grantline.schemas.avro.ExportedRecord;
import dev.grantline.schemas.avro.Head;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;

/** Reads and writes the Avro file that {@code grantline export} makes of the log. */
public final class ExportFile {
  /**
   * The metadata entry with an event's first schema. Each of its schemas also has an entry of its
   * own, whose name adds a dot and the fingerprint.
   */
  private static final String SCHEMA_ENTRY = "grantline.schema";

  static {
    Codec.trustGeneratedClasses();
  }

  private ExportFile() {}

  /**
   * Hands over each record's key and value, and returns the heads by cluster. Throws if the file is
   * not a whole export, which may show only after some records.
   */
  public static SortedMap<String, Head> read(Path file, BiConsumer<String, byte[]> records) {
    return read(file, records, actor -> {});
  }

  /** The same, with the actors. */
  public static SortedMap<String, Head> read(
      Path file, BiConsumer<String, byte[]> records, Consumer<ActorRecord> actors) {
    SortedMap<String, Head> heads = new TreeMap<>();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file));
        DataFileStream<ExportEntry> entries = open(file, in)) {
      requireWholeBlocks(file);
      for (Object body = next(file, entries);
          !(body instanceof ExportEnd);
          body = next(file, entries)) {
        if (body instanceof Head head) {
          heads.put(head.getCluster(), head);
        } else if (body instanceof ExportedRecord record) {
          byte[] value = new byte[record.getValue().remaining()];
          record.getValue().get(value);
          records.accept(record.getKey(), value);
        } else if (body instanceof ActorRecord actor) {
          actors.accept(actor);
        }
      }
      return heads;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Reads some exports through, and returns the heads of all their clusters. */
  public static SortedMap<String, Head> heads(List<Path> files) {
    SortedMap<String, Head> heads = new TreeMap<>();
    for (Path file : files) {
      read(file, (key, value) -> {})
          .forEach(
              (cluster, head) -> {
                if (heads.put(cluster, head) != null) {
                  throw new Problem(
                      "The cluster %s is in %s and in another of the exports. Use only the newest for each site."
                          .formatted(cluster, file));
                }
              });
    }
    return heads;
  }

  public static Problem unreadable(Path file, IOException cause) {
    return new Problem(
        "Cannot read the export %s (%s). Check the path."
            .formatted(file, cause.getClass().getSimpleName()),
        cause);
  }

  private static DataFileStream<ExportEntry> open(Path file, InputStream in) {
    try {
      DataFileStream<ExportEntry> entries =
          new DataFileStream<>(in, new SpecificDatumReader<>(ExportEntry.class));
      if (!entries.getSchema().getFullName().equals(ExportEntry.getClassSchema().getFullName())) {
        throw new IOException("it holds " + entries.getSchema().getFullName());
      }
      return entries;
    } catch (IOException | RuntimeException e) {
      throw new Problem(
          "%s is not a Grantline export, or is cut short. Make one with `grantline audit export`."
              .formatted(file),
          e);
    }
  }

  private static Object next(Path file, DataFileStream<ExportEntry> entries) {
    try {
      return entries.next().getBody();
    } catch (RuntimeException e) {
      throw damaged(file, e);
    }
  }

  /** Avro allocates whatever size a block claims, and ignores whatever follows the last entry. */
  private static void requireWholeBlocks(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      BinaryDecoder frames = DecoderFactory.get().binaryDecoder(in, null);
      frames.skipFixed(DataFileConstants.MAGIC.length);
      GenericDatumReader.skip(Schema.createMap(Schema.create(Schema.Type.BYTES)), frames);
      byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
      byte[] next = new byte[DataFileConstants.SYNC_SIZE];
      frames.readFixed(sync);
      while (!frames.isEnd()) {
        frames.readLong();
        frames.skipBytes();
        frames.readFixed(next);
        if (!Arrays.equals(sync, next)) {
          throw new IOException("a block ends without its marker");
        }
      }
    } catch (IOException | RuntimeException e) {
      throw damaged(file, e);
    }
  }

  private static Problem damaged(Path file, Exception cause) {
    return new Problem(
        "The export %s is truncated or damaged. Copy or export it again.".formatted(file), cause);
  }

  /** Writes an export. Only {@link #finish} makes it whole. */
  public static final class Writer implements AutoCloseable {
    private final DataFileWriter<ExportEntry> entries =
        new DataFileWriter<>(new SpecificDatumWriter<>(ExportEntry.class));

    public Writer(Path file) throws IOException {
      List<Schema> schemas = Codec.EVENT.schemas();
      schemas.forEach(
          schema ->
              entries.setMeta(
                  SCHEMA_ENTRY + "." + ReleasedSchemas.fingerprint(schema), schema.toString()));
      entries
          .setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
          .setMeta(SCHEMA_ENTRY, schemas.get(0).toString())
          .create(ExportEntry.getClassSchema(), file.toFile());
    }

    public void add(String key, byte[] value) {
      append(new ExportedRecord(key, ByteBuffer.wrap(value)));
    }

    public void add(ActorRecord actor) {
      append(actor);
    }

    private void append(Object body) {
      try {
        entries.append(new ExportEntry(body));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public void finish(Collection<Head> heads, Instant now) throws IOException {
      for (Head head : heads) {
        entries.append(new ExportEntry(head));
      }
      entries.append(new ExportEntry(new ExportEnd(now)));
      entries.fSync();
    }

    @Override
    public void close() throws IOException {
      entries.close();
    }
  }
}
