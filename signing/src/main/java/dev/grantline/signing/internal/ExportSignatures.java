package dev.grantline.signing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.grantline.schemas.ExportFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;

/**
 * Keeps signatures in an export's metadata, so that the entries are the same with and without them
 * and any reader of exports can read a signed one. Every method takes a file that is a whole
 * export.
 */
public final class ExportSignatures {
  /** Each in Base64, on a line of its own. */
  private static final String SIGNATURES = "grantline.signatures";

  /**
   * The SHA-256 of the signatures and the entries. Anyone can work it out again, so it is no proof.
   * It shows damage to what nobody signs: the time of the export, and records that are outside
   * every chain.
   */
  private static final String CHECKSUM = "grantline.checksum";

  private ExportSignatures() {}

  /**
   * Copies an export and adds signatures, which are known only after its last record is written.
   */
  public static void copyWith(List<HeadSignature> signatures, Path from, Path to)
      throws IOException {
    try (DataFileStream<Object> source = open(from);
        DataFileWriter<Object> copy = new DataFileWriter<>(new GenericDatumWriter<>())) {
      source.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> copy.setMeta(key, source.getMeta(key)));
      String lines =
          signatures.stream()
              .map(signature -> Base64.getEncoder().encodeToString(signature.stored()))
              .collect(joining("\n"));
      copy.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
          .setMeta(SIGNATURES, lines)
          .setMeta(CHECKSUM, checksum(from, lines))
          .create(source.getSchema(), to.toFile())
          .appendAllFrom(source, /* recompress= */ false);
      copy.fSync();
    }
  }

  /** The signatures that can be read. {@link #damage} tells of any other. */
  public static List<HeadSignature> in(Path file) {
    return entries(file).stream().flatMap(Optional::stream).toList();
  }

  /** What is wrong with a signed export as a file, if anything is. */
  public static Optional<String> damage(Path file) {
    if (entries(file).stream().anyMatch(Optional::isEmpty)) {
      return Optional.of(
          "A signature in %s cannot be read: it was altered or damaged.".formatted(file));
    }
    try (DataFileStream<Object> export = open(file)) {
      String expected = export.getMetaString(CHECKSUM);
      return (expected == null && export.getMeta(SIGNATURES) == null)
              || checksum(file, signatureLines(export)).equals(expected)
          ? Optional.empty()
          : Optional.of(
              "%s was altered or damaged after it was exported: its checksum differs."
                  .formatted(file));
    } catch (IOException e) {
      throw ExportFile.unreadable(file, e);
    }
  }

  private static List<Optional<HeadSignature>> entries(Path file) {
    try (DataFileStream<Object> export = open(file)) {
      return signatureLines(export).lines().map(ExportSignatures::parse).toList();
    } catch (IOException e) {
      throw ExportFile.unreadable(file, e);
    }
  }

  private static Optional<HeadSignature> parse(String line) {
    try {
      return HeadSignature.parse(Base64.getDecoder().decode(line));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  private static String signatureLines(DataFileStream<Object> export) {
    return Strings.nullToEmpty(export.getMetaString(SIGNATURES));
  }

  private static String checksum(Path file, String signatureLines) throws IOException {
    Hasher hash = Hashing.sha256().newHasher().putString(signatureLines, UTF_8);
    try (DataFileStream<Object> export = open(file)) {
      while (export.hasNext()) {
        hash.putBytes(export.nextBlock());
      }
    }
    return hash.hash().toString();
  }

  private static DataFileStream<Object> open(Path file) throws IOException {
    return new DataFileStream<>(
        new BufferedInputStream(Files.newInputStream(file)), new GenericDatumReader<>());
  }
}
