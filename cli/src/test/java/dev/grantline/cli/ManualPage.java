package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.grantline.cli.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, for tests that hold it to the product. */
record ManualPage(String text) {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  static ManualPage of(String path) throws IOException {
    return new ManualPage(Files.readString(Installation.ROOT.resolve(path)));
  }

  /** The cells of the table under a second-level heading, without its header. */
  List<List<String>> rows(String heading) {
    List<List<String>> rows =
        text.lines()
            .dropWhile(line -> !line.equals("## " + heading))
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .map(line -> Splitter.on('|').trimResults().splitToList(line.substring(1)))
            .toList();
    assertThat(rows).as("the table under %s", heading).isNotEmpty();
    return rows;
  }

  /** What one column of that table has in code spans. */
  List<String> names(String heading, int column) {
    return rows(heading).stream().flatMap(row -> names(row.get(column)).stream()).toList();
  }

  static List<String> names(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }
}
