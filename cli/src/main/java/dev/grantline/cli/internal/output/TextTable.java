package dev.grantline.cli.internal.output;

import com.google.common.base.Strings;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prints aligned columns, as kubectl does. */
public final class TextTable {
  private TextTable() {}

  public static void print(PrintWriter out, List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(header.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList());
    rows.forEach(
        row ->
            lines.add(row.stream().map(cell -> cell.isEmpty() ? "-" : Names.inert(cell)).toList()));
    int[] widths = new int[header.size()];
    for (List<String> line : lines) {
      Arrays.setAll(widths, column -> Math.max(widths[column], line.get(column).length()));
    }
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length - 1; column++) {
        out.print(Strings.padEnd(line.get(column), widths[column] + 3, ' '));
      }
      out.print(line.get(widths.length - 1) + System.lineSeparator());
    }
    out.flush();
  }
}
