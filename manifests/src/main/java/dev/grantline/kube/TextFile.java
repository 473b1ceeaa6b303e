package dev.grantline.kube;

import com.google.common.io.CharStreams;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a small file that a flag names, in UTF-8 or as its byte-order mark says. */
public final class TextFile {
  private TextFile() {}

  /** A failure never quotes the content, which is often a credential. */
  public static String read(Path file, String flag) {
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      return CharStreams.toString(text);
    } catch (IOException e) {
      throw unreadable(file, flag, e);
    }
  }

  public static Problem unreadable(Path path, String flag, Exception cause) {
    return new Problem(
        "Cannot read %s (%s). Check %s.".formatted(path, cause.getClass().getSimpleName(), flag),
        cause);
  }
}
