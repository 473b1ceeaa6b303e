package dev.grantline.kube.manifest;

import dev.grantline.schemas.Problem;

/** A problem at a place in a file. It has no cause, because parsers quote their input in theirs. */
public class ManifestProblem extends Problem {
  private static final long serialVersionUID = 1L;

  private final String file;
  private final int line;
  private final String reason;

  /** Line 0 stands for the whole file. */
  public ManifestProblem(String file, int line, String reason) {
    super(file + (line == 0 ? "" : ":" + line) + ": " + reason);
    this.file = file;
    this.line = line;
    this.reason = reason;
  }

  public String file() {
    return file;
  }

  public int line() {
    return line;
  }

  /** The cause and the remedy, without the place. */
  public String reason() {
    return reason;
  }

  /** A file that is too large, too deep or too full of aliases to say what it holds. */
  public static final class OverLimit extends ManifestProblem {
    private static final long serialVersionUID = 1L;

    OverLimit(String file, int line, String reason) {
      super(file, line, reason);
    }
  }
}
