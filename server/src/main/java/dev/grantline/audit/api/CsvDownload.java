package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.schemas.Problem;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Sends an answer as a CSV file, page by page. */
final class CsvDownload<T> {
  /** A file outlives its headers, so this format has the gaps in rows of their own. */
  private static final String WITH_GAPS = "csv-with-gaps";

  private final Columns<T> columns;
  private final Columns.TimeFormat times;
  private final Writer out;
  private final boolean withGaps;

  CsvDownload(ApiRequest request, String name, Columns<T> columns, List<BlindSpot> gaps)
      throws IOException {
    this.columns = columns;
    this.times = Csv.timesIn(request.terms().zone());
    this.withGaps = WITH_GAPS.equals(request.terms().text("format"));
    this.out =
        new BufferedWriter(
            new OutputStreamWriter(
                request.download("grantline-" + name + ".csv", "text/csv; charset=utf-8"), UTF_8));
    Csv.write(out, List.of(withGapCell(columns.header(), "gap")));
    if (withGaps) {
      List<String> blanks = Collections.nCopies(columns.header().size(), "");
      Csv.write(out, gaps.stream().map(gap -> withGapCell(blanks, describe(gap))).toList());
    }
  }

  static boolean isWanted(ApiRequest request) {
    String format = request.terms().text("format");
    if (format == null) {
      return Strings.nullToEmpty(request.http().header("Accept")).startsWith("text/csv");
    }
    if (!List.of("json", "csv", WITH_GAPS).contains(format)) {
      throw new Problem("format is json or csv, or %s, not \"%s\".".formatted(WITH_GAPS, format));
    }
    return !format.equals("json");
  }

  void add(List<T> items) {
    Csv.write(out, columns.rows(items, times).stream().map(row -> withGapCell(row, "")).toList());
  }

  private List<String> withGapCell(List<String> row, String cell) {
    return withGaps ? Stream.concat(row.stream(), Stream.of(cell)).toList() : row;
  }

  private String describe(BlindSpot gap) {
    return "Gap: %s %s %s. Changes in that time may be missing."
        .formatted(
            gap.cluster(),
            gap.reason(),
            gap.to() == null
                ? "since " + times.show(gap.from())
                : "from " + times.show(gap.from()) + " to " + times.show(gap.to()));
  }
}
