package dev.grantline.audit.question;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes rows with Commons CSV, and guards against formulas in their cells. */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("^(\\s*[=+\\-@＝＋－＠]|[\\t\\r\\n])");
  private static final DateTimeFormatter RFC_3339 =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

  private Csv() {}

  public static Columns.TimeFormat timesIn(ZoneId zone) {
    return time -> time == null ? "" : RFC_3339.format(time.atZone(zone));
  }

  /** A cell that a spreadsheet would run as a formula gets a quote in front, and stays text. */
  public static void write(Appendable out, List<List<String>> rows) {
    try {
      CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
      for (List<String> row : rows) {
        csv.printRecord(row.stream().map(cell -> FORMULA.matcher(cell).find() ? "'" + cell : cell));
      }
      csv.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
