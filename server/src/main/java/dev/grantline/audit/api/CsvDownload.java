package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.schemas.Problem;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;

/** Sends an answer as a CSV file, page by page. */
final class CsvDownload<T> {
  private final Columns<T> columns;
  private final Columns.TimeFormat times;
  private final Writer out;

  CsvDownload(ApiRequest request, String name, Columns<T> columns) throws IOException {
    this.columns = columns;
    this.times = Csv.timesIn(request.terms().zone());
    request
        .http()
        .contentType("text/csv; charset=utf-8")
        .header("Content-Disposition", "attachment; filename=\"grantline-%s.csv\"".formatted(name));
    this.out =
        new BufferedWriter(new OutputStreamWriter(request.http().res().getOutputStream(), UTF_8));
    Csv.write(out, List.of(columns.header()));
  }

  static boolean isWanted(ApiRequest request) {
    String format = request.terms().text("format");
    if (format == null) {
      return Strings.nullToEmpty(request.http().header("Accept")).startsWith("text/csv");
    }
    if (!format.equals("csv") && !format.equals("json")) {
      throw new Problem("format is json or csv, not \"%s\".".formatted(format));
    }
    return format.equals("csv");
  }

  void add(List<T> items) {
    Csv.write(out, columns.rows(items, times));
  }
}
