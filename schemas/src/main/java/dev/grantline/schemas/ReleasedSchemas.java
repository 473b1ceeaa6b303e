package dev.grantline.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/**
 * The schemas that stored records may have. Each is frozen in a resource that is named after its
 * record and fingerprint, and {@code index.txt} lists those, oldest first.
 */
final class ReleasedSchemas {
  private static final List<String> FILES = resource("index.txt").lines().toList();

  private ReleasedSchemas() {}

  /** A record's released schemas, oldest first, but for the one given, which is not even parsed. */
  static List<Schema> before(Schema current) {
    String own = fileOf(current);
    return FILES.stream()
        .filter(file -> file.startsWith(current.getName() + ".") && !file.equals(own))
        .map(ReleasedSchemas::read)
        .toList();
  }

  static List<String> files() {
    return FILES;
  }

  static Schema read(String file) {
    return new Schema.Parser().parse(resource(file));
  }

  static String fileOf(Schema schema) {
    return schema.getName() + "." + fingerprint(schema) + ".avsc";
  }

  /** In hexadecimal, with the bytes in the order that a record has them. */
  static String fingerprint(Schema schema) {
    return HexFormat.of()
        .toHexDigits(Long.reverseBytes(SchemaNormalization.parsingFingerprint64(schema)));
  }

  private static String resource(String name) {
    try {
      return Resources.toString(
          Resources.getResource(ReleasedSchemas.class, "released/" + name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
