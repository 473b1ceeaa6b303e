package dev.grantline.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.grantline.audit.Json;
import dev.grantline.audit.question.Csv;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code -o} flag, and results in the three forms that it chooses between. */
final class OutputOptions {
  enum Format {
    TABLE,
    JSON,
    CSV
  }

  @Mixin private Invocation invocation;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "table|json|csv",
      description = "The form of the result. Default: table.")
  private Format format = Format.TABLE;

  Format format() {
    return format;
  }

  /**
   * Prints one result.
   *
   * @param ifEmpty said on standard error in place of a table without rows
   */
  void print(
      Supplier<Object> json,
      List<String> header,
      Supplier<List<List<String>>> rows,
      String ifEmpty) {
    PrintWriter out = out();
    switch (format) {
      case JSON -> {
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, json.get());
        out.println();
      }
      case CSV -> Csv.write(out, Stream.concat(Stream.of(header), rows.get().stream()).toList());
      case TABLE -> {
        List<List<String>> table = rows.get();
        if (table.isEmpty()) {
          note(ifEmpty);
        } else {
          Terminal.table(out, header, table);
        }
      }
    }
  }

  /** Prints the next part of a result that has no end. */
  <T> void stream(List<T> items, boolean first, List<String> header, List<List<String>> rows) {
    Stream<List<String>> top = first ? Stream.of(header) : Stream.empty();
    switch (format) {
      case JSON -> items.forEach(item -> out().println(Json.MAPPER.writeValueAsString(item)));
      case CSV -> Csv.write(out(), Stream.concat(top, rows.stream()).toList());
      case TABLE ->
          Stream.concat(top.map(names -> Lists.transform(names, Ascii::toUpperCase)), rows.stream())
              .forEach(
                  cells -> out().println(Names.inert(String.join("   ", cells).stripTrailing())));
    }
  }

  /** Whether nobody reads the result any more. */
  boolean isClosed() {
    return out().checkError();
  }

  PrintWriter out() {
    return invocation.out();
  }

  PrintWriter err() {
    return invocation.err();
  }

  /** Says something beside the result, where it cannot end up in a file or a pipe. */
  void note(String text) {
    invocation.note(text);
  }
}
