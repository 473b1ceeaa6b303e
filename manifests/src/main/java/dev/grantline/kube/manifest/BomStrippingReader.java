package dev.grantline.kube.manifest;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Decodes a manifest file, and drops any byte-order mark at the start of a line. Joined files keep
 * their marks, and one glued to "apiVersion" would hide the object.
 */
final class BomStrippingReader extends Reader {
  private final Reader in;
  private boolean atLineStart;

  BomStrippingReader(InputStream bytes) {
    this.in = new UnicodeReader(bytes);
  }

  /** Opens a text at its beginning, as often as it is asked. */
  interface Opener {
    /** Throws {@link CannotRewind} if the text comes from a pipe that has been read too far. */
    Reader open() throws IOException;
  }

  /** The beginning of a pipe is no longer at hand. */
  static final class CannotRewind extends IOException {
    private static final long serialVersionUID = 1L;

    CannotRewind(IOException cause) {
      super(cause);
    }
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int read;
    int end = offset;
    do {
      read = in.read(target, offset, length);
      for (int i = offset; i < offset + read; i++) {
        char c = target[i];
        if (c != '\uFEFF' || !atLineStart) {
          target[end++] = c;
        }
        atLineStart = c == '\n';
      }
    } while (read > 0 && end == offset);
    return read < 0 ? read : end - offset;
  }

  /** Whoever opened the bytes closes them. */
  @Override
  public void close() {}
}
