package dev.grantline.kube.manifest;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;

/**
 * Reads every object that has an {@code apiVersion} and a {@code kind}, whatever its group. A
 * failure is a {@link Problem} that never quotes the input, since manifests hold credentials.
 */
public final class Manifests {
  /** The largest file or stream that is read: room for a dump of 100,000 objects of 2.5 KiB. */
  public static final int MAX_BYTES = 256 << 20;

  static final Pattern OPENS_LIKE_JSON = Pattern.compile("\\s*+([{\\[]|/[/*])");

  private Manifests() {}

  /**
   * Reads files, directories and {@code -} for standard input, in the order given. Directories are
   * searched recursively, in order of name.
   */
  public static List<Manifest> read(List<Path> paths) {
    return ManifestFiles.under(paths).stream().flatMap(file -> readFile(file).stream()).toList();
  }

  /** Reads one stream, which is left open. The name appears in places and messages. */
  public static List<Manifest> parse(String name, InputStream in) {
    try {
      return Listings.objectsIn(documents(name, text(name, in)));
    } catch (OutOfMemoryError e) {
      throw new Problem(name + ": does not fit in memory; raise -Xmx in GRANTLINE_JAVA_OPTS", e);
    }
  }

  /** The documents that are not empty, for files that hold settings and not objects. */
  public static List<JsonNode> documents(String name, InputStream in) {
    return documents(name, text(name, in)).roots().stream().filter(root -> !root.isNull()).toList();
  }

  /** Decoding with this keeps a byte-order mark, as the first character. */
  public static Charset encodingOf(byte[] content) {
    try (UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(content))) {
      reader.read(new char[0], 0, 0);
      return Charset.forName(reader.getEncoding());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Manifest> readFile(Path file) {
    if (file.equals(ManifestFiles.STANDARD_INPUT)) {
      return parse("standard input", System.in);
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) > MAX_BYTES) {
        throw tooLarge(file.toString());
      }
      return parse(file.toString(), in);
    } catch (IOException e) {
      throw ManifestFiles.unreadable(file.toString(), e);
    }
  }

  private static String text(String name, InputStream in) {
    try {
      InputStream bounded = ByteStreams.limit(in, MAX_BYTES);
      String text = CharStreams.toString(new UnicodeReader(bounded));
      if (in.read() >= 0) {
        throw tooLarge(name);
      }
      // Joined files keep their byte-order marks, and one glued to "apiVersion" hides the object.
      return text.replace("\n\uFEFF", "\n");
    } catch (CharacterCodingException e) {
      throw new ManifestProblem(name, 0, "is not UTF-8 text; save it as UTF-8, or leave it out");
    } catch (IOException e) {
      throw ManifestFiles.unreadable(name, e);
    }
  }

  private static Documents documents(String name, String text) {
    if (!OPENS_LIKE_JSON.matcher(text).lookingAt()) {
      return YamlDocuments.read(name, text);
    }
    // A brace also opens flow-style YAML, which kubectl accepts. If the text is neither, the
    // file's name, else the grammar that got further, tells which one its author meant.
    try {
      return JsonDocuments.read(name, text);
    } catch (SyntaxProblem asJson) {
      try {
        return YamlDocuments.read(name, text);
      } catch (SyntaxProblem asYaml) {
        boolean namedJson = name.toLowerCase(Locale.ROOT).endsWith(".json");
        throw namedJson || asJson.line() >= asYaml.line() ? asJson : asYaml;
      }
    }
  }

  public static ManifestProblem tooLarge(String name) {
    return new ManifestProblem.OverLimit(
        name, 0, "is larger than " + (MAX_BYTES >> 20) + " MiB; split it, say one file per kind");
  }
}
