package dev.grantline.schemas;

import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Checkpoint;
import dev.grantline.schemas.avro.Cover;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Outcome;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.SignedHead;
import dev.grantline.schemas.avro.TrailRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.ClassSecurityValidator;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes records in Avro's single-object encoding: a marker, the schema's fingerprint,
 * then the record. Avro's own message classes do the same through streams, a byte at a time.
 *
 * <p>It reads every released schema of its record, and writes each value in the oldest that holds
 * it. So a value that uses nothing new keeps its bytes and its hash, and old readers can read it.
 */
public final class Codec<T> {
  static {
    trustGeneratedClasses();
  }

  public static final Codec<Event> EVENT = ofTopic(new Event());
  public static final Codec<Checkpoint> CHECKPOINT = ofTopic(new Checkpoint());
  public static final Codec<Desired> DESIRED = ofTopic(new Desired());
  public static final Codec<TrailRecord> TRAIL = ofTopic(new TrailRecord());
  public static final Codec<ActorRecord> ACTOR = ofTopic(new ActorRecord());
  public static final Codec<SignedHead> SIGNED_HEAD = ofTopic(new SignedHead());
  public static final Codec<ObjectState> OBJECT = ofStore(new ObjectState());
  public static final Codec<Outcome> OUTCOME = ofStore(new Outcome());
  public static final Codec<Cover> COVER = ofStore(new Cover());
  public static final Codec<Pending> PENDING = ofStore(new Pending());
  public static final Codec<Cursor> CURSOR = ofStore(new Cursor());

  private static final int HEADER_BYTES = 2 + Long.BYTES;
  private static final int USUAL_BYTES = 512;
  private static final EncoderFactory ENCODERS =
      new EncoderFactory().configureBufferSize(USUAL_BYTES);

  private final GenericData data;
  private final Version current;
  private final List<Version> older;
  private final boolean mayBeForeign;

  /**
   * For any model of records.
   *
   * @param older the released schemas before this one, oldest first
   */
  Codec(Schema schema, List<Schema> older, GenericData data, boolean mayBeForeign) {
    this.data = data;
    this.current = new Version(schema, schema, data);
    this.older = older.stream().map(old -> new Version(old, schema, data)).toList();
    this.mayBeForeign = mayBeForeign;
  }

  private Codec(SpecificRecordBase example, boolean mayBeForeign) {
    this(
        example.getSchema(),
        ReleasedSchemas.before(example.getSchema()),
        example.getSpecificData(),
        mayBeForeign);
  }

  private static <T extends SpecificRecordBase> Codec<T> ofTopic(T example) {
    return new Codec<>(example, true);
  }

  /** For a record that only Grantline's own state stores hold, whose bytes need no checking. */
  public static <T extends SpecificRecordBase> Codec<T> ofStore(T example) {
    return new Codec<>(example, false);
  }

  /** Avro decodes into no class until it is told to trust it. */
  static void trustGeneratedClasses() {
    String generated = Event.class.getPackageName();
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(), type -> type.getPackageName().equals(generated)));
  }

  public byte[] encode(T value) {
    Version version = oldestThatHolds(value);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(USUAL_BYTES);
    bytes.writeBytes(version.header);
    Encoder encoder = ENCODERS.binaryEncoder(bytes, null);
    try {
      version.writer.write(value, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private Version oldestThatHolds(T value) {
    for (Version version : older) {
      if (SchemaGrowth.holds(version.schema, current.schema, value, data)) {
        return version;
      }
    }
    return current;
  }

  public T decode(byte[] bytes) {
    try {
      Version version = versionOf(bytes);
      if (mayBeForeign) {
        // Avro allocates what a length claims, so one corrupt record could exhaust the heap.
        GenericDatumReader.skip(version.schema, body(bytes));
      }
      return version.reader.read(null, body(bytes));
    } catch (IOException | RuntimeException e) {
      throw new Undecodable(e);
    }
  }

  private Version versionOf(byte[] bytes) throws IOException {
    if (current.wrote(bytes)) {
      return current;
    }
    for (Version version : older) {
      if (version.wrote(bytes)) {
        return version;
      }
    }
    throw new IOException("it does not start with the fingerprint of " + current.schema.getName());
  }

  private static Decoder body(byte[] bytes) {
    return DecoderFactory.get()
        .binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
  }

  /** Every schema that it reads, oldest first. */
  List<Schema> schemas() {
    return Stream.concat(older.stream(), Stream.of(current))
        .map(version -> version.schema)
        .toList();
  }

  /** Empty for a tombstone, and for bytes that are not such a record. */
  public Optional<T> tryDecode(byte @Nullable [] bytes) {
    try {
      return Optional.ofNullable(bytes).map(this::decode);
    } catch (Undecodable e) {
      return Optional.empty();
    }
  }

  /** One schema of the record. Whatever it wrote is read as the current one. */
  private final class Version {
    final Schema schema;
    final byte[] header;
    final DatumWriter<T> writer;
    final DatumReader<T> reader;

    @SuppressWarnings("unchecked") // Avro's factories return raw types.
    Version(Schema schema, Schema readAs, GenericData model) {
      this.schema = schema;
      this.header =
          ByteBuffer.allocate(HEADER_BYTES)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put((byte) 0xC3)
              .put((byte) 1)
              .putLong(SchemaNormalization.parsingFingerprint64(schema))
              .array();
      this.writer = model.createDatumWriter(schema);
      this.reader = model.createDatumReader(schema, readAs);
    }

    boolean wrote(byte[] bytes) {
      return Arrays.mismatch(header, bytes) == HEADER_BYTES;
    }
  }

  /** The bytes are not a record of the expected schema. */
  public static final class Undecodable extends Problem {
    private static final long serialVersionUID = 1L;

    Undecodable(Exception cause) {
      super("not a record that this version of Grantline can read (" + cause + ")", cause);
    }
  }
}
