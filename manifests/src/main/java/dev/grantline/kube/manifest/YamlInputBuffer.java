package dev.grantline.kube.manifest;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.IntConsumer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner through a window that doubles when a token needs it. The stock reader
 * copies its whole look-ahead for every 1,024 characters, which is quadratic in the length of a
 * line.
 */
final class YamlInputBuffer extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final Reader text;
  private final IntConsumer unprintable;
  private char[] window = new char[8192];
  private int at;
  private int end;
  private long beforeWindow;
  private int documentStart;
  private int line;
  private int column;

  /**
   * A failure to read is thrown as an {@link UncheckedIOException}.
   *
   * @param unprintable is told the line, counted from 1, of a character that YAML forbids
   */
  YamlInputBuffer(Reader text, IntConsumer unprintable) {
    super("");
    this.text = text;
    this.unprintable = unprintable;
  }

  /** How many characters have been read. */
  long length() {
    return beforeWindow + end;
  }

  /** Whether the text goes on that far, in which case the window now does too. */
  private boolean reaches(int ahead) {
    while (at + ahead >= end) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  private boolean fill() {
    if (end == window.length) {
      int size = at > window.length / 2 ? window.length : Math.multiplyExact(window.length, 2);
      char[] next = size == window.length ? window : new char[size];
      System.arraycopy(window, at, next, 0, end - at);
      window = next;
      beforeWindow += at;
      end -= at;
      at = 0;
    }
    int from = end;
    try {
      end += Math.max(0, text.read(window, end, window.length - end));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (int i = from; i < end; i++) {
      if (!isPrintable(window[i]) && !Character.isSurrogate(window[i])) {
        unprintable.accept(lineOf(i) + 1);
      }
    }
    return end > from;
  }

  private int lineOf(int index) {
    int breaks = 0;
    for (int i = at; i < index; i++) {
      breaks += isBreak(window[i]) || (window[i] == '\r' && window[i + 1] != '\n') ? 1 : 0;
    }
    return line + breaks;
  }

  private static boolean isBreak(char c) {
    return c == '\n' || c == 0x85 || c == 0x2028 || c == 0x2029;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return at + ahead < end || reaches(ahead) ? window[at + ahead] : 0;
  }

  @Override
  public String prefix(int length) {
    int available = reaches(length - 1) ? length : end - at;
    return new String(window, at, available);
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    at += prefix.length();
    column += prefix.length();
    return prefix;
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int i = 0; i < length && (at < end || reaches(0)); i++) {
      char c = window[at++];
      if (isBreak(c) || (c == '\r' && peek() != '\n')) {
        line++;
        column = 0;
      } else if (c != 0xFEFF) {
        column++;
      }
    }
  }

  @Override
  public Mark getMark() {
    return new Mark("", getIndex(), line, column, NO_SNIPPET, 0);
  }

  /** It wraps in a text of over 2 GiB, which does no harm: the scanner uses only differences. */
  @Override
  public int getIndex() {
    return (int) (beforeWindow + at);
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getDocumentIndex() {
    return getIndex() - documentStart;
  }

  @Override
  public void resetDocumentIndex() {
    documentStart = getIndex();
  }
}
