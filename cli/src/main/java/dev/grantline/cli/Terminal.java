package dev.grantline.cli;

import com.google.common.base.Strings;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes text for people. */
final class Terminal {
  private Terminal() {}

  /** Aligned columns, as kubectl prints them. */
  static void table(PrintWriter out, List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(header.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList());
    rows.forEach(
        row ->
            lines.add(row.stream().map(cell -> cell.isEmpty() ? "-" : Names.inert(cell)).toList()));
    int[] widths =
        IntStream.range(0, header.size())
            .map(
                column ->
                    lines.stream().mapToInt(line -> line.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length - 1; column++) {
        out.print(Strings.padEnd(line.get(column), widths[column] + 3, ' '));
      }
      out.print(line.get(widths.length - 1) + System.lineSeparator());
    }
    out.flush();
  }
}
