package dev.grantline.kube.manifest;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Problem;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;

/**
 * Reads from YAML or JSON every object that has an {@code apiVersion} and a {@code kind}. A failure
 * is a {@link Problem} that never quotes the input, since manifests hold credentials.
 */
public final class Manifests {
  /** The largest file or stream that is read whole. A {@link Dump} has no limit. */
  public static final int MAX_BYTES = 256 << 20;

  static final Pattern OPENS_LIKE_JSON = Pattern.compile("\\s*+([{\\[]|/[/*])");

  /** How far to look for a text's first character. */
  private static final int OPENING_CHARACTERS = 8192;

  /** How much of a pipe is kept, to be read again as YAML if it turns out not to be JSON. */
  private static final int REREAD_BYTES = 32 << 20;

  private static final String STANDARD_INPUT = "standard input";

  private Manifests() {}

  /**
   * Reads files, directories and {@code -} for standard input, in the order given. Directories are
   * searched recursively, in order of name.
   */
  public static List<Manifest> read(List<Path> paths) {
    return ManifestFiles.under(paths).stream().flatMap(file -> readFile(file).stream()).toList();
  }

  /**
   * Like {@link #read}, but holds only one object at a time. It may hand over an object twice, and
   * may throw after handing over some.
   */
  static void stream(List<Path> paths, InputStream stdin, Consumer<Manifest> objects) {
    for (Path file : ManifestFiles.under(paths)) {
      boolean standardInput = file.equals(ManifestFiles.STANDARD_INPUT);
      String name = standardInput ? STANDARD_INPUT : file.toString();
      Supplier<DocumentCollector> collector = () -> new DocumentCollector(name, objects);
      try {
        if (standardInput) {
          read(name, rereadable(stdin), collector);
        } else if (Files.isRegularFile(file)) {
          try (FileChannel bytes = FileChannel.open(file)) {
            read(
                name,
                () -> new BomStrippingReader(Channels.newInputStream(bytes.position(0))),
                collector);
          }
        } else {
          // On a pipe, the stream of Files.newInputStream fails when asked what is available.
          file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
          try (InputStream pipe = new FileInputStream(file.toFile())) {
            read(name, rereadable(pipe), collector);
          }
        }
      } catch (IOException e) {
        throw unreadable(name, e);
      }
    }
  }

  private static BomStrippingReader.Opener rereadable(InputStream pipe) {
    InputStream kept = new BufferedInputStream(pipe);
    kept.mark(REREAD_BYTES);
    return () -> {
      try {
        kept.reset();
      } catch (IOException e) {
        throw new BomStrippingReader.CannotRewind(e);
      }
      return new BomStrippingReader(kept);
    };
  }

  /** Reads one stream, which is left open. The name appears in places and messages. */
  public static List<Manifest> parse(String name, InputStream in) {
    try {
      return ListUnpacker.objectsIn(documents(name, text(name, in)));
    } catch (OutOfMemoryError e) {
      throw new Problem(name + ": does not fit in memory; raise -Xmx in GRANTLINE_JAVA_OPTS", e);
    }
  }

  /**
   * Reads what helm printed. Of a repeated key the last counts, as it does when that is applied.
   */
  public static List<Manifest> parseRendered(String name, InputStream in) {
    String text = text(name, in);
    try {
      return ListUnpacker.objectsIn(
          read(name, () -> new StringReader(text), () -> DocumentCollector.lastKeyWins(name)));
    } catch (IOException e) {
      throw unreadable(name, e);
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
      return parse(STANDARD_INPUT, System.in);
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
      String text = CharStreams.toString(new BomStrippingReader(bounded));
      if (in.read() >= 0) {
        throw tooLarge(name);
      }
      return text;
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  private static ManifestProblem unreadable(String name, IOException e) {
    return e instanceof CharacterCodingException
        ? new ManifestProblem(name, 0, "is not UTF-8 text; save it as UTF-8, or leave it out")
        : ManifestFiles.unreadable(name, e);
  }

  private static DocumentCollector documents(String name, String text) {
    try {
      return read(name, () -> new StringReader(text), () -> new DocumentCollector(name));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  @CanIgnoreReturnValue
  private static DocumentCollector read(
      String name, BomStrippingReader.Opener text, Supplier<DocumentCollector> collector)
      throws IOException {
    DocumentCollector documents = collector.get();
    if (!opensLikeJson(text.open())) {
      YamlDocumentParser.read(text.open(), documents);
      return documents;
    }
    // A brace also opens flow-style YAML, which kubectl accepts. If the text is neither, the
    // file's name, else the grammar that got further, tells which one its author meant.
    try {
      JsonDocumentParser.read(text.open(), documents);
    } catch (SyntaxProblem asJson) {
      try {
        documents = collector.get();
        YamlDocumentParser.read(text.open(), documents);
      } catch (BomStrippingReader.CannotRewind e) {
        throw asJson;
      } catch (SyntaxProblem asYaml) {
        boolean namedJson = name.toLowerCase(Locale.ROOT).endsWith(".json");
        throw namedJson || asJson.line() >= asYaml.line() ? asJson : asYaml;
      }
    }
    return documents;
  }

  private static boolean opensLikeJson(Reader text) throws IOException {
    CharBuffer opening = CharBuffer.allocate(OPENING_CHARACTERS);
    for (int read = 0; read >= 0 && opening.hasRemaining(); ) {
      read = text.read(opening);
    }
    return OPENS_LIKE_JSON.matcher(opening.flip()).lookingAt();
  }

  public static ManifestProblem tooLarge(String name) {
    return new ManifestProblem.OverLimit(
        name, 0, "is larger than " + (MAX_BYTES >> 20) + " MiB; split it, say one file per kind");
  }
}
