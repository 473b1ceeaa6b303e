package dev.grantline.cli.internal.output;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.grantline.audit.Json;
import dev.grantline.audit.question.Csv;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.Names;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -o} flag, and results in the three forms that it chooses between. */
public final class OutputOptions {
  enum Format {
    TABLE,
    JSON,
    CSV,
    YAML
  }

  /** Marks a command that takes {@code -o yaml}, and prints that form itself. */
  public interface PrintsYaml {}

  @Spec private CommandSpec spec;
  private Format format = Format.TABLE;

  @Mixin private Invocation invocation;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "table|json|csv",
      description = "The form of the result. Default: table.")
  void choose(Format chosen) {
    if (chosen == Format.YAML && !(spec.commandLine().getCommand() instanceof PrintsYaml)) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "-o takes table, json or csv here, not yaml");
    }
    format = chosen;
  }

  public boolean isTable() {
    return format == Format.TABLE;
  }

  public boolean isYaml() {
    return format == Format.YAML;
  }

  /** Prints a list, which JSON has under {@code items}. A table or CSV has a row for each item. */
  public <T> void printItems(
      Collection<T> items, List<String> header, Function<T, List<?>> row, String ifEmpty) {
    var rows = items.stream().map(row).map(cells -> Lists.transform(cells, Object::toString));
    print(Map.of("items", items), header, rows::toList, ifEmpty);
  }

  /** Prints a result. Instead of a table without rows, {@code ifEmpty} goes to standard error. */
  public void print(
      Object json, List<String> header, Supplier<List<List<String>>> rows, String ifEmpty) {
    PrintWriter out = out();
    switch (format) {
      case JSON -> {
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, json);
        out.println();
      }
      case CSV -> Csv.write(out, Stream.concat(Stream.of(header), rows.get().stream()).toList());
      case TABLE, YAML -> {
        List<List<String>> table = rows.get();
        if (table.isEmpty()) {
          note(ifEmpty);
        } else {
          TextTable.print(out, header, table);
        }
      }
    }
  }

  /** Prints the next items of a result that has no end, so columns cannot be aligned. */
  public <T> void stream(
      List<T> items, boolean first, List<String> header, List<List<String>> rows) {
    Stream<List<String>> top = first ? Stream.of(header) : Stream.empty();
    switch (format) {
      case JSON -> items.forEach(item -> out().println(Json.MAPPER.writeValueAsString(item)));
      case CSV -> Csv.write(out(), Stream.concat(top, rows.stream()).toList());
      case TABLE, YAML ->
          Stream.concat(top.map(names -> Lists.transform(names, Ascii::toUpperCase)), rows.stream())
              .forEach(
                  cells -> out().println(Names.inert(String.join("   ", cells).stripTrailing())));
    }
  }

  /** Whether standard output was closed, as by the end of a pipe. */
  public boolean isClosed() {
    return out().checkError();
  }

  public PrintWriter out() {
    return invocation.out();
  }

  public PrintWriter err() {
    return invocation.err();
  }

  /** Prints a line that JSON already has: below a table, and for CSV on standard error. */
  public void remark(String text) {
    if (isTable()) {
      out().println(Names.inert(text));
    } else if (format == Format.CSV) {
      note(text);
    }
  }

  /** Prints a remark on standard error. */
  public void note(String text) {
    invocation.note(text);
  }
}
