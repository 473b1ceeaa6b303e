package dev.grantline.gate.report;

import com.google.common.base.Strings;
import dev.grantline.schemas.avro.ObjectId;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** Writes a report as JSON, with every finding. */
public final class JsonReport {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private static final int ROWS = 10_000;

  private final JsonGenerator json;

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  public static void write(Report report, Writer out) {
    ObjectWriteContext indented =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter();
          }
        };
    try (JsonGenerator json = JSON.createGenerator(indented, out)) {
      new JsonReport(json).report(report);
      json.writeRaw('\n');
    }
  }

  private void report(Report report) {
    json.writeStartObject();
    json.writeStringProperty("verdict", report.verdict());
    json.writeBooleanProperty("blocks", report.blocks());
    Report.Sides sides = report.sides();
    if (sides != null) {
      json.writeStringProperty("base", sides.base());
      json.writeStringProperty("head", sides.head());
      json.writeBooleanProperty("workingTree", sides.workingTree());
    }
    json.writeNumberProperty("objects", report.objects());
    objects("findings", report.findings(), this::finding);
    objects(
        "notCovered",
        report.notCovered(),
        uncovered -> {
          place(uncovered.place());
          json.writeStringProperty("cause", uncovered.cause());
        });
    if (sides != null) {
      objects(
          "changedFiles",
          report.changedFiles(),
          changed -> {
            json.writeStringProperty("file", changed.file());
            json.writeStringProperty("account", changed.account().toString());
            json.writeStringProperty("cause", changed.cause());
          });
    }
    texts("notes", report.notes());
    json.writeEndObject();
  }

  private void finding(Finding finding) {
    json.writeStringProperty("id", finding.id());
    json.writeStringProperty("type", finding.type().toString());
    json.writeBooleanProperty("blocks", finding.blocks());
    json.writeBooleanProperty("allowed", finding.standing() == Finding.Standing.ALLOWED);
    json.writeStringProperty("cluster", Strings.emptyToNull(finding.cluster()));
    place(finding.place());
    json.writeStringProperty("message", finding.message());
    json.writeNumberProperty("rowCount", finding.rows().size());
    objects(
        "rows",
        finding.rows().subList(0, Math.min(ROWS, finding.rows().size())),
        row -> {
          end("from", row.from());
          end("to", row.to());
          json.writeStringProperty("note", row.note());
        });
    texts("notes", finding.notes());
    json.writeStringProperty("fix", Strings.emptyToNull(finding.fix()));
  }

  private void place(@Nullable Place place) {
    json.writeStringProperty("file", place == null ? null : place.file());
    if (place == null || place.line() == 0) {
      json.writeNullProperty("line");
    } else {
      json.writeNumberProperty("line", place.line());
    }
    json.writeBooleanProperty("atBase", place != null && place.atBase());
  }

  private void end(String name, ObjectId id) {
    json.writeObjectPropertyStart(name);
    json.writeStringProperty("group", id.getGroup());
    json.writeStringProperty("kind", id.getKind());
    json.writeStringProperty("namespace", id.getNamespace());
    json.writeStringProperty("name", Strings.emptyToNull(id.getName()));
    json.writeEndObject();
  }

  private <T> void objects(String name, List<T> items, Consumer<T> properties) {
    json.writeArrayPropertyStart(name);
    for (T item : items) {
      json.writeStartObject();
      properties.accept(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void texts(String name, List<String> texts) {
    json.writeArrayPropertyStart(name);
    texts.forEach(json::writeString);
    json.writeEndArray();
  }
}
