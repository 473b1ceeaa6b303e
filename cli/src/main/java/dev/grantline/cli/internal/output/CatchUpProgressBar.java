package dev.grantline.cli.internal.output;

import dev.grantline.audit.model.Model;
import java.io.PrintWriter;
import java.time.Duration;

/** Shows a catch-up once it has taken a while: in place on a terminal, else a line now and then. */
public final class CatchUpProgressBar implements Model.Meter {
  private static final int WIDTH = 30;

  private final PrintWriter err;

  @SuppressWarnings("SystemConsoleNull") // The supported JDKs, 17 and 25, both do return null.
  private final boolean inPlace = System.console() != null;

  private long nextAt = System.nanoTime() + Duration.ofSeconds(3).toNanos();
  private boolean shown;

  public CatchUpProgressBar(PrintWriter err) {
    this.err = err;
  }

  @Override
  public void at(long done, long total) {
    boolean finished = done >= total;
    if (finished ? !shown : System.nanoTime() - nextAt < 0) {
      return;
    }
    long percent = finished ? 100 : 100 * done / total;
    int filled = (int) (percent * WIDTH / 100);
    String bar = "#".repeat(filled) + " ".repeat(WIDTH - filled);
    String end = inPlace && !finished ? "" : System.lineSeparator();
    err.printf("%sCatching up [%s] %3d%%%s", inPlace ? "\r" : "", bar, percent, end);
    shown = !finished;
    nextAt = System.nanoTime() + Duration.ofMillis(inPlace ? 100 : 5000).toNanos();
  }
}
